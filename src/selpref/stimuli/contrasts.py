"""A verdict on each item, for each two conditions that should differ."""

import numpy as np
import polars as pl

from selpref.stimuli.expectations import Needed, Pair
from selpref.stimuli.rated import sure_difference

SIDES = ("higher", "lower")
ROWS = ("higher_row", "lower_row")


def pair_rows(rows: pl.DataFrame, pairs: list[Pair]) -> pl.DataFrame:
    """`item`, `higher`, `lower` and their `ROWS`, for each item that has either of a pair."""
    rows = rows.with_row_index("row").filter(~pl.col("is_filler"))
    sides = pl.DataFrame(pairs, dict.fromkeys(SIDES, pl.String), orient="row")
    table = rows.select(pl.col("item").unique(maintain_order=True))
    table = table.join(sides, how="cross", maintain_order="left_right")
    for side, place in zip(SIDES, ROWS, strict=True):
        own = rows.select("item", **{side: "condition", place: "row"})
        table = table.join(own, on=["item", side], how="left", maintain_order="left")
    return table.filter(pl.any_horizontal(pl.col(ROWS).is_not_null()))


def by_fits(contrasts: pl.DataFrame, fits: pl.Series, needed: Needed) -> pl.DataFrame:
    """The contrasts, with the rows' fits and a `verdict`."""
    higher, lower = (fits.gather(contrasts[place]) for place in ROWS)
    least = pl.Series(needed(higher.to_numpy(), lower.to_numpy())).fill_nan(None)
    return contrasts.with_columns(
        higher_fit=higher,
        lower_fit=lower,
        difference=higher - lower,
        needed=least,
        verdict=_verdict(higher - lower, least, "unscored"),
    )


def by_ratings(contrasts: pl.DataFrame, rows: pl.DataFrame, least: float) -> pl.DataFrame:
    """The contrasts, with the rows' ratings. Those give the `verdict`; the other is `predicted`."""
    places = [contrasts[place] for place in ROWS]
    higher, lower = (rows["rating"].gather(place) for place in places)
    needed = pl.Series(np.maximum(sure_difference(rows, *places), least))
    return contrasts.rename({"verdict": "predicted"}).with_columns(
        higher_rating=higher,
        lower_rating=lower,
        rating_difference=higher - lower,
        rating_needed=needed.set((higher - lower).is_null(), None),
        verdict=_verdict((higher - lower).round(9), needed, "unrated"),
    )


def _verdict(difference: pl.Series, needed: pl.Series, lacking: str) -> pl.Expr:
    return (
        pl.when(pl.any_horizontal(pl.col(ROWS).is_null()))
        .then(pl.lit("missing"))
        .when(difference.is_null())
        .then(pl.lit(lacking))
        .when(difference < 0)
        .then(pl.lit("reversed"))
        .when((difference == 0) | (difference < needed))
        .then(pl.lit("weak"))
        .otherwise(pl.lit("ok"))
    )
