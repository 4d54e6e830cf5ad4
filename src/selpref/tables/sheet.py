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
    kept, titles = [], []
    used = pl.repeat(False, len(lines), eager=True)
    for heading, column in zip(header, columns, strict=True):
        filled = column.str.contains(r"\S").fill_null(False)
        if heading.strip() or filled.any():
            kept.append(column.replace("", None).alias("cell"))
            titles.append(heading)
            used |= filled
    headings = dict(zip(unique_names(titles), titles, strict=True))
    table = pl.DataFrame({key: c.filter(used) for key, c in zip(headings, kept, strict=True)})
    return Sheet(name, table, lines.filter(used), headings)


def assemble_cells(
    name: str,
    header: Sequence[str],
    columns: Sequence[Sequence[object]],
    lines: Sequence[int],
    text: Callable[[object], str | None],
) -> Sheet:
    """`assemble` a file whose cells have types, and keep them beside their `text`."""
    texts = [list(map(text, column)) for column in columns]
    used = [i for i, own in enumerate(texts) if (header[i] + "".join(filter(None, own))).strip()]
    series = [pl.Series(texts[i], dtype=pl.String) for i in used]
    numbers = pl.Series(lines, dtype=pl.Int64)
    sheet = assemble(name, [header[i] for i in used], series, numbers)
    kept = numbers.search_sorted(sheet.lines).to_list()
    cells = ([columns[i][row] for row in kept] for i in used)
    return replace(sheet, cells=dict(zip(sheet.headings, cells, strict=True)))


def typed_cells(column: pl.Series, like: Sheet | None) -> list[object]:
    """A column's cells, with any types that they had in the file."""
    if like is None or column.name not in like.cells or column.dtype != pl.String:
        return column.to_list()
    text, cells = like.table[column.name], like.cells[column.name]
    if column.equals(text):
        return cells
    typed = dict(zip(text, cells, strict=True))
    return [typed.get(cell, cell) for cell in column.to_list()]
