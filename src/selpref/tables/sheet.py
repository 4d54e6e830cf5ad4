"""A table as it was read from a file, and how its header and body are told from the rest."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import polars as pl

from selpref.errors import InputError, RowError
from selpref.tables.columns import fold

SAMPLE = 100  # the header is among this many rows
_TITLE_ROWS = 3  # above a single column, where a title looks like any other row


@dataclass(frozen=True)
class Dialect:
    """How a text table was saved."""

    delimiter: str = ","
    decimal_comma: bool = False
    bom: bool = False
    newline: str = "\n"


@dataclass(frozen=True, eq=False)
class Sheet:
    """A user's table, with all that it takes to point into the file and to write it back."""

    name: str
    table: pl.DataFrame  # all String; an empty cell is null
    lines: pl.Series  # each row's line in the file, from 1
    headings: Mapping[str, str]  # by column name; a repeated heading is padded in its name
    dialect: Dialect = Dialect()
    cells: Mapping[str, list[object]] = field(default_factory=dict)  # a workbook's, with types
    unit: str = "line"  # what `lines` counts: a table from memory has rows
    choices: str | None = None  # which sheet and header row were read, if there was a choice

    @contextmanager
    def located(self) -> Iterator[None]:
        """Add the file's name, and a row's line, to errors about this table."""
        try:
            yield
        except RowError as error:
            line = self.lines[error.row]
            raise InputError(f"{self.name}, {self.unit} {line}: {error.reason}") from error
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from error


def count_expected(row: Sequence[str], expect: Sequence[str]) -> int:
    """How many of the expected column names a row holds."""
    return len({fold(cell) for cell in row} & {fold(name) for name in expect})


def find_header(rows: Sequence[Sequence[str]], expect: Sequence[str]) -> int:
    """The header's place among a file's first rows, of which some must be filled.

    It is the row that names most of the expected columns, or else the first that is more than
    half as full as the usual row. What stands above it is a title.
    """
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    named = [count_expected(row, expect) for row in rows]
    best = named.index(max(named))
    # One name alone may be a noun in the body, as in "pass,patient,sentence".
    widest_above = max(filled[:best], default=0)
    alone = widest_above == filled[best] == 1 and best <= _TITLE_ROWS
    if named[best] > 1 or (named[best] and (widest_above < filled[best] or alone)):
        return best
    usual = max(Counter(filter(None, filled)).items(), key=lambda pair: pair[::-1])[0]
    return next(place for place, count in enumerate(filled) if count > usual / 2)


def unique_names(headings: Sequence[str]) -> list[str]:
    """Headings made distinct by padding, so that `find_column` still sees a repeated one."""
    names: dict[str, None] = {}
    for name in headings:
        while name in names:
            name += " "
        names[name] = None
    return list(names)


def assemble(
    name: str, header: Sequence[str], columns: Sequence[pl.Series], lines: pl.Series
) -> Sheet:
    """Name a body's columns, and leave out empty rows and columns with no heading and no cell."""
    kept, headings = {}, {}
    used = pl.repeat(False, len(lines), eager=True)
    for unique, heading, column in zip(unique_names(header), header, columns, strict=True):
        filled = column.str.contains(r"\S").fill_null(False)
        if heading.strip() or filled.any():
            kept[unique], headings[unique] = column.replace("", None).alias("cell"), heading
            used |= filled
    table = pl.DataFrame({unique: column.filter(used) for unique, column in kept.items()})
    return Sheet(name, table, lines.filter(used), headings)
