"""The columns of an item table that a user names."""

from collections.abc import Sequence

import polars as pl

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
    """A column as trimmed text, under a name that is no selector. R's `NA` is an empty cell."""
    text = table[heading].alias("cell").cast(pl.String).str.strip_chars()
    return text.replace(["", "NA", "#N/A"], None)
