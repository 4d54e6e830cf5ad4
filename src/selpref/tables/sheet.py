"""A table as it was read from a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import polars as pl

from selpref.errors import InputError, RowError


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
    cells: Mapping[str, list[object]] = field(default_factory=dict)  # with any types of the file's
    unit: str = "line"  # what `lines` counts: a workbook or a table from memory has rows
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


def assemble_cells(
    name: str,
    header: Sequence[str],
    columns: Sequence[Sequence[object]],
    lines: Sequence[int],
    text: Callable[[object], str | None],
) -> Sheet:
    """`assemble` a file whose cells have types, and keep them beside their `text`."""
    texts = [pl.Series(list(map(text, column)), dtype=pl.String) for column in columns]
    sheet = assemble(name, header, texts, numbers := pl.Series(lines, dtype=pl.Int64))
    kept = numbers.search_sorted(sheet.lines).to_list()
    typed = dict(zip(unique_names(header), columns, strict=True))
    return replace(sheet, cells={c: [typed[c][row] for row in kept] for c in sheet.headings})


def typed_cells(column: pl.Series, like: Sheet | None) -> list[object]:
    """A column's cells, with any types that they had in the file."""
    if like is None or column.name not in like.cells or column.dtype != pl.String:
        return column.to_list()
    text, cells = like.table[column.name], like.cells[column.name]
    if column.equals(text):
        return cells
    typed = dict(zip(text, cells, strict=True))
    return [typed.get(cell, cell) for cell in column.to_list()]
