"""Parse a corpus's text, and keep the parse so that new rules need no second one."""

import io
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import polars as pl

from selpref.errors import InputError, SelprefError
from selpref.parsing.protocol import Parser
from selpref.parsing.raw import finish, renumbered
from selpref.schemas import TOKENS

Reject = Callable[[InputError], None]


def read_kept(file: Path) -> pl.DataFrame | None:
    """The tokens of a kept parse, or None if it is missing or damaged."""
    with suppress(OSError, pl.exceptions.PolarsError):
        return finish(pl.read_parquet(file.read_bytes()))
    return None


def _keep(raw: pl.DataFrame, file: Path) -> None:
    """Write a parse whole or not at all."""
    content = io.BytesIO()
    raw.write_parquet(content)
    file.parent.mkdir(parents=True, exist_ok=True)
    part = file.with_suffix(f".{uuid.uuid4().hex}.part")
    try:
        part.write_bytes(content.getbuffer())
        part.replace(file)
    finally:
        part.unlink(missing_ok=True)


def parse_files(
    parser: Parser, files: list[pl.DataFrame], reject: Reject, *, packed: bool, keep: Path | None
) -> pl.DataFrame:
    """The tokens of files' passages. `reject` is told of each document that the parser fails on.

    If it fails on none, the parse is written to `keep`.
    """
    parts = _parts(partial(parser.parse_raw, packed=packed), files, reject)
    parsed = [part for part in parts if part is not None]
    raw = renumbered(pl.concat(parsed or [TOKENS.to_frame()], rechunk=True))
    if keep and len(parsed) == len(parts):
        _keep(raw, keep)
    return finish(raw)


def _parts(
    parse: Callable[..., pl.DataFrame], tables: list[pl.DataFrame], reject: Reject
) -> list[pl.DataFrame | None]:
    """Parse batches. If the parser fails, halve them down to the document to blame (None)."""
    try:
        return [parse(*tables)]
    except (SelprefError, MemoryError):
        raise
    except Exception as error:
        names = pl.concat(tables)["document"].unique(maintain_order=True)
        if len(names) == 1:
            reject(InputError(f"{names[0]}: the parser failed ({type(error).__name__}: {error})"))
            return [None]
    if len(tables) > 1:
        halves = tables[: len(tables) // 2], tables[len(tables) // 2 :]
    else:
        early = pl.col("document").is_in(names[: len(names) // 2].implode())
        halves = [tables[0].filter(early)], [tables[0].filter(~early)]
    return [part for half in halves for part in _parts(parse, half, reject)]
