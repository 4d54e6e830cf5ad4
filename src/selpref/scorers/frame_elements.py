"""FrameNet's verb senses and frame elements, and which elements a user's role stands for."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import cached_property

import polars as pl

from selpref.errors import InputError
from selpref.roles import slots_of
from selpref.store import Store
from selpref.store.counts import summed
from selpref.store.resources import english_resource

SENSE = ["verb", "frame"]
ELEMENT = "fe:"  # marks a role that is a frame element, as in fe:ingestibles

_FUNCTION = ["frame", "element", "slot"]
_RELIABLE = 5  # larger counts are not re-estimated (Katz 1987)
_TRANSITIVE = 0.25  # objects for each subject
_NAMED = {"instrument": ["Instrument"], "location": ["Place", "Location"]}


def good_turing(counts: pl.Series) -> pl.Series:
    """Good-Turing's c* = (c + 1) N(c + 1) / N(c), where N(c) events were seen c times.

    A count stays as it is if it is reliable, or if c* would be zero or raise it.
    """
    events = dict(counts.filter(counts <= _RELIABLE + 1).value_counts(name="events").iter_rows())
    estimates = {c: (c + 1) * events.get(c + 1, 0) / n for c, n in events.items()}
    lowered = {float(c): new for c, new in estimates.items() if 0 < new < (c or 1)}
    return counts.cast(pl.Float64).replace(lowered)


def elements_of(functions: pl.DataFrame) -> pl.DataFrame:
    """Sum out the function: `p` = P(vs, r) for each sense and `element`, and its `usual` slot."""
    groups = functions.group_by(*SENSE, "element", maintain_order=True)
    return groups.agg(pl.col("p").sum(), usual=pl.col("slot").get(pl.col("p").arg_max()))


class FrameElements:
    """The tables that `recipes/framenet.py` derives. A sense is a verb in a frame."""

    def __init__(self, source: Store) -> None:
        self.senses = source.table("framenet_senses")  # verb, frame, count
        self.fillers = source.table("framenet_roles")  # and element, slot, head, kind

    @classmethod
    def of(cls, store: Store) -> "FrameElements":
        """FrameNet for a model. Raises ModelError if the model is not English."""
        source = english_resource(store, "framenet_roles", "FrameNet")
        return source.keep("frame elements", lambda: cls(source))

    @cached_property
    def nouns(self) -> pl.DataFrame:
        """The fillers that are common nouns or names."""
        return self.fillers.filter(pl.col("kind").is_in(["common", "name"]))

    def functions(self, verbs: pl.Series) -> pl.DataFrame:
        """`p` = P(vs) P(gf, r | vs) for some verbs' senses, each `element` r and `slot` gf.

        What Good-Turing takes from the counts, and one count more, goes to the verb's class: it is
        shared out as among all verbs of the frame.
        """
        senses, own, frames = self._counts
        star, total = pl.col("star"), pl.col("count").sum().over(SENSE) + 1
        given_sense = (star + (total - star.sum().over(SENSE)) * pl.col("in_frame")) / total
        return (
            senses.filter(pl.col("verb").is_in(verbs.implode()), pl.col("sense") > 0)
            .join(frames, on="frame")
            .join(own, on=["verb", *_FUNCTION], how="left")
            .fill_null(0)
            .sort("verb", *_FUNCTION)
            .select("verb", *_FUNCTION, p=pl.col("sense") * given_sense)
        )

    @cached_property
    def _counts(self) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
        """P(vs); each sense's counts of (gf, r); and P(gf, r | frame)."""
        count, senses = pl.col("count"), good_turing(self.senses["count"])
        own = summed(self.fillers, "verb", *_FUNCTION)
        frames = summed(own, *_FUNCTION)
        return (
            self.senses.select(*SENSE, sense=senses / float(senses.sum())),
            own.with_columns(star=good_turing(own["count"])),
            frames.select(*_FUNCTION, in_frame=count / count.sum().over("frame")),
        )

    def read_role(self, typed: str, ordinary: Callable[[str], str]) -> str:
        """An ordinary role, or else a frame element. `fe:Theme` is the element in any case."""
        name = "_".join(typed.lower().split())
        names = self._names
        try:
            return name if name.startswith(ELEMENT) and name[3:] in names else ordinary(typed)
        except InputError as error:
            if name in names:
                return ELEMENT + name
            close = get_close_matches(name.removeprefix(ELEMENT), names, 1) or ["ingestibles"]
            example = names.get(close[0], "Ingestibles")
            raise InputError(f"{error}, or a frame element such as {example}") from None

    @cached_property
    def _names(self) -> dict[str, str]:
        return {name.lower(): name for name in self.fillers["element"].unique().to_list()}

    def for_role(self, verbs: pl.Series, role: str) -> pl.DataFrame:
        """The rows of `elements_of` that a role of some verbs stands for.

        Those are the elements of that name for an instrument or location, if the verb has any.
        Otherwise they are the elements that a sense usually realises in the role's slots, and its
        commonest one there. Agents come from transitive senses, if the verb has any: the agent of
        "increase" is not the price that increases.
        """
        p, slot, functions = pl.col("p"), pl.col("slot"), self.functions(verbs)
        elements = elements_of(functions)
        if role.startswith(ELEMENT):
            return elements.filter(element=self._names[role.removeprefix(ELEMENT)])
        slots = slots_of(role, "en")
        if role in ("agent", "patient"):
            objects, subjects = ((p * (slot == name)).sum().over(SENSE) for name in ("obj", "subj"))
            transitive = objects > _TRANSITIVE * subjects
            functions = functions.filter(transitive | ~transitive.any().over("verb"))
        commonest = (
            functions.filter(slot.is_in(slots))
            .group_by(SENSE)
            .agg(commonest=pl.col("element").get(p.arg_max()))
        )
        named = pl.col("element").is_in(_NAMED.get(role, []))
        realised = pl.col("usual").is_in(slots) | (pl.col("element") == pl.col("commonest"))
        realised &= pl.col("commonest").is_not_null()
        return (
            elements.join(commonest, on=SENSE, how="left", maintain_order="left")
            .filter(named | (realised & ~named.any().over("verb")))
            .drop("commonest")
        )

    def seen_heads(self, verbs: pl.Series, role: str) -> pl.DataFrame:
        """The nouns that FrameNet has in a role of some verbs: `verb`, `head`, `count`, sorted."""
        rows = self.nouns.join(self.for_role(verbs, role), on=[*SENSE, "element"], how="semi")
        return summed(rows, "verb", "head").sort("verb", "head")
