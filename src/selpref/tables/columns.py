"""Find, read and add the columns of a user's table.

A heading may look like a Polars selector (`*`, `^a$`), so columns are handled as Series, and
renamed before any work on them: a Series's own methods select it by name too.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, overload

import polars as pl

from selpref import errors
from selpref.errors import InputError, RowError

_MISSING = ["", "na", "n/a", "#n/a", "nan", "null"]
_OPTIONS = {"verb": "verb", "role": "role_column", "noun": "noun", "rating": "rating"}


class MissingColumnError(InputError):
    """A table lacks a column that is needed."""


def fold(heading: str) -> str:
    """A heading without its case, spacing, dots and hyphens: " Given.Agent" → "given_agent"."""
    plain = unicodedata.normalize("NFC", heading).casefold().strip().rstrip(".")
    return re.sub(r"[\s._-]+", "_", plain)


@overload
def find_column(
    table: pl.DataFrame,
    name: str,
    *,
    aliases: Sequence[str] = (),
    required: Literal[True] = True,
    option: str | None = None,
) -> str: ...
@overload
def find_column(
    table: pl.DataFrame,
    name: str,
    *,
    aliases: Sequence[str] = (),
    required: bool,
    option: str | None = None,
) -> str | None: ...
def find_column(
    table: pl.DataFrame,
    name: str,
    *,
    aliases: Sequence[str] = (),
    required: bool = True,
    option: str | None = None,
) -> str | None:
    """The table's own name for a column, however `fold` may spell it; failing that, for an alias.

    `option` is the Python keyword that names the column; `verb` and the like are known.
    """
    for wanted in (name, *aliases):
        found = [column for column in table.columns if fold(column) == fold(wanted)]
        found = [column for column in found if column.strip() == wanted.strip()] or found
        if any(not table[column].equals(table[found[0]]) for column in found[1:]):
            raise InputError(f"{len(found)} columns are named {wanted!r}; rename all but one")
        if found:
            return found[0]
    if not required:
        return None
    option = option or _OPTIONS.get(name)
    remedy = f"Name the right one with {errors.option(option)}" if option else "Name one of these"
    if option == "role_column":
        remedy += f", give every row one role with {errors.option('role')},"
    raise MissingColumnError(
        f"there is no column {name!r}; the columns are {column_list(table)}. {remedy} "
        f"or, if these are not the headings, give their row with {errors.option('header_row')} "
        f"or their names with {errors.option('header')}"
    )


def column_list(table: pl.DataFrame) -> str:
    """A table's first headings, quoted, for a message."""
    return ", ".join(repr(column.strip()[:40]) for column in table.columns[:30])


def numbers(series: pl.Series, *, decimal_comma: bool = False) -> pl.Series:
    """A column as Float64. Empty cells and `NA` are null; any other non-number is a RowError.

    The column as a whole shows whether its decimal mark is a point or a comma. Where it does not
    ("1,250"), the file must: pass the `decimal_comma` of its dialect.
    """
    if series.dtype.is_numeric() or series.dtype == pl.Boolean:
        values = series.alias("").cast(pl.Float64).fill_nan(None)
    else:
        values = _parse(series, decimal_comma)
    if (infinite := values.is_infinite()).any():
        raise _refuse(series, infinite, "is not a finite number")
    return values.alias(series.name)


def _parse(series: pl.Series, decimal_comma: bool) -> pl.Series:
    text = series.alias("").cast(pl.String).str.strip_chars().str.to_lowercase()
    text = text.str.replace("−", "-").replace(_MISSING, None).replace({"true": "1", "false": "0"})
    point, comma = _read_as(text, ".", ","), _read_as(text, ",", ".")
    no_point, no_comma = (values.is_null() & text.is_not_null() for values in (point, comma))
    if (no_point & no_comma).any():
        raise _refuse(series, no_point & no_comma, "is not a number; correct it or leave it empty")
    if no_point.any() and no_comma.any():
        odd = no_point if no_point.sum() <= no_comma.sum() else no_comma
        raise _refuse(series, odd, "has another decimal mark than other rows; use one throughout")
    if no_point.any() or no_comma.any():
        return comma if no_point.any() else point
    foreign = text.str.contains("." if decimal_comma else ",", literal=True)
    if foreign.any():
        raise _refuse(
            series,
            foreign,
            "may have a decimal mark or a thousands mark; save the column with decimal points "
            "and no thousands marks, or as xlsx",
        )
    return comma if decimal_comma else point


def _read_as(text: pl.Series, decimal: str, thousands: str) -> pl.Series:
    """The cells that are numbers under one convention; null for the rest."""
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}([{thousands}\s][0-9]{{3}})+"
    valid = text.str.contains(rf"^[+-]?({whole})([{decimal}][0-9]*)?(e[+-]?[0-9]+)?$")
    plain = text.str.replace_all(rf"[{thousands}\s]", "").str.replace(decimal, ".", literal=True)
    return plain.cast(pl.Float64, strict=False).set(~valid.fill_null(False), None)


def _refuse(series: pl.Series, wrong: pl.Series, reason: str) -> RowError:
    row = wrong.arg_true()[0]
    return RowError(row, f"{series[row]!r} in the column {series.name.strip()!r} {reason}")


def add_columns(table: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """The user's columns, then ours. Theirs keep their names.

    If they have a `fit`, ours is `selpref_fit`; if they have that too, `selpref_fit_2`.
    """
    columns = table.to_dict()
    for column in new:
        name, attempt = column.name, 0
        while name in columns or (attempt and name in new.columns):
            attempt += 1
            name = f"selpref_{column.name}" + (f"_{attempt}" if attempt > 1 else "")
        columns[name] = column
    return pl.DataFrame(columns)
