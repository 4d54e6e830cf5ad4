"""Replacements that would mend a weak or reversed contrast, and keep the item matched."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.items import score_events
from selpref.items.sentences import rate_sentences
from selpref.language.inflection import NOUN_FORMS, VERB_FORMS, article
from selpref.scorers import Scorer
from selpref.stimuli.attestation import USUAL, attest
from selpref.stimuli.english import noun_classes
from selpref.stimuli.matching import as_numbers
from selpref.stimuli.measures import Measures
from selpref.stimuli.pool import Mask, Pool, open_pool

Needed = Callable[[Any, Any], Any]  # the clear difference between higher and lower fits

_REREAD = 8  # replacements for a contrast, with the best events, whose sentences are rated
_SIDES = ("higher", "lower")
_TEXTS = ("item", "condition", "replace", "with")


def suggest(
    scorer: Scorer,
    measures: Measures,
    events: pl.DataFrame,
    shown: pl.DataFrame,
    texts: pl.Series | None,
    contrasts: pl.DataFrame,
    needed: Needed,
    own: Sequence[str] | None,
    most: int,
) -> pl.DataFrame:
    """Up to `most` for each weak or reversed contrast, with the fits that each would give.

    A replacement is in the form of the word that it replaces, is matched with the word that it
    stands against, and is nowhere in the draft. Of two swapped nouns, one changes in both rows.
    With `texts`, which the scorer has rated whole, the fits are those of the new texts.
    """
    used = pl.concat(events.get_columns()).drop_nulls().implode()

    @cache
    def pool_of(slot: str, form: str, countable: bool) -> Pool:
        pool = open_pool(scorer, measures, slot, form, own, countable=countable)
        return pool.where(~pool.words["lemma"].is_in(used))

    flagged = contrasts.filter(pl.col("verdict").is_in(["weak", "reversed"]))
    english = scorer.store.language == "en"
    trials, notes = [], []
    for place, contrast in enumerate(flagged.rows(named=True) if most and (english or own) else []):
        rows = [contrast["higher_row"], contrast["lower_row"]]
        pair, words = events[rows], shown[rows]
        for lemma, (side, slot) in _differing(pair, shown.columns).items():
            form = _form(measures, slot, lemma, words[side, slot]) if english else ""
            countable = not noun_classes().get(lemma, "").endswith("mass")
            try:
                pool = pool_of("verb" if slot == "verb" else "noun", form, countable)
            except InputError:
                continue  # there is nothing to suggest
            near = _matched(measures, pool, measures.of(words[slot], pair[slot])[1 - side])
            both = lemma in pair.row(1 - side)
            if side == 1 and own is None:  # as in a design, no other reading must be invited
                near &= ~pool.of_class("abstract", "abstract_mass")
                near &= pool.words["other"].to_numpy() < 0.5
            found = pool.where(near)
            trials.append(_replaced(pair, lemma, slot, found.words["lemma"]))
            about = found.words.select(
                contrast=pl.lit(place),
                slot=pl.lit(slot),
                side=pl.lit(side),
                item=pl.lit(contrast["item"]),
                condition=pl.lit("both" if both else contrast[_SIDES[side]]),
                replace=pl.lit(words[side, slot]),
                **{"with": "word"},
                higher_text=pl.lit(None if texts is None else texts[rows[0]], pl.String),
                lower_text=pl.lit(None if texts is None else texts[rows[1]], pl.String),
            )
            notes.append(about.hstack(found.values))
    if not any(table.height for table in notes):
        fits = dict.fromkeys(["higher_fit", "lower_fit", "difference"], pl.Float64)
        return pl.DataFrame(schema={**dict.fromkeys(_TEXTS, pl.String), **fits})
    return _best(scorer, pl.concat(trials), pl.concat(notes), needed, most)


def _differing(pair: pl.DataFrame, slots: list[str]) -> dict[str, tuple[int, str]]:
    """The words that tell two events apart, each with its row and slot."""
    found: dict[str, tuple[int, str]] = {}
    for side in (0, 1):
        for slot in slots:
            if pair[side, slot] is not None and pair[0, slot] != pair[1, slot]:
                found.setdefault(pair[side, slot], (side, slot))
    return found


def _form(measures: Measures, slot: str, lemma: str, word: str) -> str:
    forms = ("", *(VERB_FORMS if slot == "verb" else NOUN_FORMS))
    same = [form for form in forms if measures.displayed([lemma], form)[0] == word.lower()]
    if slot == "verb" and "past" in same:  # "cut" in a draft is seldom a base form
        return "past"
    return same[0] if same else "past" if slot == "verb" else ""


def _matched(measures: Measures, pool: Pool, target: pl.DataFrame) -> Mask:
    """The words within each tolerance of a target, where it has a value."""
    values = as_numbers(pl.concat([pool.values, target], how="vertical_relaxed"))
    gaps = np.nan_to_num(np.abs(values[:-1] - values[-1]))
    limits = np.array([measures.tolerances[name] for name in pool.values.columns])
    return np.asarray((gaps <= limits + 1e-9).all(axis=1))


def _replaced(pair: pl.DataFrame, old: str, slot: str, new: pl.Series) -> pl.DataFrame:
    """The pair of events once for each new word."""
    names = ["verb"] if slot == "verb" else pair.drop("verb", "preposition", strict=False).columns
    tried = new.to_frame("new").join(pair, how="cross", maintain_order="left_right")
    changed = {name: pl.when(pl.col(name) == old).then("new").otherwise(name) for name in names}
    return tried.with_columns(**changed).drop("new")


def _best(
    scorer: Scorer, trials: pl.DataFrame, found: pl.DataFrame, needed: Needed, most: int
) -> pl.DataFrame:
    higher, lower = score_events(scorer, trials, inflected=False)["fit"].to_numpy().reshape(-1, 2).T
    scored = found.with_columns(higher_fit=higher, lower_fit=lower)
    scored = scored.filter(_vouched_for(scorer, trials, found))
    if found["higher_text"].count():
        scored = _as_sentences(scorer, _leading(scored, max(most, _REREAD)))
    higher, lower = (scored[f"{side}_fit"].to_numpy() for side in _SIDES)
    return (
        _leading(scored.filter((higher > lower) & (higher - lower >= needed(higher, lower))), most)
        .unique(_TEXTS, keep="first", maintain_order=True)
        .drop("contrast", "slot", "side", "higher_text", "lower_text")
    )


def _leading(scored: pl.DataFrame, most: int) -> pl.DataFrame:
    """Each contrast's replacements with the greatest `difference`."""
    scored = scored.with_columns(difference=pl.col("higher_fit") - pl.col("lower_fit"))
    ranked = scored.drop_nans("difference").sort(
        "contrast", -pl.col("difference"), maintain_order=True
    )
    return ranked.filter(pl.int_range(pl.len()).over("contrast") < most)


