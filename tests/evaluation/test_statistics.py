from itertools import permutations

import numpy as np
import pytest
from scipy import stats as reference

from selpref.evaluation import statistics as stats


@pytest.fixture
def tied():
    rng = np.random.default_rng(1)
    ratings = rng.integers(1, 8, 60).astype(float)
    fits = (ratings + rng.normal(0, 4, 60)).round()
    fits[::7] = np.nan
    return fits, ratings


def test_rho_by_hand():
    # Rank differences 1, 1, 0, 0: 1 − 6 × 2 / (4 × 15).
    rho = stats.spearman(np.array([20.0, 10, 30, 99]), np.array([1.0, 2, 3, 4]))
    assert stats.value(rho, 4) == pytest.approx(0.8)


def test_weights_equal_real_resamples(tied):
    fits, ratings = tied
    labels = (ratings > 4) * 1.0
    weights = next(stats.resample(60, 5, seed=0))
    rhos, areas = stats.spearman(fits, ratings)(weights), stats.auc(fits, labels)(weights)
    assert weights.sum(axis=1).tolist() == [60] * 5
    for row, rho, area in zip(weights, rhos, areas, strict=True):
        drawn = np.repeat(np.arange(60), row.astype(int))
        drawn = drawn[~np.isnan(fits[drawn])]
        assert rho == pytest.approx(reference.spearmanr(fits[drawn], ratings[drawn]).statistic)
        margins = np.subtract.outer(*(fits[drawn][labels[drawn] == label] for label in (1, 0)))
        assert area == pytest.approx((np.sign(margins).mean() + 1) / 2)


def test_p_values_are_those_of_the_standard_tests(tied):
    fits, ratings = tied
    x, y = fits[~np.isnan(fits)], ratings[~np.isnan(fits)]
    assert stats.p_of_rho(fits, ratings) == pytest.approx(reference.spearmanr(x, y).pvalue)
    whitney = reference.mannwhitneyu(x[y > 4], x[y <= 4], use_continuity=False)
    assert stats.p_of_auc(fits, (ratings > 4) * 1.0) == pytest.approx(whitney.pvalue)
    assert stats.p_of_signs(np.array([1, 1, 1, 1, 1, 0, -1])) == pytest.approx(14 / 64)
    assert stats.p_of_difference(np.array([-1.0] + [1] * 18)) == pytest.approx(2 * 2 / 20)


@pytest.mark.parametrize("fits", [[1, 1, 1, 1], [1, 2, np.nan, np.nan], [np.nan] * 4])
def test_rho_needs_three_items_that_vary(fits):
    assert np.isnan(stats.value(stats.spearman(np.array(fits, float), np.arange(4.0)), 4))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("ratings", [[1, 2, 3], [1, 1, 2, 2], [1, 1, 1, 2], [1, 2, 2, 2, 3, 3]])
def test_p_of_a_perfect_rho_counts_the_orderings_of_ties(ratings, sign):
    orderings = list(permutations(ratings))
    exact = 2 * orderings.count(tuple(ratings)) / len(orderings)
    fits = np.array([*ratings, np.nan]) * sign
    assert stats.p_of_rho(fits, np.array([*ratings, 1.0])) == pytest.approx(exact)
