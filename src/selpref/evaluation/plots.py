"""Draw predictions against ratings."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from selpref.evaluation import statistics as stats
from selpref.evaluation.measures import Predictor
from selpref.evaluation.predictions import Predictions
from selpref.tables.figures import drawn


def plot(predicted: Sequence[Predictions], path: str | os.PathLike[str]) -> None:
    """Write a figure with a row of panels for each data set, and a panel for each scorer."""
    width = max(len(predictions.predictors) for predictions in predicted)
    with drawn(path, 3.3 * width, 3 * len(predicted)) as figure:
        for row, predictions in enumerate(predicted):
            items, predictors = predictions.items()
            for column, predictor in enumerate(predictors):
                axes = figure.add_subplot(len(predicted), width, row * width + column + 1)
                _panel(axes, Path(predictions.ratings.sheet.name).name, items, predictor)


def _panel(axes: Any, name: str, items: pl.DataFrame, predictor: Predictor) -> None:
    gold = "typical" if items["rating"].is_null().all() else "rating"
    x, y = items[gold].to_numpy(), predictor.fits.to_numpy()
    shown = ~np.isnan(x + y)
    x, y = x[shown], y[shown]
    title = f"{name}\nn = {len(x):,}"
    if np.isin(x, (0, 1)).all():
        title += f", AUC = {stats.value(stats.auc(y, x), len(x)):.3f}" if len(set(x)) > 1 else ""
        x = x + np.random.default_rng(0).uniform(-0.2, 0.2, len(x))
        axes.set_xticks([0, 1])
    elif len(x) > 2:
        title += f", ρ = {stats.value(stats.spearman(y, x), len(x)):.3f}"
    if predictor.on_scale and len(x):
        axes.axline((x.mean(), x.mean()), slope=1, color="0.6", linewidth=0.8)
    axes.scatter(x, y, s=10, alpha=0.45, linewidths=0, rasterized=len(x) > 5000)
    axes.set(xlabel=gold, ylabel=predictor.name, title=title)
    axes.spines[["top", "right"]].set_visible(False)
