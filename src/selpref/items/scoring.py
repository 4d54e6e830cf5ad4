"""Score an item table of any shape: the user's rows and columns, and then ours."""

from pathlib import Path

import polars as pl

from selpref.errors import InputError, option
from selpref.items.columns import cells, own_heading
from selpref.items.conditions import Condition, conditions
from selpref.items.events import score_events
from selpref.items.sentences import EVENT, rate_sentences, read_sentences
from selpref.items.shape import Shape
from selpref.items.text import plain_sentences
from selpref.language.spelling import tidy
from selpref.scorers import Scorer
from selpref.scorers.queries import distinct_notes
from selpref.tables import add_columns

_BAND = ("low", "high")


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
    refused = texts.is_not_null() & (False if rated is None else rated["fit"].is_null())
    read = read_sentences(scorer, texts.set(refused, None), verbs, parser)
    fits = score_events(scorer, read.select(EVENT), inflected=False)
    notes = [read["note"].set(refused, None), fits["note"].set(read["verb"].is_null(), None)]
    scored = read.drop("note").hstack(fits.drop("note").rename({"fit": "event_fit"}))
    if rated is None:
        return scored.with_columns(fit="event_fit", note=distinct_notes(*notes))
    return scored.hstack(rated).with_columns(note=distinct_notes(rated["note"], *notes))


def _rescored(scorer: Scorer, table: pl.DataFrame, condition: Condition) -> pl.DataFrame:
    """The table with new fits and notes for its events. A sentence's own rating stays."""
    from selpref.encoder.ratings import REMARK

    assert condition.events is not None
    fits = score_events(scorer, condition.events, inflected=False).with_columns(event_fit="fit")
    band = [own_heading(table, name) for name in _BAND]
    rated = all(band) and own_heading(table, "event_fit")
    if rated and scorer.rater:
        fits = fits.drop("fit")
        if notes := own_heading(table, "note"):
            remarks = cells(table, notes).str.extract(f"^({REMARK}[^;]*)")
            fits = fits.with_columns(note=distinct_notes(remarks, fits["note"]))
    elif rated:
        fits = fits.with_columns(pl.lit(None, pl.Float64).alias(name) for name in _BAND)
    return pl.DataFrame(table.to_dict() | {own_heading(table, f.name) or f.name: f for f in fits})
