"""Users' tables: reading them as they were saved, and giving them back with their cells intact."""

from selpref.tables.columns import add_columns, find_column, numbers
from selpref.tables.pandas_tables import like, to_polars
from selpref.tables.reading import read_table
from selpref.tables.sheet import Dialect, Sheet
from selpref.tables.writing import format_of, write_file, write_table

__all__ = [
    "Dialect",
    "Sheet",
    "add_columns",
    "find_column",
    "format_of",
    "like",
    "numbers",
    "read_table",
    "to_polars",
    "write_file",
    "write_table",
]
