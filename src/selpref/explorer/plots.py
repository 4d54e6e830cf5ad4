"""Where the marks of the page's plots go. The templates draw them as SVG."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

_LETTER, _LINE, _DOT = 7.4, 15.0, 5.0  # a label's letter width and height, and a dot's radius
_MARGIN = 16
_MOST_DOTS = 300  # of a condition

Box = tuple[float, float, float, float]  # left, top, right, bottom


def place(value: float, low: float, high: float) -> str:
    """A value's place between two ends, as an SVG length."""
    return f"{100 * min(max((value - low) / (high - low), 0), 1):.1f}%"


def labelled(points: pl.DataFrame, width: int, height: int) -> list[dict[str, Any]]:
    """Rows of `noun`, `x` and `y`, moved into a picture, each with the middle of its label.

    Both axes have one scale. Each label takes the nearest place that covers nothing else.
    """
    xy = points.select("x", "y").to_numpy().astype(float)[:, :: 1 if width > height else -1]
    size, low, high = np.array([width, height]), xy.min(axis=0), xy.max(axis=0)
    scale = ((size - 2 * _MARGIN) / np.maximum(high - low, 1e-6)).min()
    xy = (xy - (low + high) / 2) * scale + size / 2
    taken: list[Box] = [(x - _DOT, y - _DOT, x + _DOT, y + _DOT) for x, y in xy]
    rows = points.to_dicts()
    for row, (x, y) in zip(rows, xy, strict=True):
        half = (len(row["noun"]) * _LETTER * (1 if row["role"] else 1.3) / 2, _LINE / 2)
        boxes = [_box(x, y, half, gap, way) for gap in (9, 16, 26) for way in _WAYS]
        box = min(boxes, key=lambda box: _covered(box, taken, width, height))
        taken.append(box)
        label = {"label_x": (box[0] + box[2]) / 2, "label_y": (box[1] + box[3]) / 2}
        row |= {name: round(float(at), 1) for name, at in ({"x": x, "y": y} | label).items()}
    return rows


_WAYS = ((1, 0), (-1, 0), (0, -1), (0, 1), (0.8, -0.8), (-0.8, 0.8), (0.8, 0.8), (-0.8, -0.8))


def _box(x: float, y: float, half: tuple[float, float], gap: int, way: tuple[float, float]) -> Box:
    x, y = x + way[0] * (half[0] + gap), y + way[1] * (half[1] + gap)
    return x - half[0], y - half[1], x + half[0], y + half[1]


def _covered(box: Box, taken: list[Box], width: int, height: int) -> float:
    left, top, right, bottom = box
    if left < 0 or top < 0 or right > width or bottom > height:
        return np.inf
    return sum(
        max(0, min(right, r) - max(left, a)) * max(0, min(bottom, b) - max(top, t))
        for a, t, r, b in taken
    )


@dataclass(frozen=True)
class Strips:
    """A strip of dots for each condition, on one axis."""

    ticks: list[float]
    conditions: list[dict[str, Any]]  # condition, n, mean, and dots of (fit, height, label)


def strips(rows: pl.DataFrame, scale: tuple[float, float] | None) -> Strips | None:
    """From `condition`, `fit` and `label`. None if nothing has a fit."""
    rows = rows.drop_nulls("fit")
    if rows.is_empty():
        return None
    conditions = []
    for (condition,), group in rows.group_by("condition", maintain_order=True):
        shown = group.sort("fit").gather_every(-(-group.height // _MOST_DOTS))
        heights = (np.arange(shown.height) * 0.618 + 0.5) % 1  # spread evenly, the same each time
        dots = list(zip(shown["fit"], heights, shown["label"], strict=True))
        mean = group["fit"].mean()
        conditions.append({"condition": condition, "n": group.height, "mean": mean, "dots": dots})
    fits = rows["fit"].to_numpy()
    return Strips(ticks(*(scale or (fits.min(), fits.max()))), conditions)


@dataclass(frozen=True)
class Scatter:
    """People's ratings against fits."""

    fit_ticks: list[float]
    rating_ticks: list[float]
    conditions: list[str]
    dots: list[tuple[int, float, float, str]]  # the condition's place, fit, rating and label
    n: int
    rho: float | None


def scatter(
    rows: pl.DataFrame, scale: tuple[float, float] | None, rating_scale: tuple[float, float]
) -> Scatter | None:
    """From `condition`, `fit`, `rating` and `label`. None if nothing has both numbers."""
    rows = rows.drop_nulls(["fit", "rating"])
    if rows.is_empty():
        return None
    names = rows["condition"].unique(maintain_order=True).to_list()
    shown = rows.group_by("condition", maintain_order=True).head(_MOST_DOTS)
    series = pl.col("condition").cast(pl.Enum(names)).to_physical()
    dots = shown.select(series, "fit", "rating", "label").rows()
    rho = rows.select(pl.corr("fit", "rating", method="spearman").fill_nan(None)).item()
    fits = rows["fit"].to_numpy()
    axes = ticks(*(scale or (fits.min(), fits.max()))), ticks(*rating_scale)
    return Scatter(*axes, names, dots, rows.height, rho if rows.height > 2 else None)


def ticks(low: float, high: float) -> list[float]:
    """Round numbers that span a range in at most about six steps."""
    if high <= low:
        low, high = low - 1, high + 1
    power = 10 ** np.floor(np.log10((high - low) / 6))
    step = next(power * size for size in (1, 2, 5, 10) if (high - low) / (power * size) <= 6)
    steps = np.arange(np.floor(low / step), np.ceil(high / step) + 1)
    return [float(f"{tick:.6g}") + 0 for tick in steps * step]
