"""Open a user's table, be it delimited text, JSON Lines or a workbook."""

import codecs
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from selpref.errors import InputError, option
from selpref.tables.delimited import read_delimited
from selpref.tables.json_lines import is_json_lines, read_json_lines
from selpref.tables.sheet import Sheet
from selpref.tables.workbooks import read_workbook

WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods, and xls, begin


def read_table(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    name: str | None = None,
    expect: Sequence[str] = (),
    encoding: str = "utf-8",
    delimiter: str | None = None,
    sheet: str | None = None,
    header: Sequence[str] | None = None,
    header_row: int | None = None,
) -> Sheet:
    """Read CSV, TSV, JSON Lines or a workbook from a path, a binary stream or "-", all as text.

    `expect` has column names that mark the header where it stands under a title, and the right
    sheet of a workbook. `header` names the columns of a file that has no header. `header_row`
    is the file's own number, from 1, for the line or row that has the headings.
    """
    if header_row is not None and header_row < 1:
        raise InputError(f"{option('header_row')} is {header_row}, but rows are counted from 1")
    name, content = read_content(source, name)
    if content.startswith(WORKBOOK):
        return read_workbook(content, name, expect, sheet, header, header_row)
    decoded = decode(content, name, encoding)
    text = decoded.lstrip("\ufeff")
    if is_json_lines(text):
        return read_json_lines(text, name)
    read = read_delimited(text, name, expect, delimiter, header, header_row)
    # We write UTF-8, which Excel knows only by its mark.
    bom = len(text) < len(decoded) or codecs.lookup(encoding).name != "utf-8"
    return replace(read, dialect=replace(read.dialect, bom=bom))


def read_content(source: str | os.PathLike[str] | IO[bytes], name: str | None) -> tuple[str, bytes]:
    """The name to call a path, a binary stream or "-" by, and its bytes."""
    if source == "-":
        return name or "standard input", sys.stdin.buffer.read()
    if not isinstance(source, str | os.PathLike):
        return name or "the table", source.read()
    name = name or os.fspath(source)
    try:
        return name, Path(source).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from error


def decode(content: bytes, name: str, encoding: str) -> str:
    """A file's text, or an error that says how to save it."""
    remedy = (
        f"save it as CSV UTF-8 or xlsx, or name its encoding with {option('encoding')} "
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
