"""Read CSV and TSV text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import multimode

import polars as pl

from selpref.errors import InputError, option
from selpref.tables.header import SAMPLE, Top, count_expected, find_header, top_rows
from selpref.tables.sheet import Dialect, Sheet, assemble

_DELIMITERS = "\t;,|"  # of two that serve equally well, the first is the less likely in a cell
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_delimited(
    text: str,
    name: str,
    expect: Sequence[str],
    delimiter: str | None,
    header: Sequence[str] | None,
    header_row: int | None,
) -> Sheet:
    """The table in a text. See `read_table`."""
    csv.field_size_limit(2**31 - 1)
    start = (header_row or 1) - 1
    lines = [line[0] for line in islice(_LINE.finditer(text), start + 10 * SAMPLE)]
    marks = _DELIMITERS + " " * bool(re.match(r'("[^"]*" )+"[^"]*"\r?\n', text))  # R's default
    tops = {mark: top_rows(_numbered(lines, mark, start)) for mark in _typed(delimiter) or marks}
    delimiter = max(tops, key=lambda mark: _merit(tops[mark], expect))
    top, skip, choices = tops[delimiter], 0, None
    if not top and header_row is None:
        raise InputError(f"{name} has no table in it")
    if _lacks_first_heading(top) and (delimiter == "\t" or lines[min(top) - 1].startswith('"')):
        top = {**top, min(top): ["", *top[min(top)]]}
    if header is None or header_row:
        line = find_header(top, expect, header_row, f"{name}, line")
        header = header or top[line]
        skip = line + sum(cell.count("\n") for cell in top[line])
        choices = f"read the headings in line {line}" if line > min(top) else None
    body = text[sum(map(len, lines[:skip])) :]
    sheet = assemble(name, header, *_body(body, skip, delimiter, len(header), name))
    newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
    dialect = Dialect(delimiter, _has_decimal_commas(sheet.table, delimiter), newline=newline)
    return replace(sheet, dialect=dialect, choices=choices)


def _typed(typed: str | None) -> str | None:
    """The delimiter that a user means."""
    if typed is None:
        return None
    delimiter = {"tab": "\t", r"\t": "\t", "space": " "}.get(typed.lower(), typed)
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n':
        raise InputError(f"{typed!r} cannot be a delimiter; give one character, such as ; or tab")
    return delimiter


def _numbered(lines: list[str], delimiter: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line, whatever its quotes."""
    reader, line = csv.reader(lines[start:], delimiter=delimiter), 0
    for row in reader:
        yield start + line + 1, row
        line = reader.line_num


def _merit(top: Top, expect: Sequence[str]) -> tuple[int, int]:
    """How well a delimiter serves: the expected names that it finds, then rows of one width.

    `csv.Sniffer` gives up on a title or a ragged row.
    """
    rows = list(top.values())
    widths = [len(row) for row in rows]
    usual = max(multimode(widths), default=1)
    # In one column of sentences, a space follows each comma, and some rows have none.
    prose = 1 in widths and all(cell.startswith(" ") for row in rows for cell in row[1:])
    return count_expected(rows, expect), 0 if usual == 1 or prose else widths.count(usual)


def _lacks_first_heading(top: Top) -> bool:
    """Whether the rows are numbered in a column that the header leaves out, as R writes them."""
    first, *rows = top.values() or [[]]
    numbers = {row[0] for row in rows if len(row) == len(first) + 1 and row[0].isdecimal()}
    return len(numbers) == len(rows) and any(row[-1] for row in rows)


def _rows(text: str, delimiter: str, name: str, skip: int) -> pl.Series:
    """Each row as one string, which is far cheaper than a list, with a NUL between its cells."""
    if '"' in text:
        rows: list[str] = []
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        try:
            rows.extend(map("\0".join, reader))
            return pl.Series(rows)
        except csv.Error as error:
            # In TSV that no spreadsheet wrote, a quote is a character like any other.
            if delimiter != "\t":
                line = skip + 1 + len(rows) + "".join(rows).count("\n")
                raise InputError(
                    f"{name}, line {line}: a cell opens with a quote and does not end with one; "
                    "put the whole cell in quotes and double the quotes inside it"
                ) from error
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace(delimiter, "\0")
    return pl.Series([text]).str.split("\n").explode()


def _body(
    text: str, skip: int, delimiter: str, width: int, name: str
) -> tuple[list[pl.Series], pl.Series]:
    """The columns of a text that follows `skip` lines, and each row's line."""
    rows = _rows(text, delimiter, name, skip)
    heights = rows.str.count_matches("\n", literal=True).cast(pl.Int64) + 1
    numbers = heights.cum_sum() - heights + skip + 1
    *columns, rest = rows.str.splitn("\0", width + 1).struct.unnest()
    for row in rest.str.contains(r"[^\s\x00]").arg_true().head(1):
        cells = rows[row].count("\0") + 1
        raise InputError(
            f"{name}, line {numbers[row]}: the row has {cells} cells, but there are {width} column "
            f"names; put quotes around a cell that contains {delimiter!r}, name every column, or "
            f"give the right {option('delimiter')} or {option('header_row')}"
        )
    return columns, numbers


def _has_decimal_commas(table: pl.DataFrame, delimiter: str) -> bool:
    """What the cells show; else semicolons, which spreadsheets use where commas are decimal."""
    cells = "\n".join(cell for row in table.head(SAMPLE).rows() for cell in row if cell)
    commas, points = (
        len(re.findall(rf"(?m)^ *-?\d+[{mark}](?:\d\d?|\d{{4,}}) *$", cells)) for mark in ",."
    )
    if delimiter == "," or commas or points:
        return delimiter != "," and commas > points
    return delimiter == ";" and not re.search(r"(?m)^ *-?\d+\.\d+ *$", cells)
