"""Read a request: its fields, its files, and the table and the marks that its address names."""

import hashlib
import re
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import TypeVar
from urllib.parse import urlencode

from flask import abort, redirect, request
from werkzeug.wrappers import Response

from selpref.errors import InputError, option
from selpref.explorer.display import here
from selpref.explorer.state import MOST_FILES, Upload, state
from selpref.stimuli.lists import MAX_RUN
from selpref.tables import Sheet, read_table
from selpref.tables.header import header_names

FIX = re.compile(r"(?s)fix\.([0-9]{1,9})\.(.+)")  # the field of a corrected word: fix.0.patient
_OF_A_SHEET = ("marked", "use", "role", "expect", "critical", "afresh")
_LONGEST = 100_000  # characters of an address; the server reads no more than 262,144

Number = TypeVar("Number", int, float)


def field(name: str) -> str:
    return request.args.get(name, "").strip()


def entries(name: str) -> list[str]:
    """The parts of a field, between commas or on lines of their own."""
    return [entry for part in re.split(r"[,;\t\n\r]", field(name)) if (entry := part.strip())]


def lines(name: str) -> list[str]:
    return [line for part in field(name).splitlines() if (line := part.strip())]


def number(name: str, kind: Callable[[str], Number]) -> Number | None:
    try:
        return kind(field(name)) if field(name) else None
    except ValueError:
        whole = " with no decimals" * (kind is int)
        raise InputError(f"{option(name)} is {field(name)!r}; give a number{whole}") from None


def longest_run() -> int:
    return MAX_RUN if (given := number("max_run", int)) is None else given


def keep_files(name: str) -> str | None:
    """Keep the files that were chosen in a field. The result is their token, if there were any."""
    files = request.files.getlist(name)
    if len(files) > MOST_FILES:
        abort(413)
    sent = [Upload(file.filename[-200:], file.read()) for file in files if file.filename]
    return state().uploads.put(sent) if sent else None


def forward(path: str, *files: str) -> Response:
    """Send a posted form on to an address that has its fields, and a token for any new `files`."""
    tokens = {name: token for name in files if (token := keep_files(f"{name}_file"))}
    kept = [pair for pair in request.form.items(multi=True) if pair[0] not in tokens]
    # An empty mark holds its column's place, and an empty correction removes a word.
    kept = [(name, value) for name, value in kept if value or name == "use" or FIX.match(name)]
    query = urlencode([*kept, *tokens.items()])
    if len(query) > _LONGEST:
        raise InputError("the form has too much text for an address; send long lists as files")
    return redirect(f"{path}?{query}" if query else path, 303)


def read_sheet(upload: Upload, expect: Sequence[str]) -> Sheet:
    """A table, as “How the file is read” says."""
    return read_table(
        BytesIO(upload.content),
        name=upload.name,
        expect=expect,
        encoding=field("encoding") or "utf-8",
        delimiter=request.args.get("delimiter") or None,
        sheet=request.args.get("sheet") or None,
        header=header_names(field("header") or None),
        header_row=number("header_row", int),
    )


def fingerprint(sheet: Sheet) -> str:
    """What a form sends as `marked`, to say which sheet and headings it was filled in for."""
    return hashlib.sha256(ascii([field("sheet"), sheet.table.columns]).encode()).hexdigest()[:8]


def is_marked(sheet: Sheet) -> bool:
    """Whether the address's marks and corrections are meant for this sheet, and not another."""
    return field("marked") in ("", fingerprint(sheet))


def unmarked() -> Response:
    """Go on to this view without what was said of another sheet's columns and rows."""
    stale = [name for name in request.args if name in _OF_A_SHEET or FIX.match(name)]
    return redirect(here(None, **dict.fromkeys(stale)), 303)


def marks(sheet: Sheet, width: int) -> list[str] | None:
    """What the user says that each of some columns holds."""
    chosen = request.args.getlist("use")
    return chosen if len(chosen) == width and is_marked(sheet) else None


def marked_as(use: str, headings: Sequence[str], uses: Sequence[str]) -> list[str]:
    return [heading for heading, own in zip(headings, uses, strict=True) if use in own.split()]