def _as_sentences(scorer: Scorer, found: pl.DataFrame) -> pl.DataFrame:
    """The replacements, with the fits of the two sentences that each would give."""
    for number, side in enumerate(_SIDES):
        texts = [
            _with_word(row[f"{side}_text"], row["replace"], row["with"])
            if row["side"] == number or row["condition"] == "both"
            else row[f"{side}_text"]
            for row in found.iter_rows(named=True)
        ]
        fits = rate_sentences(scorer, pl.Series(texts, dtype=pl.String))["fit"]
        found = found.with_columns(fits.alias(f"{side}_fit"))
    return found


def _with_word(text: str, old: str, new: str) -> str:
    def put(found: re.Match[str]) -> str:
        return f"{article(new)} {new}" if found[1] else new

    return re.sub(rf"(?i)\b(an? )?{re.escape(old)}\b", put, text, count=1)


def _vouched_for(scorer: Scorer, trials: pl.DataFrame, found: pl.DataFrame) -> Mask:
    """Whether the corpus has a better word in its role, and neither a worse one nor its kin."""
    vouched = np.ones(found.height, bool)
    for (slot, side), group in found.with_row_index().group_by("slot", "side"):
        events = trials[2 * group["index"] + side]
        events = events.select(column for column in events if column.count())
        seen, kin = attest(scorer, events, str(slot))
        agrees = (seen == 0) & (kin < USUAL) if side else seen > 0
        vouched[group["index"]] = agrees.fill_null(True)
    return vouched
