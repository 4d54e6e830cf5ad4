"""Score an item table of any shape: the user's rows and columns, and then ours."""

from pathlib import Path

import polars as pl

from selpref.errors import InputError, option
from selpref.items.columns import own_heading
from selpref.items.conditions import BAND, Condition, conditions
from selpref.items.events import score_events
from selpref.items.sentences import EVENT, rate_sentences, read_sentences
from selpref.items.shape import Shape
from selpref.items.text import plain_sentences
from selpref.language.spelling import tidy
from selpref.scorers import Scorer
from selpref.scorers.queries import distinct_notes, note_where
from selpref.tables import add_columns, numbers


def score_items(
    scorer: Scorer,
    table: pl.DataFrame,
    shape: Shape,
    *,
    parser: str | Path | None = None,
    explain: bool = False,
) -> pl.DataFrame:
    """The same rows, plus fits and a `note`.

    Where columns stand for conditions, each one's results start with its headings, and two
    conditions get a `condition_difference`: the first less the second.
    """
    if explain and shape.kind != "triples" and not (shape.kind == "sentences" and scorer.rater):
        raise InputError(
            f"{option('explain')} is for triples, and for sentences that the shipped model's "
            "default scorer rates; leave it out"
        )
    found = conditions(scorer, table, shape)
    if shape.kind == "corrected":
        return _rescored(scorer, table, found[0])
    results: dict[str, pl.Series] = {}
    fits, notes = [], []
    for condition in found:
        scored = score_condition(scorer, condition, parser, explain=explain)
        notes.append(scored.drop_in_place("note"))
        prefix = "".join(f"{name}_" for name in condition.name)
        results |= {prefix + column.name: column for column in scored}
        fits += [column for column in scored if column.name == "fit"]
    if len(fits) == 2:
        results["condition_difference"] = fits[0] - fits[1]
    results["note"] = distinct_notes(*notes) if notes[1:] else notes[0]
    return add_columns(table, pl.DataFrame(results))


def score_condition(
    scorer: Scorer, condition: Condition, parser: str | Path | None, *, explain: bool = False
) -> pl.DataFrame:
    """Our columns for one condition's items."""
    if condition.queries is not None:
        return (scorer.explain if explain else scorer.score)(condition.queries)
    if condition.earlier is not None:
        return _corrected(scorer, condition)
    if condition.events is not None:
        return _wide(score_events(scorer, condition.events), condition)
    assert condition.texts is not None
    assert condition.verbs is not None
    scored = _sentences(scorer, condition.texts, condition.verbs, parser)
    return scored if explain else scored.drop("weakest_word", strict=False)


def _wide(scored: pl.DataFrame, condition: Condition) -> pl.DataFrame:
    """One role has just a `fit`. Two get their `difference`. One noun in two roles is no event."""
    roles = {r: h for r, h in condition.headings.items() if r not in ("verb", "preposition")}
    if len(roles) == 1:
        return scored.select("fit", "note")
    fits = [scored[f"{role}_fit"] for role in roles]
    if len(roles) == 2:
        fits.append((fits[0] - fits[1]).alias("difference"))
    if len(set(roles.values())) == len(roles):
        fits.append(scored["fit"])
    return pl.DataFrame([*fits, scored["note"]])


def sentence_fits(scorer: Scorer, sentences: pl.Series) -> pl.Series:
    """Just the `fit` of some sentences as typed, with no parse where they are rated whole."""
    texts = plain_sentences([tidy(sentences)])
    if scorer.rater:
        return rate_sentences(scorer, texts)["fit"]
    return _sentences(scorer, texts, texts.clear(len(texts)), None)["fit"]


def _sentences(
    scorer: Scorer, texts: pl.Series, verbs: pl.Series, parser: str | Path | None
) -> pl.DataFrame:
    """What was read, each role's fit, `event_fit`, and the sentence's own `fit`."""
    rated = rate_sentences(scorer, texts) if scorer.rater else None
    # No event is read from a text that cannot be rated.
    readable = texts if rated is None else texts.set(rated["fit"].is_null(), None)
    read = read_sentences(scorer, readable, verbs, parser)
    fits = score_events(scorer, read.select(EVENT), inflected=False)
    notes = [
        note_where(texts.is_null(), "the sentence is empty"),
        read["note"].set(readable.is_null(), None),
        fits["note"].set(read["verb"].is_null(), None),
    ]
    scored = read.drop("note").hstack(fits.drop("note").rename({"fit": "event_fit"}))
    if rated is None:
        return scored.with_columns(fit="event_fit", note=distinct_notes(*notes))
    return scored.hstack(rated).with_columns(note=distinct_notes(rated["note"], *notes))


def is_rated(scorer: Scorer, condition: Condition) -> bool:
    """Whether a condition's `fit` is a rating of whole sentences, and not the fit of events."""
    if condition.earlier is not None:
        return scorer.rater is not None and "fit" in condition.earlier
    return condition.texts is not None and scorer.rater is not None


def _corrected(scorer: Scorer, condition: Condition) -> pl.DataFrame:
    """New fits and notes for the events. A text keeps its rating, and what was said of it."""
    assert condition.events is not None
    assert condition.earlier is not None
    fits = score_events(scorer, condition.events, inflected=False).with_columns(event_fit="fit")
    if scorer.rater and "note" in condition.earlier:
        from selpref.encoder.ratings import REMARK

        remarks = condition.earlier["note"].str.extract(f"^({REMARK}[^;]*)")
        fits = fits.with_columns(note=distinct_notes(remarks, fits["note"]))
    if is_rated(scorer, condition):
        fits = fits.with_columns(numbers(condition.earlier["fit"]))
    return fits


def _rescored(scorer: Scorer, table: pl.DataFrame, condition: Condition) -> pl.DataFrame:
    """The table with its results replaced. Where a rating goes, so does all that describes it."""
    assert condition.earlier is not None
    fits = _corrected(scorer, condition)
    if is_rated(scorer, condition):
        fits = fits.drop("fit")
    elif "fit" in condition.earlier:
        stale = (name for name in (*BAND, "weakest_word") if own_heading(table, name))
        fits = fits.with_columns(pl.lit(None, pl.Float64).alias(name) for name in stale)
    return pl.DataFrame(table.to_dict() | {own_heading(table, f.name) or f.name: f for f in fits})
