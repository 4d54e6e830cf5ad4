"""What a check gives back."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from selpref.errors import InputError, option
from selpref.stimuli.results import _Result

COMPARED = ("ok", "weak", "reversed")  # the verdicts on two conditions that both have a value


@dataclass(frozen=True, eq=False)
class Check(_Result):
    """The report on a draft. docs/checking.md describes the columns.

    Show `summary`, `remarks` and `flagged`. `rows` say which of them `is_filler`, and whether the
    critical word `is_animate`; `conditions` have the share that is.

    With people's ratings, `rows` also have `rating`, `rating_n` and `rating_sd`, and `conditions`
    `rating` and `rating_sd`. `contrasts` also have `higher_rating`, `lower_rating`,
    `rating_difference` and `rating_needed`; their `verdict` is then the raters', and may be
    "unrated", while that of the fits is `predicted`.
    """

    rows: pl.DataFrame  # a row for each item and condition, and for each filler
    contrasts: pl.DataFrame  # a row for each item and pair of conditions that should differ
    suggestions: pl.DataFrame
    remarks: Sequence[str] = ()  # a line each, on confounds and on what was left out; see `option`
    unmatched: pl.DataFrame | None = None  # with ratings: those of no row of the draft
    rating_scale: tuple[float, float] | None = None  # with ratings: the ends of their scale

    @property
    def flagged(self) -> pl.DataFrame:
        """The contrasts that are not "ok". Where nothing was compared, every item is here."""
        return self.contrasts.filter(pl.col("verdict") != "ok")

    @property
    def compared(self) -> int:
        """How many contrasts could be judged."""
        return int(self.contrasts["verdict"].is_in(COMPARED).sum())

    @property
    def summary(self) -> str:
        """The outcome, in a sentence."""
        rated = self.rating_scale is not None
        if not self.compared:
            lack = "two conditions" if self._all("missing") else "a fit in both conditions"
            lack = "ratings of both conditions" if rated and not self._all("missing") else lack
            return f"Nothing was compared: no item has {lack}."
        items, poor = self.contrasts["item"].n_unique(), self.flagged["item"].n_unique()
        source = " in people's ratings" * rated
        return f"{items - poor} of {items} items have a clear contrast{source}."

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the ratings by condition, and against the fits: a .png, .pdf or .svg file."""
        from selpref.stimuli.rating_plot import plot

        if self.rating_scale is None:
            raise InputError(f"a plot shows people's ratings; give them with {option('ratings')}")
        plot(self.rows, self.contrasts, self.rating_scale, path)

    def _all(self, verdict: str) -> bool:
        return bool((self.contrasts["verdict"] == verdict).all())
