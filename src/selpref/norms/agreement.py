"""How well raters agree: all of them together, and each with the rest."""

import math

import numpy as np
import polars as pl

RATERS = pl.Schema(
    {
        "rater": pl.String,
        "n": pl.Int64,
        "mean": pl.Float64,
        "sd": pl.Float64,
        "agreement": pl.Float64,  # Pearson's r with the other raters' mean for each item
        "outlier": pl.Boolean,
    }
)
_SPLITS = 100
_FEWEST = 5  # items that a rater must share with others, to be judged
_Z = 2.33  # one-sided, for p = .01


def split_half(ratings: pl.DataFrame, seed: int = 0) -> float | None:
    """Reliability of items' means: 2r / (1 + r), r being the mean ρ between random halves.

    A row has an `item`, a `rating` and perhaps a `rater`. Raters are halved where they are
    known, and otherwise each item's ratings are.
    """
    items, raters = (
        ratings[name]
        .cast(pl.Int64 if name == "item" else pl.String)
        .rank("dense")
        .fill_null(1)
        .to_numpy()
        .astype(int)
        - 1
        for name in ("item", "rater")
    )
    values, size = ratings["rating"].to_numpy(), int(items.max()) + 1
    rng = np.random.default_rng(seed)
    rhos = []
    for _ in range(_SPLITS):
        if raters.max():
            half = rng.permutation(int(raters.max()) + 1)[raters] % 2
        else:
            half = np.empty_like(items)
            half[np.argsort(items + rng.random(len(items)))] = np.arange(len(items)) % 2
        cells = items + size * half
        counts = np.bincount(cells, minlength=2 * size).reshape(2, size)
        both = counts.all(axis=0)
        if both.sum() > 2:
            sums = np.bincount(cells, values, 2 * size).reshape(2, size)
            a, b = map(pl.Series, (sums[:, both] / counts[:, both]).round(12))
            rhos.append(pl.select(pl.corr(pl.lit(a), pl.lit(b), method="spearman")).item())
    defined = [rho for rho in rhos if not math.isnan(rho)]
    if not defined:
        return None
    r = float(np.mean(defined))
    return 2 * r / (1 + abs(r))


def judge_raters(ratings: pl.DataFrame) -> pl.DataFrame:
    """The table of `RATERS`, for rows with an `item`, a `rating` and a `rater`.

    An outlier gives all items one rating, or agrees less than half as well as the median rater
    does, and by more than chance would explain (Fisher's z). That takes three raters.
    """
    ratings = ratings.drop_nulls("rater")
    raters = _agreement(ratings, [])
    # One who has the scale the wrong way round would make a few others look bad too.
    backwards = raters.filter(pl.col("agreement") < -0.5)["rater"].to_list()
    if 0 < len(backwards) < raters.height / 2:
        raters = _agreement(ratings, backwards)
    r, shared = pl.col("agreement"), pl.col("shared")
    usual = r.median()
    z = (usual.clip(-0.99, 0.99).arctanh() - r.clip(-0.99, 0.99).arctanh()) * (shared - 3).sqrt()
    low = (usual > 0) & (r < usual / 2) & (z > _Z)
    flat = (
        (pl.col("sd") == 0)
        & (shared >= _FEWEST)
        & (pl.col("others_sd") > pl.col("sd").median() / 2)
    )
    outlier = (low.fill_null(False) | flat.fill_null(False)) & (pl.len() > 2)
    return raters.with_columns(outlier=outlier).select(RATERS.names()).cast(RATERS)


def _agreement(ratings: pl.DataFrame, ignored: list[str]) -> pl.DataFrame:
    """Each rater's figures, against the mean of all the others who are not `ignored`."""
    rating, counts = pl.col("rating"), (~pl.col("rater").is_in(ignored)).cast(pl.Int64)

    def of_others(value: pl.Expr) -> pl.Expr:
        return value.sum().over("item") - value.sum().over("item", "rater")

    others = (of_others(rating * counts) / of_others(counts)).round(9)
    shared = pl.col("others").count()
    r = pl.corr(rating.filter(pl.col("others").is_not_null()), pl.col("others").drop_nulls())
    return (
        ratings.with_columns(others=pl.when(of_others(counts) > 0).then(others))
        .group_by("rater", maintain_order=True)
        .agg(
            n=pl.len(),
            mean=rating.mean(),
            sd=rating.std(),
            shared=shared.cast(pl.Int64),
            others_sd=pl.col("others").std(),
            agreement=pl.when(shared >= _FEWEST).then(r.fill_nan(None)),
        )
    )
