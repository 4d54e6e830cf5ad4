"""Parse a shard's text, and keep the parse so that new rules need no second one."""

import io
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import polars as pl
from threadpoolctl import threadpool_limits

from selpref.corpus.parser import Parser
from selpref.errors import InputError, SelprefError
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
    """The parse of a shard, in the parser's own labels. Each batch is parsed apart."""
    with threadpool_limits(1):  # sums come out the same only with the same number of threads
        parts = [part for text in shard.texts for part in _parse(text.table(), parser, reject)]
    raw = pl.concat(parts or [parser.parse_raw(shard.texts[0].table().clear())])
    return raw.with_columns(sentence=(pl.col("token") == 1).cum_sum().cast(pl.Int64))


def _parse(passages: pl.DataFrame, parser: Parser, reject: Reject) -> list[pl.DataFrame]:
    """Parse a batch. If the parser fails, halve the batch until the document to blame is left."""
    try:
        return [parser.parse_raw(passages)]
    except (SelprefError, MemoryError):
        raise
    except Exception as error:
        names = passages["document"].unique(maintain_order=True)
        if len(names) == 1:
            reject(InputError(f"{names[0]}: the parser failed ({type(error).__name__}: {error})"))
            return []
    early = pl.col("document").is_in(names[: len(names) // 2].implode())
    halves = passages.filter(early), passages.filter(~early)
    return [part for half in halves for part in _parse(half, parser, reject)]
