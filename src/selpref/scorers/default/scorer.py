"""The scorer that users call: queries and whole events in, fits and their evidence out."""

from functools import cached_property

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.scorers.base import Scorer
from selpref.scorers.default.events import Events, Floats
from selpref.scorers.default.nearest_seen import seen_fillers
from selpref.scorers.default.slots import Logits, Slots
from selpref.scorers.queries import GIVEN, join_notes, read_queries
from selpref.store import Store
from selpref.store.lookup import Vocabulary

_QUERY = ("verb", "role", "noun")


class Default(Scorer):
    """Predicts how people rate a noun in a role: fit = low + (high - low) · σ(logit).

    In the shipped model the scale is the raters' 1 to 7. In a model from a corpus alone nothing
    says what people would answer, so `scale` is None and fits run from 0 to 1.
    """

    name = "default"
    uses_given = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.slots = Slots(store)
        self.events = Events(self.slots)
        if ends := self.slots.weights.get("scale"):
            self.scale = (ends[0], ends[1])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        nouns = pl.concat([self.slots.nouns["noun"], self.slots.stand_ins["word"]])
        return Vocabulary(self.store, extra_nouns=nouns, extra_verbs=self.slots.verbs["verb"])

    def candidates(self, verb: str, role: str) -> pl.Series:
        if role == "amod":
            return super().candidates(verb, role)
        return self.slots.nouns.filter("familiar")["noun"]

    def fit(self, queries: pl.DataFrame) -> pl.DataFrame:
        own = self.slots.logits(queries)
        logits, notes = self._in_context(queries, own)
        return pl.DataFrame({"fit": self._rating(logits), "note": notes})

    def event_fit(self, typed: pl.DataFrame, *, inflected: bool = False) -> pl.DataFrame:
        """`fit` and `note` of whole events: a `verb` column, and a column for each role or slot.

        Cells are words as people type them, and may be null. The fit is that of any one of the
        nouns with the others given. A noun that cannot be scored is left out, with a note.
        With `inflected`, verbs are read as in a sentence, where "found" is the past of "find".
        """
        columns = {self.read_role(name): typed[name] for name in typed.columns if name != "verb"}
        if "verb" not in typed.columns or not 0 < len(columns) == typed.width - 1:
            raise InputError(
                f"an event needs a verb column and one column for each role, not {typed.columns}"
            )
        verbs = self.vocabulary.verbs(typed["verb"], inflected=inflected)
        nouns = {role: self.vocabulary.nouns(column) for role, column in columns.items()}
        roles = self._roles(verbs["word"], {role: read["word"] for role, read in nouns.items()})
        no_noun = pl.all_horizontal(read["word"].is_null() for read in nouns.values())
        no_verb = pl.when(verbs["word"].is_null()).then(pl.lit("the verb is empty"))
        empty = no_verb.when(no_noun).then(pl.lit("the event has no noun"))
        notes = [
            pl.select(empty).to_series(),
            *(read["note"] for read in (verbs, *nouns.values())),
            *_distinct_notes(roles),
        ]
        fit = self._rating(self.events.logits(roles))
        return pl.DataFrame({"fit": fit, "note": join_notes(*notes)})

    def explain(self, typed: pl.DataFrame) -> pl.DataFrame:
        """Like `score`, with the evidence: a row for each query.

        `low` and `high` are the error band (null where the scale is not calibrated), `count` is
        how often the triple was seen, and `nearest` lists the seen fillers most like the noun.
        The `from_` columns are the components' shares: they add up to `fit` less the middle of
        the scale.
        """
        queries = read_queries(typed, self.vocabulary, self.read_role, given=True)
        own = self.slots.logits(queries, apart=True)
        logits, notes = self._in_context(queries, self.slots.logits(queries))
        fit = self._rating(logits)
        low, high = self.scale or (0, 1)
        slope = pl.Series((high - low) / 2 * np.tanh(logits / 2 + 1e-9) / (logits + 2e-9))
        context = np.round(logits - own.total, 5) + 0
        shares = {
            f"from_{name}": (slope * pl.Series(part)).fill_nan(None)
            for name, part in (own.components | {"given": context}).items()
        }
        return pl.DataFrame(
            {
                "fit": fit,
                **{
                    side: self._band(fit.set(pl.Series(own.slots < 0), None), side)
                    for side in ("low", "high")
                },
                **seen_fillers(self.slots, queries.select(_QUERY)).to_dict(),
                **shares,
                "note": join_notes(queries["note"], notes),
            }
        )

    def _in_context(self, queries: pl.DataFrame, own: Logits) -> tuple[Floats, pl.Series]:
        """Each query's logit and note, with the nouns of its `given_<role>` columns."""
        given = queries.select(pl.selectors.starts_with(GIVEN))
        if not given.width:
            return own.total, own.notes
        scored = pl.Series(~np.isnan(own.total))
        nouns = {column.name.removeprefix(GIVEN): column.set(~scored, None) for column in given}
        asked = {role: queries["role"].eq_missing(role) for role in queries["role"].unique()}
        for role, rows in asked.items():
            if role is not None:
                other = nouns.get(role, queries["noun"].clear(queries.height))
                nouns[role] = queries["noun"].zip_with(rows & scored, other)
        roles = self._roles(queries["verb"], nouns)
        notes = [own.notes.set(scored, None), *_distinct_notes(roles)]
        return self.events.logits(roles), join_notes(*notes)

    def _roles(self, verbs: pl.Series, nouns: dict[str, pl.Series]) -> dict[str, Logits]:
        events = verbs.to_frame("verb")
        return {
            role: self.slots.logits(events.with_columns(role=pl.lit(role), noun=nouns[role]))
            for role in sorted(nouns)
        }

    def _rating(self, logits: Floats) -> pl.Series:
        low, high = self.scale or (0, 1)
        return pl.Series(low + (high - low) * (1 + np.tanh(logits / 2)) / 2).fill_nan(None)

    def _band(self, fit: pl.Series, side: str) -> pl.Series:
        if (band := self.slots.weights.get("band")) is None:
            return fit.clear(len(fit))
        return pl.Series(np.interp(fit.to_numpy(), band["fit"], band[side])).fill_nan(None)


def _distinct_notes(roles: dict[str, Logits]) -> list[pl.Series]:
    """The roles' notes, with what several say of the verb said once."""
    notes: list[pl.Series] = []
    for logits in roles.values():
        note = logits.notes
        for earlier in notes:
            note = note.set(note.eq_missing(earlier), None)
        notes.append(note)
    return notes
