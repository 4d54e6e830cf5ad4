"""Read CSV and TSV files."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import polars as pl

from selpref.errors import InputError
from selpref.tables.sheet import SAMPLE, Dialect, Sheet, assemble, count_expected, find_header

_DELIMITERS = "\t;,|"
_SAMPLE_CHARACTERS = 1 << 20

Body = tuple[list[pl.Series], pl.Series]  # the columns, and each row's line


def read_delimited(
    content: bytes,
    name: str,
    expect: Sequence[str],
    encoding: str,
    delimiter: str | None,
    header: Sequence[str] | None,
    header_row: int | None,
) -> Sheet:
    """The table in a text file. See `read_table`."""
    decoded = _decode(content, name, encoding)
    text = decoded.lstrip("\ufeff")
    if header_row:
        text = "\n" * (header_row - 1) + text.split("\n", header_row - 1)[-1]
    top = text[:_SAMPLE_CHARACTERS]
    candidates = _DELIMITERS if delimiter is None else _read_delimiter(delimiter)
    layouts = {mark: _layout(top, mark, expect, header) for mark in candidates}
    delimiter = max(layouts, key=lambda mark: layouts[mark][0])
    _, names, skip = layouts[delimiter]
    if not names:
        raise InputError(f"{name} has no table in it")
    head = "".join(islice(io.StringIO(top, newline=""), skip))
    body = text[len(head) :]
    columns, lines = _plain_body(body, delimiter, len(names)) or _any_body(
        body, delimiter, len(names), name, skip
    )
    sheet = assemble(name, names, columns, lines + skip)
    dialect = Dialect(
        delimiter,
        _has_decimal_commas(sheet.table, delimiter),
        # We write UTF-8, which Excel knows only by its mark.
        bom=len(text) < len(decoded) or codecs.lookup(encoding).name != "utf-8",
        newline="\r\n" if top.partition("\n")[0].endswith("\r") else "\n",
    )
    choices = f"read the headings in line {skip}" if skip > 1 else None
    return replace(sheet, dialect=dialect, choices=choices)


def _decode(content: bytes, name: str, encoding: str) -> str:
    remedy = (
        "save it as CSV UTF-8 or xlsx, or name its encoding with --encoding "
        "(cp1252 for Excel's plain CSV, utf-16 for its Unicode text)"
    )
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from error
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not {encoding} text; {remedy}") from error
    if "\0" in text:
        raise InputError(f"{name} is not {encoding} text; {remedy}")
    return text


def _read_delimiter(typed: str) -> str:
    delimiter = {"tab": "\t", r"\t": "\t", "space": " "}.get(typed.lower(), typed)
    if len(delimiter.encode()) != 1 or delimiter in '"\r\n':
        raise InputError(f"{typed!r} cannot be a delimiter; give one character, such as ; or tab")
    return delimiter


def _layout(
    top: str, delimiter: str, expect: Sequence[str], header: Sequence[str] | None
) -> tuple[tuple[float, ...], Sequence[str], int]:
    """Under one delimiter: how much it looks like a table, its header, and lines above its body."""
    reader = csv.reader(io.StringIO(top, newline=""), delimiter=delimiter)
    rows, ends = [], []
    with suppress(csv.Error):  # the body's reader reports it, with its line
        for row in islice(filter(None, reader), SAMPLE):
            rows.append(row)
            ends.append(reader.line_num)
    if not any(cell.strip() for row in rows for cell in row):
        return (), [], 0
    place = find_header(rows, expect) if header is None else -1
    names = rows[place] if header is None else header
    body = rows[place + 1 :] or [list(names)]
    even = sum(len(row) == len(names) for row in body) / len(body)
    merit = (count_expected(names, expect), len(names) > 1, even, len(names))
    return merit, names, ends[place] if header is None else 0


def _plain_body(text: str, delimiter: str, width: int) -> Body | None:
    """The fast way, where each row is well quoted and no wider than the header."""
    lines = pl.Series("row", [text.removesuffix("\n")]).str.split("\n").explode()
    rows = lines.to_frame().with_columns(line=pl.int_range(1, pl.len() + 1))
    if '"' in text and (odd := lines.str.count_matches('"', literal=True) % 2).sum():
        starts = odd.cum_sum().shift(fill_value=0) % 2 == 0  # the others go on inside a cell
        rows = rows.group_by(pl.when(starts).then("line").forward_fill(), maintain_order=True).agg(
            pl.col("row").str.join("\n")
        )
    mark = rf"\x{ord(delimiter):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"\r\n{mark}]*)'
    if not text or not rows["row"].str.contains(rf"^{cell}(?:{mark}{cell})*\r?$").all():
        return None
    header = delimiter.join(f'"{place}"' for place in range(width))
    try:
        table = pl.read_csv(f"{header}\n{text}".encode(), separator=delimiter, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    if table.height != rows.height:
        return None
    return table.get_columns(), rows["line"]


def _any_body(text: str, delimiter: str, width: int, name: str, skip: int) -> Body:
    """The general way: bare quotes, rows with extra cells, and all errors."""
    rows, lines = [], []
    for line, row in _records(text, delimiter, name, skip):
        if len(row) > width and "".join(row[width:]).strip():
            raise InputError(
                f"{name}, line {line + skip}: the row has {len(row)} cells, but there are {width} "
                f"column names; put quotes around a cell that contains {delimiter!r}, name every "
                "column, or give the right --delimiter"
            )
        rows.append(row[:width] + [""] * (width - len(row)))
        lines.append(line)
    columns = [pl.Series([row[i] for row in rows], dtype=pl.String) for i in range(width)]
    return columns, pl.Series(lines, dtype=pl.Int64)


def _records(text: str, delimiter: str, name: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line."""
    source = io.StringIO(text, newline="").readlines()
    line = 0
    while line < len(source):
        start = line
        rest = (source[i] for i in range(start, len(source)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True)
        try:
            for row in reader:
                yield line + 1, row
                line = start + reader.line_num
        except csv.Error as error:
            if delimiter != "\t":
                raise InputError(
                    f"{name}, line {line + 1 + skip}: a cell opens with a quote and does not end "
                    f"with one, or is too long ({error}); put the whole cell in quotes and double "
                    "the quotes inside it"
                ) from error
            # In TSV that no spreadsheet wrote, a quote is a character like any other.
            yield line + 1, source[line].rstrip("\r\n").split(delimiter)
            line += 1


def _has_decimal_commas(table: pl.DataFrame, delimiter: str) -> bool:
    """What the cells show; else semicolons, which spreadsheets use where commas are decimal."""
    cells = "\n".join(cell for row in table.head(SAMPLE).rows() for cell in row if cell)
    commas, points = (
        len(re.findall(rf"(?m)^ *-?\d+[{mark}](?:\d\d?|\d{{4,}}) *$", cells)) for mark in ",."
    )
    if delimiter == "," or commas or points:
        return delimiter != "," and commas > points
    return delimiter == ";" and not re.search(r"(?m)^ *-?\d+\.\d+ *$", cells)
