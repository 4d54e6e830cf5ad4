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
    rho, p = reference.spearmanr(x, y)
    assert stats.p_of_rho(rho, len(x)) == pytest.approx(p)
    whitney = reference.mannwhitneyu(x[y > 4], x[y <= 4], use_continuity=False)
    assert stats.p_of_auc(fits, (ratings > 4) * 1.0) == pytest.approx(whitney.pvalue)
    assert stats.p_of_signs(np.array([1, 1, 1, 1, 1, 0, -1])) == pytest.approx(14 / 64)
    assert stats.p_of_rho(1.0, 3) == pytest.approx(2 / 6)
    assert stats.p_of_difference(np.array([-1.0] + [1] * 18)) == pytest.approx(2 * 2 / 20)


@pytest.mark.parametrize("fits", [[1, 1, 1, 1], [1, 2, np.nan, np.nan], [np.nan] * 4])
def test_rho_needs_three_items_that_vary(fits):
    assert np.isnan(stats.value(stats.spearman(np.array(fits, float), np.arange(4.0)), 4))


@pytest.mark.parametrize("known_raters", [True, False])
def test_split_half_finds_the_true_reliability(known_raters):
    # Items' variance is 1 and a rating's error variance 4, so a mean of 8 has 1 / (1 + 4/8).
    rng = np.random.default_rng(0)
    items, raters = np.divmod(np.arange(8000), 8)
    ratings = rng.normal(size=1000)[items] + rng.normal(0, 2, 8000)
    found = stats.split_half(items, ratings, raters if known_raters else None, seed=0)
    assert found == pytest.approx(2 / 3, abs=0.05)
