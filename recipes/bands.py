"""Error bands: how far people's ratings lie from a fit."""

import numpy as np

_KNOTS = np.arange(1.0, 8.0)
_NEAREST = 200  # items


def error_band(fits: np.ndarray, ratings: np.ndarray) -> dict[str, list[float]]:
    """For each fit, the 10th and 90th percentiles of the ratings of items with a like fit."""
    errors = ratings - fits
    near = [errors[np.argsort(abs(fits - knot), kind="stable")[:_NEAREST]] for knot in _KNOTS]
    ends = np.quantile(near, [0.1, 0.9], axis=1) + _KNOTS
    low, high = np.maximum.accumulate(np.clip(ends, 1, 7), axis=1).round(2).tolist()
    return {"fit": _KNOTS.tolist(), "low": low, "high": high}
