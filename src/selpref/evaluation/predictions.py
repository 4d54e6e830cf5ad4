"""Evaluate scorers against people's ratings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePath
from typing import Any

import polars as pl

from selpref.errors import InputError
from selpref.evaluation.groups import groups_of
from selpref.evaluation.measures import Bootstrap, Predictor, Row, measure, tabulate
from selpref.evaluation.ratings import Layout, Ratings, read_data_sets, read_ratings
from selpref.items.columns import listed
from selpref.items.scoring import sentence_fits
from selpref.norms.agreement import split_half
from selpref.norms.trials import Trials, warn
from selpref.scorers import open_scorer
from selpref.store import Store


@dataclass(frozen=True, eq=False)
class Predictions:
    """A table of ratings, and each predictor's fit for each of its rows."""

    ratings: Ratings
    predictors: Sequence[Predictor]

    def items(self, where: pl.Series | None = None) -> tuple[pl.DataFrame, list[Predictor]]:
        """The mean rating of each item, over some of the rows, and the fits of those items."""
        fits = {f"fit{i}": predictor.fits for i, predictor in enumerate(self.predictors)}
        items = (
            self.ratings.rows.with_columns(**fits)
            .filter(True if where is None else where)
            .group_by("item")
            .agg(
                pl.col("rating").mean().round(12),  # equal means tie, in any order of adding
                pl.col("typical", "pair").first(),
                pl.col(list(fits)).median(),
            )
            .sort("item")
        )
        pairs = zip(fits, self.predictors, strict=True)
        return items, [replace(predictor, fits=items[name]) for name, predictor in pairs]


def evaluate(
    store: Store,
    ratings: Any,
    layout: Layout,
    bootstrap: Bootstrap,
    *,
    scorers: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
) -> pl.DataFrame:
    """How well scorers agree with a table, a path or a Sheet, or with a list of these."""
    data_sets = read_data_sets(ratings, layout)
    warn([f"{each.sheet.name}: {caution}" for each in data_sets for caution in each.cautions])
    predicted = [predict(store, each, layout, listed(scorers)) for each in data_sets]
    return summarise(store, predicted, listed(by), bootstrap)


def predict(
    store: Store,
    trials: Trials,
    layout: Layout,
    scorers: Sequence[str] = (),
) -> Predictions:
    """Score a table's rows. With no scorer named, `default` runs if there are words to score."""
    sheet = trials.sheet
    with sheet.located():
        ratings = read_ratings(trials, layout)
        own = [
            Predictor(name, ratings.numbers(name, "predictions"))
            for name in listed(layout.predictions)
        ]
    if not scorers and (ratings.queries is not None or not own):
        scorers = ["default"]
    ours = []
    for spec in scorers:
        scorer = open_scorer(store, spec)
        with sheet.located():
            if ratings.queries is not None:
                fits = scorer.score(ratings.queries)["fit"]
            elif ratings.sentences is not None:
                fits = sentence_fits(scorer, ratings.sentences)
            else:
                raise InputError(f"there are no verb and noun columns for {spec} to score")
        on_scale = _on_scale(ratings.rows["rating"], scorer.scale)
        ours.append(Predictor(spec, fits.fill_nan(None), on_scale))
    own = [replace(p, name=f"{p.name} (column)") if p.name in scorers else p for p in own]
    return Predictions(ratings, ours + own)


def _on_scale(ratings: pl.Series, scale: tuple[float, float] | None) -> bool:
    """Whether ratings lie within a scale and reach both its outer thirds, as 1 to 5 does not."""
    values = ratings.drop_nulls().to_numpy()
    if scale is None or not len(values):
        return False
    low, high = scale
    third = (high - low) / 3
    return bool(low <= values.min() < low + third and high - third < values.max() <= high)


def summarise(
    store: Store, predicted: Sequence[Predictions], by: Sequence[str], bootstrap: Bootstrap
) -> pl.DataFrame:
    """The table of results. Only what was asked for has a column: `by`, `group` and `versus`."""
    groups = groups_of(store, [predictions.ratings for predictions in predicted], by)
    names = _short_names([predictions.ratings.sheet.name for predictions in predicted])
    rows = [
        {"data": name, "by": group.by, "group": group.name} | row
        for name, predictions, its_groups in zip(names, predicted, groups, strict=True)
        for group in its_groups
        for row in _results(predictions, group.rows, bootstrap)
    ]
    unused = ([] if by else ["by", "group"]) + ([] if bootstrap.compare else ["versus"])
    return tabulate(rows, drop=unused)


def _short_names(paths: Sequence[str]) -> Sequence[str]:
    """Files' names without the folders that all of them share."""
    levels = zip(*(PurePath(path).parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [PurePath(*PurePath(path).parts[shared:]).as_posix() for path in paths]


def _results(predictions: Predictions, where: pl.Series, bootstrap: Bootstrap) -> Iterator[Row]:
    ratings = predictions.ratings
    graded = not predictions.items()[0]["rating"].is_in([0.0, 1.0]).all()
    yield from measure(*predictions.items(where), bootstrap, graded=graded)
    rows = ratings.rows.filter(where).drop_nulls("rating")
    if ratings.raw and rows.height:
        value, items = split_half(rows, bootstrap.seed), rows["item"]
        yield {"scorer": "(raters)", "metric": "split_half", "n": items.n_unique(), "value": value}
