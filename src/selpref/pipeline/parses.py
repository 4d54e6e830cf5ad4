"""Parse a shard's text, and keep the parse so that new rules need no second one."""

import io
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import polars as pl

from selpref.errors import InputError, SelprefError
from selpref.parsing.parser import RAW, Parser, renumbered
from selpref.pipeline.shards import Shard, digest

Reject = Callable[[InputError], None]


def kept_file(folder: Path, identity: str, shard: Shard) -> Path:
    """Where the parse of a shard by one parser is kept."""
    return folder / digest(identity)[:16] / f"{shard.key}.parquet"


def read_kept(file: Path) -> pl.DataFrame | None:
    """A kept parse, or None if it is missing or damaged."""
    with suppress(OSError, pl.exceptions.PolarsError):
        return pl.read_parquet(file.read_bytes())
    return None


def keep(raw: pl.DataFrame, file: Path) -> None:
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


def parse_shard(shard: Shard, parser: Parser, reject: Reject) -> pl.DataFrame:
    """The parse of a shard, in the parser's own labels. No file's depends on another file."""

    def parse(tables: list[pl.DataFrame]) -> pl.DataFrame:
        return parser.parse_files(tables) if shard.packed else parser.parse_raw(*tables)

    parts = _parts([text.table() for text in shard.texts], parse, reject)
    return renumbered(pl.concat([RAW.to_frame(), *parts], rechunk=True))


def _parts(
    tables: list[pl.DataFrame], parse: Callable[[list[pl.DataFrame]], pl.DataFrame], reject: Reject
) -> list[pl.DataFrame]:
    """Parse batches. If the parser fails, halve them until the document to blame is left."""
    try:
        return [parse(tables)]
    except (SelprefError, MemoryError):
        raise
    except Exception as error:
        names = pl.concat(tables)["document"].unique(maintain_order=True)
        if len(names) == 1:
            reject(InputError(f"{names[0]}: the parser failed ({type(error).__name__}: {error})"))
            return []
    if len(tables) > 1:
        halves = tables[: len(tables) // 2], tables[len(tables) // 2 :]
    else:
        early = pl.col("document").is_in(names[: len(names) // 2].implode())
        halves = [tables[0].filter(early)], [tables[0].filter(~early)]
    return [part for half in halves for part in _parts(half, parse, reject)]
