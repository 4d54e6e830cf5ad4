"""The columns of an item table that a user names."""

import re
from collections.abc import Sequence
from typing import TypeVar

import polars as pl

from selpref.errors import InputError
from selpref.language.spelling import tidy
from selpref.tables import find_column

T = TypeVar("T")
Columns = str | Sequence[str]
Regions = str | Sequence[Columns]  # a region has one column, or one for each condition


def listed(names: str | Sequence[T] | None) -> list[str | T]:
    """None, one name or several, as a list with each once."""
    every: list[str | T] = [names] if isinstance(names, str) else list(names or ())
    return [name for place, name in enumerate(every) if name not in every[:place]]


def headings(table: pl.DataFrame, names: Columns, option: str | None, mark: str = ",") -> list[str]:
    """The table's own headings for one name or several. "a,b" is two, unless it is a heading."""
    parts = (part for name in listed(names) for part in _parts(table, name, mark))
    return list(dict.fromkeys(find_column(table, part, option=option) for part in parts))


def region_headings(table: pl.DataFrame, regions: Regions) -> list[list[str]]:
    """Each region's headings. "a,b/c,d" is three regions, with two conditions in the second."""
    split = (_parts(table, r, ",") if isinstance(r, str) else [r] for r in listed(regions))
    found = [headings(table, region, "sentence", "/") for parts in split for region in parts]
    if not found or not all(found):
        raise InputError("name the column that holds the sentences")
    return found


def own_heading(table: pl.DataFrame, name: str) -> str | None:
    """The heading that a result was last added under: `selpref_fit` if the user had a `fit`."""
    pattern = re.compile(f"{name}|selpref_{name}(_[0-9]+)?")
    found = filter(pattern.fullmatch, table.columns)
    return max(found, key=lambda heading: (len(heading), heading), default=None)


def _parts(table: pl.DataFrame, name: str, mark: str) -> list[str]:
    whole = mark not in name or find_column(table, name, required=False)
    return [name] if whole else name.split(mark)


def cells(table: pl.DataFrame, heading: str) -> pl.Series:
    """One of a table's columns, made `tidy`."""
    return tidy(table[heading])
