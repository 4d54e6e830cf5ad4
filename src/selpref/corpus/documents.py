"""Read plain text, JSON Lines and Parquet as documents."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import polars as pl

from selpref.corpus.files import FORMATS
from selpref.errors import InputError, option

PIECE = 1 << 16  # a longer line is read in pieces of this many characters
MAX_RECORD = 1 << 28  # of a JSON line, a web page or a CoNLL-U sentence
_UNDECODED = re.compile("[\udc80-\udcff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Reading:
    """How to read a corpus's files."""

    encoding: str | None = None  # None is UTF-8, or what a page or an XML file declares
    text_field: str = "text"
    input_format: str | None = None

    def __post_init__(self) -> None:
        if self.input_format not in (None, *FORMATS):
            raise InputError(
                f"there is no input format {self.input_format!r}; use one of {', '.join(FORMATS)}"
            )
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f"there is no encoding {self.encoding!r}; use a name such as cp1252 or utf-16"
            ) from None


class Document(NamedTuple):
    """A text with a name. If it is bad, reading its lines raises an InputError."""

    name: str
    lines: Iterable[str]


def lines_of(text: str) -> Iterator[str]:
    """The lines of a string, as `passages` takes them. Half of an emoji becomes a space."""
    whole = text if text.isascii() else _SURROGATE.sub(" ", text)
    return iter(partial(io.StringIO(whole, newline="").readline, PIECE), "")


def decoded(stream: IO[bytes], encoding: str | None) -> IO[str]:
    """A stream as text. Bytes that do not decode are kept, for `bad_byte` to find with a line."""
    name = codecs.lookup(encoding or "utf-8").name
    return io.TextIOWrapper(stream, "utf-8-sig" if name == "utf-8" else name, "surrogateescape")


def bad_byte(text: str, encoding: str | None) -> str | None:
    """What shows that some `decoded` text was not in its encoding, if anything does."""
    found = "\0" if "\0" in text else not text.isascii() and _UNDECODED.search(text)
    if not found:
        return None
    example = option("encoding", "utf-16" if found == "\0" else "cp1252")
    return (
        f"the byte 0x{ord(found[0]) & 0xFF:02X} is not {encoding or 'UTF-8'} text; name the "
        f"file's encoding, as in {example}"
    )


def text_lines(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """The lines of a text file, long ones in pieces."""
    line = 1
    for piece in iter(partial(decoded(stream, encoding).readline, PIECE), ""):
        if reason := bad_byte(piece, encoding):
            raise InputError(f"{name}, line {line}: {reason}")
        yield piece
        line += piece[-1] == "\n"


def read_text(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Document]:
    """A plain-text file is one document."""
    yield Document(name, text_lines(stream, name, reading.encoding))


def read_jsonl(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Document]:
    """Each line is a document: an object with a text field."""
    lines = iter(partial(decoded(stream, reading.encoding).readline, MAX_RECORD), "")
    for number, line in enumerate(lines, 1):
        if len(line) == MAX_RECORD:
            raise too_long(f"{name}, line {number}", "a record")
        if not line.isspace():
            yield Document(f"{name}:{number}", _record_lines(line, name, number, reading))


def too_long(place: str, what: str) -> InputError:
    """The error for what has to be held in memory whole, and is too long for that."""
    return InputError(
        f"{place}: {what} is longer than the limit of {MAX_RECORD >> 20} MB; split it"
    )


def _record_lines(line: str, name: str, number: int, reading: Reading) -> Iterator[str]:
    place, field = f"{name}, line {number}", reading.text_field
    if reason := bad_byte(line, reading.encoding):
        raise InputError(f"{place}: {reason}")
    try:
        record = json.loads(line.removeprefix("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "it is nested too deeply, or has an endless number")
        raise InputError(
            f"{place}: this is not JSON ({reason}); JSON Lines has one whole object on each line"
        ) from None
    if not isinstance(record, dict):
        raise InputError(f"{place}: this is no JSON object; JSON Lines has one on each line")
    if field not in record:
        raise _no_field(place, field, record)
    yield from _field_lines(record[field], place, field)


def read_parquet(path: str, name: str, reading: Reading) -> Iterator[Document]:
    """Each row is a document."""
    field, row = reading.text_field, 0
    if not Path(path).is_file():
        raise InputError(f"Parquet cannot be read from a pipe, as {name} is; name the file")
    try:
        table = pl.scan_parquet(Path(path).absolute(), glob=False)
        columns = table.collect_schema().names()
        if field not in columns:
            raise _no_field(name, field, columns)
        for rows in table.select(pl.nth(columns.index(field))).collect_batches(chunk_size=1024):
            for value in rows.to_series().to_list():
                row += 1
                yield Document(f"{name}:{row}", _field_lines(value, f"{name}, row {row}", field))
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{name} cannot be read as Parquet ({error}); copy it again") from None


def _no_field(place: str, field: str, fields: Iterable[str]) -> InputError:
    return InputError(
        f"{place}: there is no field {field!r}, only {', '.join(list(fields)[:20]) or 'none'}; "
        f"name the one with the text by {option('text_field')}"
    )


def _field_lines(value: Any, place: str, field: str) -> Iterator[str]:
    """The lines of a text, or of a list of paragraphs. A null is an empty document."""
    parts = value if isinstance(value, list) else [value]
    if not all(part is None or isinstance(part, str) for part in parts):
        raise InputError(
            f"{place}: the field {field!r} holds {value!r:.40}, which is no text; "
            f"name the one with the text by {option('text_field')}"
        )
    yield from lines_of("\n\n".join(filter(None, parts)))
