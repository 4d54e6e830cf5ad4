"""Open a user's table, be it delimited text or a workbook."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from selpref.errors import InputError
from selpref.tables.delimited import read_delimited
from selpref.tables.sheet import Sheet
from selpref.tables.workbooks import read_workbook

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods, and xls, begin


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
    """Read a CSV, TSV or xlsx table from a path, a binary stream or "-", every cell as text.

    `expect` has column names that mark the header where it stands under a title, and the right
    sheet of a workbook. `header` names the columns of a file that has no header. `header_row`
    is the file's own number, from 1, for the line or row that has the headings.
    """
    if source == "-":
        name, content = name or "standard input", sys.stdin.buffer.read()
    elif isinstance(source, str | os.PathLike):
        name = name or os.fspath(source)
        try:
            content = Path(source).expanduser().read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {name}: {error.strerror}") from error
    else:
        name, content = name or "the table", source.read()
    if content.startswith(_WORKBOOK):
        return read_workbook(content, name, expect, sheet, header, header_row)
    return read_delimited(content, name, expect, encoding, delimiter, header, header_row)
