"""Agreement between fits and ratings, on a sample and on many resamples of it at once.

A resample is a row of weights: how often each item was drawn. Each statistic takes a matrix of
such rows and gives a value for each, or NaN where it has none. A missing fit is NaN too.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from selpref.scorers.arrays import Floats

Statistic = Callable[[Floats], Floats]

_CELLS = 1 << 17  # of one batch of weights, so that it stays in the processor's cache


def resample(size: int, count: int, seed: int) -> Iterator[Floats]:
    """Batches of weights for `count` draws of `size` items with replacement."""
    rng = np.random.default_rng(seed)
    batch = max(1, _CELLS // size)
    for done in range(0, count, batch):
        rows = min(batch, count - done)
        drawn = rng.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
        yield np.bincount(drawn.ravel(), minlength=rows * size).reshape(rows, size).astype(float)


def _ranker(values: Floats) -> Statistic:
    """Gives each item's rank under each row of weights: ties share theirs, and the mean is 0."""
    distinct, level = np.unique(values, return_inverse=True)

    def ranks(weights: Floats) -> Floats:
        cells = level + len(distinct) * np.arange(len(weights))[:, None]
        tied = np.bincount(cells.ravel(), weights.ravel()).reshape(len(weights), -1)
        upto = tied.cumsum(axis=1)
        centred: Floats = (upto - (tied + upto[:, -1:]) / 2).take(cells)
        return centred

    return ranks


def _dot(*factors: Floats) -> Floats:
    total: Floats = np.einsum(",".join(["ij"] * len(factors)) + "->i", *factors)
    return total


def _ratio(above: Floats, below: Floats) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.full(len(above), np.nan), where=below > 0)
    return ratio


def spearman(fits: Floats, ratings: Floats) -> Statistic:
    """Spearman's ρ on the items that have a fit: Pearson's r of their ranks."""
    covered = ~np.isnan(fits + ratings)
    rank_fits, rank_ratings = _ranker(fits), _ranker(ratings)

    def rho(weights: Floats) -> Floats:
        w = weights * covered
        x, y = rank_fits(w), rank_ratings(w)
        spread = np.sqrt(_dot(w, x, x) * _dot(w, y, y)) * (covered.sum() > 2)
        return _ratio(_dot(w, x, y), spread).clip(-1, 1)

    return rho


def auc(fits: Floats, labels: Floats) -> Statistic:
    """The chance that an item labelled 1 has a higher fit than one labelled 0; a tie is half."""
    covered = ~np.isnan(fits)
    rank = _ranker(fits)

    def area(weights: Floats) -> Floats:
        w = weights * covered
        good = w * labels
        pairs = good.sum(axis=1) * (w - good).sum(axis=1)
        return 0.5 + _ratio(_dot(good, rank(w)), pairs)

    return area


def mean(totals: Floats, counts: Floats) -> Statistic:
    """The mean over all cases, where each item stands for `counts` cases that sum to `totals`."""
    return lambda weights: _ratio(
        np.einsum("ij,j->i", weights, totals), np.einsum("ij,j->i", weights, counts)
    )


def value(statistic: Statistic, size: int) -> float:
    """A statistic on the sample itself."""
    return float(statistic(np.ones((1, size)))[0])


def interval(draws: Floats) -> tuple[float, float]:
    """The 95% percentile interval of a statistic's values on resamples."""
    defined = draws[~np.isnan(draws)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (math.nan, math.nan)
    return float(low), float(high)


def p_of_difference(draws: Floats) -> float:
    """Two-sided p that a difference is zero, from its values on paired resamples."""
    defined = draws[~np.isnan(draws)]
    rarer = min(int((defined <= 0).sum()), int((defined >= 0).sum()))
    return min(1.0, 2 * (rarer + 1) / (len(defined) + 1)) if len(defined) else math.nan


def p_of_rho(fits: Floats, ratings: Floats) -> float:
    """Two-sided p from t = ρ √((n − 2) / (1 − ρ²)), with n − 2 degrees of freedom.

    Where ρ is ±1, t is infinite. Then p is twice the share of all orderings that do as well:
    those that only exchange tied items.
    """
    from scipy.special import betainc, gammaln

    rho = value(spearman(fits, ratings), len(fits))
    known = ratings[~np.isnan(fits + ratings)]
    if abs(rho) > 1 - 1e-14:
        ties = np.unique(known, return_counts=True)[1]
        return 2 * math.exp(gammaln(ties + 1).sum() - gammaln(len(known) + 1))
    return float(betainc((len(known) - 2) / 2, 0.5, 1 - rho**2))


def p_of_auc(fits: Floats, labels: Floats) -> float:
    """Two-sided p of the Mann-Whitney test with its tie correction, whose z is ρ √(n − 1)."""
    rho = value(spearman(fits, labels), len(fits))
    return math.erfc(abs(rho) * math.sqrt(max(int((~np.isnan(fits)).sum()) - 1, 0) / 2))


def p_of_signs(margins: Floats) -> float:
    """Two-sided p of the exact sign test, which leaves ties out."""
    from scipy.special import bdtr

    wins, losses = int((margins > 0).sum()), int((margins < 0).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
