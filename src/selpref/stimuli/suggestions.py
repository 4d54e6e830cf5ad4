"""Replacements that would mend a weak or reversed contrast, and keep the item matched."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from selpref.errors import counted
from selpref.items import score_events
from selpref.items.scoring import sentence_fits
from selpref.lexicon import open_types
from selpref.scorers import Scorer, open_scorer
from selpref.stimuli.attestation import USUAL, attest
from selpref.stimuli.contrasts import ROWS, SIDES
from selpref.stimuli.critical import OTHER, Critical, Part, Words
from selpref.stimuli.expectations import Needed
from selpref.stimuli.measures import Measures
from selpref.stimuli.pool import Mask
from selpref.stimuli.replacements import Replacements, with_word

Row = dict[str, Any]

_MOST_RATED = 160  # new sentences or events, for all of a draft, where the encoder rates them
_MOST_TRIED = 12  # of them for one contrast
_LEAST_TRIED = 4
_MOST_SOUGHT = 400  # contrasts, where the tables alone score the replacements
_TEXTS = ("item", "condition", "replace", "with")
_FITS = ("higher_fit", "lower_fit", "difference")


class _Known(NamedTuple):
    lemma: str | None
    animate: bool | None
    values: pl.DataFrame  # one row, of the matched variables


class Suggester:
    """The tables propose words, and the whole sentence's fit, where there is one, decides."""

    def __init__(
        self,
        scorer: Scorer,
        measures: Measures,
        words: Words,
        needed: Needed,
        own: Sequence[str] | None,
    ) -> None:
        self._scorer, self._measures, self._words, self._needed = scorer, measures, words, needed
        self._tables = open_scorer(scorer.store) if scorer.slow else scorer
        self._replacements = Replacements(scorer, measures, words, own)
        self._rated, self._events = words.draft.rated, words.draft.lemmas
        self._has_words = scorer.store.language == "en" or bool(own)

    def suggest(
        self,
        contrasts: pl.DataFrame,
        found: Sequence[tuple[Critical, Critical]],
        rating_scale: tuple[float, float] | None,
        most: int,
    ) -> tuple[pl.DataFrame, list[str]]:
        """Up to `most` for each weak or reversed contrast, and a remark if some were passed over.

        Of two swapped nouns, one changes in both rows. In a factorial draft, the same two words
        get replacements once.
        """
        flagged: dict[tuple[str | None, ...], tuple[Row, tuple[Critical, Critical]]] = {}
        for contrast, both in zip(contrasts.iter_rows(named=True), found, strict=True):
            if most and self._has_words and contrast["verdict"] in ("weak", "reversed"):
                words = ((each.word or "").lower() for each in both)
                flagged.setdefault((contrast["item"], *words), (contrast, both))
        slow = self._rated or self._scorer.slow
        sought = list(flagged.values())[: _MOST_RATED // _LEAST_TRIED if slow else _MOST_SOUGHT]
        remarks = [
            f"Replacements were sought for the first {len(sought)} of "
            f"{counted(len(flagged), 'contrast')}; for the rest, check those items by themselves."
        ] * (len(sought) < len(flagged))
        parts = [part for _, both in sought for each in both for part in each.parts]
        known = self._known(parts)
        proposed = [
            table.with_columns(contrast=place)
            for place, (contrast, both) in enumerate(sought)
            for table in self._proposed(contrast, both, known, rating_scale)
        ]
        if not proposed:
            schema = dict.fromkeys(_TEXTS, pl.String) | dict.fromkeys(_FITS, pl.Float64)
            return pl.DataFrame(schema=schema), remarks
        tried = self._by_tables(pl.concat(proposed))
        if slow:
            each = min(max(_MOST_TRIED, 2 * most), _MOST_RATED // len(sought))
            tried = self._rescored(_varied(tried, each), [both for _, both in sought])
        higher, lower = (tried[f"{side}_fit"].to_numpy() for side in SIDES)
        least = np.maximum(self._needed(higher, lower), tried["now"].to_numpy())
        mending = tried.with_columns(difference=higher - lower, promise=higher - lower).filter(
            (higher > lower) & (higher - lower >= least)
        )
        if self._rated and self._scorer.scale:  # a new sentence must be on its side of the scale
            middle = sum(self._scorer.scale) / 2
            mending = mending.filter(
                (pl.col("side") == 1) | (pl.col("higher_fit") > middle),
                ((pl.col("side") == 0) & ~pl.col("swapped")) | (pl.col("lower_fit") < middle),
            )
        shown = [*_TEXTS, *self._measures.tolerances, *_FITS, *(["sentence"] * self._rated)]
        best = _varied(mending, most).select(shown)
        return best.unique(_TEXTS, keep="first", maintain_order=True), remarks

    def _known(self, parts: list[Part]) -> dict[Part, _Known]:
        lemmas, animate = self._words.lemmas(parts), self._words.animate(parts)
        texts = pl.Series([part.text for part in parts], dtype=pl.String)
        values = self._measures.of_phrases(texts, lemmas)
        return {part: _Known(lemmas[n], animate[n], values[n]) for n, part in enumerate(parts)}

    def _proposed(
        self,
        contrast: Row,
        both: tuple[Critical, Critical],
        known: dict[Part, _Known],
        rating_scale: tuple[float, float] | None,
    ) -> Iterator[pl.DataFrame]:
        """For each word of a contrast that could change, those that could take its place."""
        swapped = both[0].swapped
        value, scale = ("rating", rating_scale) if rating_scale else ("fit", self._scorer.scale)
        room = [1.0, 1.0]
        if scale and not swapped:  # a row that is near its end of the scale is not the one at fault
            room = [scale[1] - contrast[f"higher_{value}"], contrast[f"lower_{value}"] - scale[0]]
        for side in (0,) if swapped else (0, 1):
            parts, others = both[side].parts, both[1 - side].parts
            if len(parts) != len(others) or room[side] < max(room) / 2:
                continue
            for number, (part, other) in enumerate(zip(parts, others, strict=True)):
                lemma, against = known[part].lemma, known[other].lemma
                if not lemma or (part.slot == OTHER and not self._rated):
                    continue
                pool = self._replacements.of(part, lemma, known[other].values, odd=side == 1)
                if pool is None or pool.words.is_empty():
                    continue
                about = pool.words.select(
                    "lemma",
                    item=pl.lit(contrast["item"]),
                    condition=pl.lit("both" if swapped else contrast[SIDES[side]]),
                    replace=pl.lit(part.text),
                    **{"with": "word"},
                    **{name: pl.lit(contrast[name]) for name in ROWS},
                    old=pl.lit(lemma),
                    against=pl.lit(against, pl.String),
                    now=pl.lit(contrast["difference"], pl.Float64).fill_null(0),
                    side=side,
                    part=number,
                    slot=pl.lit(part.slot),
                    swapped=swapped,
                    wanted=pl.lit(known[part if swapped else other].animate, pl.Boolean),
                    animate="animate",
                )
                yield about.hstack(pool.values)

    def _new_events(self, tried: pl.DataFrame, side: int) -> pl.DataFrame:
        """The event of the higher or of the lower row, with each replacement."""
        events = self._events[tried[ROWS[side]]]
        there = (tried["side"] == side) | tried["swapped"]
        return events.with_columns(
            tried["lemma"]
            .zip_with(
                there
                & (tried["swapped"] | (tried["slot"] == old.name))
                & ((tried["slot"] == "verb") == (old.name == "verb"))
                & old.eq_missing(tried["old"]),
                old,
            )
            .alias(old.name)
            for old in events.drop("preposition", strict=False)
        )

    def _event_fits(self, scorer: Scorer, tried: pl.DataFrame) -> pl.DataFrame:
        events = pl.concat([self._new_events(tried, side) for side in (0, 1)])
        distinct = events.unique(maintain_order=True)
        fits = distinct.with_columns(score_events(scorer, distinct, inflected=False)["fit"])
        fit = events.join(fits, events.columns, nulls_equal=True, maintain_order="left")["fit"]
        return tried.with_columns(higher_fit=fit[: tried.height], lower_fit=fit[tried.height :])

    def _by_tables(self, tried: pl.DataFrame) -> pl.DataFrame:
        """The replacements that the corpus vouches for, with their events' fits and `promise`."""
        tried = self._event_fits(self._tables, tried.filter(self._vouched_for(tried)))
        gain = pl.col("higher_fit") - pl.col("lower_fit")
        return tried.with_columns(promise=pl.when(pl.col("slot") != OTHER).then(gain).otherwise(0))

    def _vouched_for(self, tried: pl.DataFrame) -> Mask:
        """Whether the corpus has a better word in its role, and neither a worse one nor its kin.

        With no role to look in, a better word is of the type of the word that it replaces, and a
        worse one is of another broad type than either of the two that there are.
        """
        vouched = np.ones(tried.height, bool)
        for (slot, side), group in tried.with_row_index().group_by("slot", "side"):
            if slot in (OTHER, "oblique") and self._rated:
                types = open_types(self._scorer.store)
                new, old, against = (types.describe(group[n]) for n in ("lemma", "old", "against"))
                unlike = (new["super"] != old["super"]) & (new["super"] != against["super"])
                agrees = unlike if side else new["type"] == old["type"]
            else:
                events = self._new_events(group, int(str(side)))
                events = events.select(column for column in events if column.count())
                seen, kin = attest(self._tables, events, str(slot))
                agrees = (seen == 0) & (kin < USUAL) if side else seen > 0
            vouched[group["index"]] = agrees.fill_null(True)
        return vouched

    def _rescored(
        self, tried: pl.DataFrame, found: Sequence[tuple[Critical, Critical]]
    ) -> pl.DataFrame:
        """The replacements, with the fits that the draft would have with each."""
        if not self._rated:
            return self._event_fits(self._scorer, tried)
        texts = []
        for side, name in enumerate(SIDES):
            changed = [
                self._new_text(row, found[row["contrast"]], side) for row in tried.to_dicts()
            ]
            texts.append(pl.Series(changed, dtype=pl.String))
            before = self._words.draft.rows["fit"].gather(tried[ROWS[side]])
            after = sentence_fits(self._scorer, texts[-1]) if texts[-1].count() else before
            tried = tried.with_columns(after.fill_null(before).alias(f"{name}_fit"))
        return tried.with_columns(sentence=texts[0].fill_null(texts[1]))

    def _new_text(self, row: Row, both: tuple[Critical, Critical], side: int) -> str | None:
        """The sentence of the higher or of the lower row, if a replacement changes it."""
        part: Part | None = both[row["side"]].parts[row["part"]]
        if side != row["side"]:
            same = (p for p in both[side].parts if p.text.lower() == row["replace"].lower())
            part = next(same, None) if row["swapped"] else None
        if part is None or part.span is None:
            return None
        return with_word(self._words.texts[part.row] or "", part, row["with"])


def _varied(tried: pl.DataFrame, most: int) -> pl.DataFrame:
    """Each contrast's best: first those that keep animacy matched, and that no other item has.

    Where either of two words could change, they take turns.
    """
    tried = tried.with_row_index().with_columns(
        confounds=(pl.col("animate") != pl.col("wanted")).fill_null(False),
        promise=pl.col("promise").fill_nan(None),
    )
    uses: Counter[str] = Counter()
    kept = []
    for part in tried.partition_by("contrast"):
        again = pl.Series([uses[lemma] for lemma in part["lemma"]])
        ranked = part.with_columns(again=again).sort(
            "confounds", "again", -pl.col("promise"), nulls_last=True, maintain_order=True
        )
        turn = pl.int_range(pl.len()).over("side", "part")
        best = ranked.sort(turn, maintain_order=True).head(most)
        uses.update(best["lemma"])
        kept += best["index"].to_list()
    return tried[kept].drop("index")
