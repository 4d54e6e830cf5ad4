"""Take a pandas table in, and give one back. Needs pandas only if it is given, and no pyarrow."""

import sys
from collections.abc import Mapping
from typing import Any

import polars as pl

from selpref.errors import InputError
from selpref.tables.sheet import unique_names


def to_polars(table: Any) -> pl.DataFrame:
    """A Polars or pandas table, a dict of columns or a list of dicts, as a Polars table."""
    if isinstance(table, pl.DataFrame):
        return table
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    if _is_pandas(table):
        names = unique_names([str(label) for label in table.columns])
        return pl.DataFrame({name: _series(table.iloc[:, i]) for i, name in enumerate(names)})
    if isinstance(table, Mapping | list):
        try:
            return pl.DataFrame(table, strict=False, infer_schema_length=None)
        except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
            raise InputError(f"this is not a table: {error}") from error
    raise InputError(
        f"expected a Polars or pandas table, not a {type(table).__name__}; "
        "read a file with selpref.tables.read_table(path).table"
    )


def like(result: pl.DataFrame, original: Any) -> Any:
    """`result` as pandas if `original` was.

    If it extends the original, the index stays, and so do the types of unchanged columns.
    """
    if not _is_pandas(original):
        return result
    import pandas

    own = to_polars(original)
    kept = result.height == own.height and result.columns[: own.width] == own.columns
    frame = original.copy() if kept else pandas.DataFrame(index=range(result.height))
    for place, column in enumerate(result):
        if not kept or place >= own.width:
            frame[column.name] = _values(column)
        elif not column.equals(own.to_series(place)):
            frame.isetitem(place, _values(column))
    return frame


def _values(column: pl.Series) -> Any:
    plain = column.dtype.is_numeric() or column.dtype in (pl.String, pl.Boolean)
    return column.to_numpy(writable=True) if plain else column.to_list()


def _is_pandas(table: object) -> bool:
    return "pandas" in sys.modules and isinstance(table, sys.modules["pandas"].DataFrame)


def _series(column: Any) -> pl.Series:
    if column.dtype.kind in "biuf" and not hasattr(column.dtype, "na_value"):  # NumPy's own
        return pl.Series(column.to_numpy(), nan_to_null=True)
    values = column.astype(object).where(column.notna(), None).tolist()
    if column.dtype.kind in "biuf":
        return pl.Series(values)
    return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)
