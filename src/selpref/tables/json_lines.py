"""Read and write JSON Lines: an object a row."""

import json
import re

import polars as pl

from selpref.errors import InputError
from selpref.tables.sheet import Sheet, assemble_cells, typed_cells

_ENCODE = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode
_DECODE = json.JSONDecoder(parse_constant=lambda _: None).decode  # NaN is an empty cell


def is_json_lines(text: str) -> bool:
    """Whether a text opens as a JSON object does."""
    return bool(re.match(r'\s*\{\s*"', text))


def read_json_lines(text: str, name: str) -> Sheet:
    """A table with a column for each key that any line has."""
    records = {}
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                records[number] = {**_DECODE(line)}
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{name}, line {number}: this is no JSON object; JSON Lines has one whole object "
                "on each line"
            ) from error
    keys = list({key: None for record in records.values() for key in record})
    columns = [[record.get(key) for record in records.values()] for key in keys]
    return assemble_cells(name, keys, columns, list(records), _text)


def _text(cell: object) -> str | None:
    return cell if cell is None or isinstance(cell, str) else _ENCODE(cell)


def json_lines_bytes(table: pl.DataFrame, like: Sheet | None) -> bytes:
    """A table as JSON Lines. Cells that were read with types have them again."""
    if like is None or not like.cells:
        return table.write_ndjson().encode()
    columns = (typed_cells(c.fill_nan(None) if c.dtype.is_float() else c, like) for c in table)
    rows = (dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True))
    return "".join(_ENCODE(row) + "\n" for row in rows).encode()
