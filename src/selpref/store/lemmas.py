"""Columns of lemmas: finding them in a sorted list, and showing them to people."""

from typing import TypeVar

import polars as pl

Column = TypeVar("Column", pl.Expr, pl.Series)


def places_in(known: pl.Series, lemmas: pl.Series) -> pl.Series:
    """The place of each lemma among the sorted `known` ones, or null."""
    places = known.search_sorted(lemmas)
    found = known.gather(places, null_on_oob=True) == lemmas
    return pl.select(pl.when(found).then(places)).to_series()


def spaced(lemmas: Column) -> Column:
    """Lemmas as people write them: `living_room` → "living room"."""
    return lemmas.str.replace_all("_", " ", literal=True)
