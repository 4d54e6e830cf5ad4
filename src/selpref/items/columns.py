"""The columns of an item table that a user names."""

from collections.abc import Sequence

import polars as pl

from selpref.language.spelling import tidy
from selpref.tables import find_column

Columns = str | Sequence[str]


def headings(table: pl.DataFrame, names: Columns, option: str | None) -> list[str]:
    """The table's own headings for one name or several. "a,b" is two, unless it is a heading."""
    found = []
    for name in [names] if isinstance(names, str) else names:
        whole = "," not in name or find_column(table, name, required=False)
        parts = [name] if whole else name.split(",")
        found += [find_column(table, part, option=option) for part in parts]
    return list(dict.fromkeys(found))


def cells(table: pl.DataFrame, heading: str) -> pl.Series:
    """One of a table's columns, made `tidy`."""
    return tidy(table[heading])
