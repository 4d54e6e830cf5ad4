"""The one form that every tool's results are brought into: a row for each answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from selpref.errors import InputError, RowError
from selpref.tables import Sheet
from selpref.tables.columns import fold

PLAIN = "table"  # the `tool` of a file that is no tool's own
ROWS = pl.Schema(
    {
        "rater": pl.String,
        "field": pl.String,  # the scale or question that was answered
        "answer": pl.String,
        "place": pl.Boolean,  # whether the answer is a choice's place, counted from 0
        "label": pl.String,  # the tool's own name for the trial
        "aside": pl.String,  # why the answer is no rating of an item, if the tool shows that
    }
)


@dataclass(frozen=True, eq=False)
class Answers:
    """The answers in a file, or in several."""

    tool: str
    sheet: Sheet  # each answer's trial: its sentence, item, condition and other data
    rows: pl.DataFrame  # of `ROWS`

    @staticmethod
    def of(tool: str, sheet: Sheet, **columns: Any) -> "Answers":
        """Answers with those columns of `ROWS` that a tool has."""
        size = sheet.table.height
        rows = {name: columns.get(name, [None] * size) for name in ROWS}
        return Answers(tool, sheet, pl.DataFrame(rows).cast(ROWS))

    def where(self, kept: pl.Series) -> "Answers":
        return Answers(self.tool, rows_of(self.sheet, kept.arg_true()), self.rows.filter(kept))


@dataclass(frozen=True, eq=False)
class Pooled(Sheet):
    """Several files as one table."""

    files: pl.Series = field(default_factory=pl.Series)  # each row's "name, line"

    @contextmanager
    def located(self) -> Iterator[None]:
        try:
            yield
        except RowError as error:
            place = f"{self.files[error.row]} {self.lines[error.row]}"
            raise InputError(f"{place}: {error.reason}") from error
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from error


def rows_of(sheet: Sheet, rows: pl.Series | Sequence[int]) -> Sheet:
    """Some rows of a table, which still know their lines."""
    at = pl.Series(rows, dtype=pl.Int64)
    if isinstance(sheet, Pooled):
        sheet = replace(sheet, files=sheet.files.gather(at))
    return replace(sheet, table=sheet.table[at], lines=sheet.lines.gather(at), cells={})


def with_columns(sheet: Sheet, columns: Mapping[str, pl.Series]) -> Sheet:
    """The same lines of a file, with other columns."""
    return replace(sheet, table=pl.DataFrame(dict(columns)), cells={})


def pool(files: Sequence[Answers]) -> Answers:
    """Several files' answers as one. Headings that differ only in their spelling are one column."""
    if len(files) == 1:
        return files[0]
    names: dict[str, str] = {}
    sheets = [file.sheet for file in files]
    tables = [
        pl.DataFrame({names.setdefault(fold(c.name), c.name): c for c in sheet.table})
        for sheet in sheets
    ]
    sheet = Pooled(
        f"{sheets[0].name} and {len(sheets) - 1:,} more",
        pl.concat(tables, how="diagonal_relaxed"),
        pl.concat(sheet.lines.cast(pl.Int64).alias("line") for sheet in sheets),
        {},
        sheets[0].dialect,
        files=pl.concat(pl.repeat(f"{s.name}, {s.unit}", len(s.lines), eager=True) for s in sheets),
    )
    tools = " and ".join(dict.fromkeys(file.tool for file in files))
    return Answers(tools, sheet, pl.concat(file.rows for file in files))
