"""Draw people's ratings of a draft."""

import os
from typing import Any

import polars as pl

from selpref.stimuli.report import COMPARED
from selpref.tables.figures import drawn

_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#000000")
_MARKERS = "os^Dv"
_FLAGGED = "#D55E00"
_MOST_NAMED = 15  # flagged items; more names would hide each other


def plot(
    rows: pl.DataFrame,
    contrasts: pl.DataFrame,
    scale: tuple[float, float],
    path: str | os.PathLike[str],
) -> None:
    """Write a figure of two panels: each item's ratings by condition, and ratings against fits."""
    rows = rows.drop_nulls("rating").with_columns(
        condition=pl.when("is_filler").then(pl.lit("fillers")).otherwise("condition")
    )
    groups = rows.sort("is_filler", maintain_order=True).partition_by("condition")
    margin = (scale[1] - scale[0]) / 25
    with drawn(path, 4.6 + max(3.0, 0.9 * min(len(groups), 16)), 3.6) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        for place, group in enumerate(groups):
            style = {
                "color": "0.6" if group["is_filler"][0] else _COLOURS[place % len(_COLOURS)],
                "marker": _MARKERS[place % len(_MARKERS)],
                **{"s": 14, "alpha": 0.7, "linewidths": 0, "zorder": 3},
            }
            left.scatter([place] * group.height, group["rating"], **style)
            left.hlines(group["rating"].mean(), place - 0.2, place + 0.2, color="0.1", zorder=4)
            right.scatter(group["fit"], group["rating"], **style)
        names = [group["condition"][0] for group in groups]
        _join_items(left, contrasts, {name: place for place, name in enumerate(names)})
        slant = {"rotation": 25, "ha": "right"} if len(names) > 3 else {}
        left.set_xticks(range(len(names)), [name[:30] for name in names], **slant)
        left.set(ylabel="people's rating", xlim=(-0.5, len(names) - 0.5))
        left.set_ylim(scale[0] - margin, scale[1] + margin)
        both = rows.drop_nulls("fit")
        rho = both.select(pl.corr("fit", "rating", method="spearman").fill_nan(None)).item()
        title = f"n = {both.height:,}" + (
            "" if rho is None or len(both) < 3 else f", ρ = {rho:.2f}"
        )
        right.set(xlabel="predicted fit", title=title)
        labels = [name[:30] for name in names]
        figure.legend(right.collections, labels, loc="outside right upper", frameon=False)
        for axes in (left, right):
            axes.spines[["top", "right"]].set_visible(False)


def _join_items(axes: Any, contrasts: pl.DataFrame, places: dict[str, int]) -> None:
    """A line for each contrast. Those that are not clear stand out, and are named."""
    judged = contrasts.filter(pl.col("verdict").is_in(COMPARED))
    flagged = judged.filter(pl.col("verdict") != "ok").height
    for each in judged.iter_rows(named=True):
        x = [places[each["higher"]], places[each["lower"]]]
        y = [each["higher_rating"], each["lower_rating"]]
        clear = each["verdict"] == "ok"
        axes.plot(x, y, color="0.8" if clear else _FLAGGED, linewidth=0.8, zorder=1 if clear else 2)
        if not clear and flagged <= _MOST_NAMED:
            end = max(zip(x, y, strict=True))
            beside = {"xytext": (5, 0), "textcoords": "offset points", "va": "center"}
            axes.annotate(each["item"][:12], end, color=_FLAGGED, fontsize=7, **beside)
    axes.set_title(f"{judged.height - flagged} of {judged.height} contrasts are clear")
