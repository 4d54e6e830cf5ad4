"""Check a draft: do its conditions differ in plausibility, and in nothing else?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.items import Shape
from selpref.items.labels import FILLER
from selpref.norms import Norms, read_norms
from selpref.scorers import Scorer
from selpref.stimuli import remarks
from selpref.stimuli.bands import clear_difference
from selpref.stimuli.contrasts import ROWS, SIDES, by_fits, by_ratings, pair_rows
from selpref.stimuli.critical import Critical, Words
from selpref.stimuli.draft import Draft, read_draft
from selpref.stimuli.expectations import Needed, Pair, expected_pairs
from selpref.stimuli.measures import Match, Measures
from selpref.stimuli.rated import least_difference, match_ratings
from selpref.stimuli.report import Check
from selpref.stimuli.results import rounded, summarise
from selpref.stimuli.suggestions import Suggester

_ADDED = ("rating", "rating_n", "rating_sd", "is_animate", "is_filler")  # no norm may be named so


def check(
    scorer: Scorer,
    table: pl.DataFrame,
    shape: Shape,
    *,
    parser: str | None = None,
    expect: str | Sequence[str] = (),
    min_difference: float | None = None,
    critical: str | None = None,
    norms: Any = None,
    match: Match = (),
    words: Sequence[str] | None = None,
    suggestions: int = 3,
    ratings: Any = None,
) -> Check:
    """Report on a draft of any shape. `Model.check` describes the options."""
    if table.is_empty():
        raise InputError("the draft has no rows")
    if suggestions < 0 or not (min_difference or 0) >= 0:
        raise InputError("the number of suggestions and the least difference cannot be negative")
    measures = Measures(scorer.store, norms, match)
    people = ratings if ratings is None or isinstance(ratings, Norms) else read_norms(ratings)
    draft = read_draft(scorer, table, shape, parser)
    rated = None if people is None else match_ratings(draft, people)
    needed = _needed(scorer, draft, min_difference)
    if rated is None or rated.values["rating"].filter(~draft.rows["is_filler"]).has_nulls():
        pairs = expected_pairs(draft, draft.rows["fit"], expect, needed)
    else:
        step = least_difference(rated.scale)
        pairs = expected_pairs(draft, rated.values["rating"], expect, lambda *_: step)

    read, contrasts = Words(scorer, draft, critical), pair_rows(draft.rows, pairs)
    found = [
        (Critical(), Critical()) if None in pair else read.between(*pair)
        for pair in contrasts.select(ROWS).iter_rows()
    ]
    rows, variables = _rows(read, measures, read.of_rows(found, contrasts.select(ROWS)))
    contrasts = _with_words(by_fits(contrasts, rows["fit"], needed), rows, found)
    if rated is not None:
        rows = rows.drop("note").hstack(rated.values).with_columns(rows["note"])
        least = least_difference(rated.scale, min_difference, scorer.scale)
        contrasts = by_ratings(contrasts, rows, least)

    animate = (read.animate([both[side].head for both in found]) for side in (0, 1))
    replacements, unsought = Suggester(scorer, measures, read, needed, words).suggest(
        contrasts, found, rated.scale if rated else None, suggestions
    )
    return Check(
        *_summaries(rows, variables, pairs),
        rows=rounded(rows),
        contrasts=rounded(contrasts.drop(ROWS)),
        suggestions=rounded(replacements),
        remarks=[
            *remarks.on_animacy(contrasts, *animate),
            *remarks.on_words(contrasts, found),
            *remarks.on_left_out(rows, contrasts),
            *(people.cautions if people and people is not ratings else ()),
            *(rated.remarks if rated else ()),
            *unsought,
        ],
        unmatched=rated.unmatched if rated else None,
        rating_scale=rated.scale if rated else None,
    )


def _needed(scorer: Scorer, draft: Draft, min_difference: float | None) -> Needed:
    band = scorer.sentence_band if draft.rated else scorer.event_band
    fits = draft.rows.filter(~pl.col("is_filler"))["fit"].drop_nulls().to_numpy()
    spread = float(np.std(fits)) if len(fits) else 0.0

    def needed(higher: Any, lower: Any) -> Any:
        if min_difference is not None:
            return np.full(np.shape(higher), min_difference)
        return clear_difference(band, higher, lower, spread, sentences=draft.rated)

    return needed


def _rows(read: Words, measures: Measures, own: list[Critical]) -> tuple[pl.DataFrame, list[str]]:
    """The report's rows, and the names of the variables that they are matched on."""
    rows, heads = read.draft.rows, [each.head for each in own]
    texts = pl.Series([" ".join(p.text for p in c.measured) or None for c in own], dtype=pl.String)
    values = measures.of_phrases(texts, read.lemmas(heads))
    lacking = pl.Series([each.lacks for each in own])
    values = values.with_columns(values["length"].set(lacking, 0))
    values = values.rename({name: f"norm_{name}" for name in _ADDED if name in values})
    return rows.drop("is_filler", "fit", "note").with_columns(
        *read.shown,
        pl.Series("critical", [each.slot for each in own], pl.String),
        pl.Series("word", [each.word for each in own], pl.String),
        rows["fit"],
        *values,
        read.animate(heads),
        *rows["is_filler", "note"],
    ), values.columns


def _with_words(
    contrasts: pl.DataFrame, rows: pl.DataFrame, found: list[tuple[Critical, Critical]]
) -> pl.DataFrame:
    """Each side's word before its fit. Where the other side is missing, it is the row's own."""
    alone = contrasts.select(pl.any_horizontal(pl.col(ROWS).is_null())).to_series()
    for side, (name, place) in enumerate(zip(SIDES, ROWS, strict=True)):
        own = pl.Series([both[side].word for both in found], dtype=pl.String)
        word = rows["word"].gather(contrasts[place]).zip_with(alone, own).alias(f"{name}_word")
        contrasts = contrasts.clone().insert_column(contrasts.columns.index(f"{name}_fit"), word)
    return contrasts


def _summaries(
    rows: pl.DataFrame, variables: list[str], pairs: list[Pair]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`conditions`, and the `balance` of those that a chain of contrasts joins."""
    # A filler may bear the name of a condition, but has no part in its means.
    names = rows.filter(~pl.col("is_filler"))["condition"].implode()
    alike = pl.col("is_filler") & pl.col("condition").is_in(names)
    rows = rows.with_columns(condition=pl.when(alike).then(pl.lit(FILLER)).otherwise("condition"))
    conditions, balance = summarise(rows, [*variables, *(["rating"] * ("rating" in rows))])
    if rows["is_animate"].count():
        shares = rows.group_by("condition", maintain_order=True).agg(pl.mean("is_animate"))
        conditions = conditions.with_columns(shares["is_animate"].round(3))
    joined: dict[str, set[str]] = {}
    for pair in pairs:
        group = {member for name in pair for member in joined.get(name, [name])}
        joined |= dict.fromkeys(group, group)
    kept = [
        variable != "rating" and second in joined.get(first, ())
        for variable, first, second in balance.select("variable", "first", "second").rows()
    ]
    return conditions, balance.filter(pl.Series(kept, dtype=pl.Boolean))
