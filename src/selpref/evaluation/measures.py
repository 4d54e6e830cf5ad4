"""Choose the measures that suit a set of items, and give each with its interval and test."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.evaluation import statistics as stats
from selpref.evaluation.statistics import Statistic
from selpref.scorers.arrays import Floats

RESULTS = pl.Schema(
    {
        "data": pl.String,
        "by": pl.String,  # the break-down, or null for all items
        "group": pl.String,
        "scorer": pl.String,
        "versus": pl.String,  # where set, the value is the scorer's less this one's
        "metric": pl.String,
        "n": pl.Int64,  # items, or pairs for accuracy
        "coverage": pl.Float64,
        "value": pl.Float64,
        "low": pl.Float64,
        "high": pl.Float64,
        "p": pl.Float64,
    }
)

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Predictor:
    """A scorer, or a column of the user's, with its fit for each item."""

    name: str
    fits: pl.Series
    on_scale: bool = False  # whether its fits are meant as ratings on the scale at hand


@dataclass(frozen=True)
class Bootstrap:
    """How intervals are drawn, and whether each two scorers are tested against each other."""

    resamples: int = 2000
    seed: int = 0
    compare: bool = False

    def __post_init__(self) -> None:
        if self.resamples < 0 or self.seed < 0:
            raise InputError("the number of resamples and the seed cannot be negative")


@dataclass(frozen=True)
class _Estimate:
    scorer: str
    statistic: Statistic
    coverage: float
    p: float = math.nan


def measure(
    items: pl.DataFrame, predictors: Sequence[Predictor], bootstrap: Bootstrap, *, graded: bool
) -> Iterator[Row]:
    """Rows of `RESULTS` for items with a `rating`, `typical` and `pair`, each of which may be null.

    `graded` is False where the ratings are 0 and 1.
    """
    if graded:
        yield from _graded(items["rating"], predictors, bootstrap)
    marked = items["typical"].is_not_null().any()
    yield from accuracy(
        items["pair"], items["typical" if marked else "rating"], predictors, bootstrap
    )
    if marked or not graded:
        yield from _binary(items["typical" if marked else "rating"], predictors, bootstrap)


def _known(gold: pl.Series, predictors: Sequence[Predictor]) -> tuple[Floats, list[Floats]]:
    """The gold values and each predictor's fits, for the items that have a gold value."""
    known = gold.is_not_null()
    return gold.filter(known).to_numpy(), [p.fits.filter(known).to_numpy() for p in predictors]


def _graded(
    gold: pl.Series, predictors: Sequence[Predictor], bootstrap: Bootstrap
) -> Iterator[Row]:
    ratings, all_fits = _known(gold, predictors)
    size = len(ratings)
    if not size:
        return
    rhos: list[_Estimate] = []
    errors: list[_Estimate] = []
    baselines: list[_Estimate] = []
    for predictor, fits in zip(predictors, all_fits, strict=True):
        name, covered = predictor.name, ~np.isnan(fits)
        share, rho = float(covered.mean()), stats.spearman(fits, ratings)
        rhos.append(_Estimate(name, rho, share, stats.p_of_rho(fits, ratings)))
        if predictor.on_scale and covered.any():
            for estimates, answers in ((errors, fits), (baselines, ratings[covered].mean())):
                distances = np.where(covered, np.abs(answers - ratings), 0)
                estimates.append(_Estimate(name, stats.mean(distances, covered * 1.0), share))
    yield from _report("rho", rhos, size, size, bootstrap)
    yield from _report("mae", errors, size, size, bootstrap)
    yield from _report("mae_of_mean", baselines, size, size, replace(bootstrap, compare=False))


def _binary(
    gold: pl.Series, predictors: Sequence[Predictor], bootstrap: Bootstrap
) -> Iterator[Row]:
    labels, all_fits = _known(gold, predictors)
    if not len(labels):
        return
    areas = [
        _Estimate(
            predictor.name,
            stats.auc(fits, labels),
            float((~np.isnan(fits)).mean()),
            stats.p_of_auc(fits, labels),
        )
        for predictor, fits in zip(predictors, all_fits, strict=True)
    ]
    yield from _report("auc", areas, len(labels), len(labels), bootstrap)


def accuracy(
    sets: pl.Series, gold: pl.Series, predictors: Sequence[Predictor], bootstrap: Bootstrap
) -> Iterator[Row]:
    """The share of pairs in which the better item has the higher fit; a tie or no fit is half.

    Each two items of a set that differ in `gold` are a pair. Those of one set share items, so
    whole sets are resampled and counted by the sign test.
    """
    items = pl.DataFrame({"set": sets, "gold": gold.cast(pl.Float64)})
    estimates, size, total = [], 0, 0
    for predictor in predictors:
        known = items.with_columns(fit=predictor.fits).drop_nulls(["set", "gold"])
        pairs = (
            known.lazy().join(known.lazy(), on="set").filter(pl.col("gold") > pl.col("gold_right"))
        )
        margin = (pl.col("fit") - pl.col("fit_right")).sign()
        tally = pairs.group_by("set").agg(
            margins=margin.sum(), pairs=pl.len(), scored=margin.count()
        )
        margins, counts, scored = (
            tally.sort("set").drop("set").cast(pl.Float64).collect().to_numpy().T
        )
        if not len(counts):
            return
        size, total = len(counts), int(counts.sum())
        right = stats.mean((counts + margins) / 2, counts)
        coverage = float(scored.sum() / total)
        estimates.append(_Estimate(predictor.name, right, coverage, stats.p_of_signs(margins)))
    yield from _report("accuracy", estimates, size, total, bootstrap)


def _report(
    metric: str, estimates: Sequence[_Estimate], size: int, n: int, bootstrap: Bootstrap
) -> Iterator[Row]:
    """Every scorer sees the same resamples of the `size` units, which pairs their differences."""
    if not estimates:
        return
    batches = [np.empty((len(estimates), 0))]
    for weights in stats.resample(size, bootstrap.resamples, bootstrap.seed):
        batches.append(np.array([estimate.statistic(weights) for estimate in estimates]))
    draws = np.hstack(batches)
    values = [stats.value(estimate.statistic, size) for estimate in estimates]

    def row(scorer: str, value: float, drawn: Floats, **rest: object) -> Row:
        low, high = stats.interval(drawn)
        return dict(scorer=scorer, metric=metric, n=n, value=value, low=low, high=high, **rest)

    for estimate, value, drawn in zip(estimates, values, draws, strict=True):
        yield row(estimate.scorer, value, drawn, coverage=estimate.coverage, p=estimate.p)
    for a, b in combinations(range(len(estimates)), 2) if bootstrap.compare else ():
        drawn = draws[a] - draws[b]
        versus, p = estimates[b].scorer, stats.p_of_difference(drawn)
        yield row(estimates[a].scorer, values[a] - values[b], drawn, versus=versus, p=p)


def tabulate(rows: Sequence[Row], *, drop: Sequence[str]) -> pl.DataFrame:
    """Rows as a table of `RESULTS`, with null for what is undefined."""
    return pl.DataFrame(rows, schema=RESULTS).fill_nan(None).drop(drop)
