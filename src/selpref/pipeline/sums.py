"""Add up tables of counts that need not fit in memory together."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from selpref.schemas import COUNTS
from selpref.store.writer import Draft

CELLS = 40_000_000  # rows × columns that are added up at a time, at about 30 bytes each
_ROW_GROUP = 1 << 13
_COUNT = "count"


def put_sum(draft: Draft, name: str, parts: Iterable[pl.LazyFrame], scratch: Path) -> None:
    """Put the sum of some counts tables in a model, sorted by all its keys.

    The parts are summed into sorted runs on disk, and the runs range by range of their keys.
    """
    schema = COUNTS[name]
    limit = CELLS // len(schema)
    with tempfile.TemporaryDirectory(suffix=".part", dir=scratch) as folder:
        runs: list[pl.LazyFrame] = []
        held, rows = [schema.to_frame()], 0
        for table in (table for part in parts for table in _slices(part, limit // 4)):
            held.append(table)
            rows += table.height
            if rows > limit:
                runs.append(_spill(_sum(pl.concat(held)), Path(folder, f"run-{len(runs)}")))
                held, rows = [schema.to_frame()], 0
        total = _sum(pl.concat(held)).lazy()
        del held
        if runs:
            total = pl.concat([*runs, _spill(total.collect(), Path(folder, "rest"))])
            ranges = enumerate(_ranges(total, schema.names()[:-1], limit))
            total = pl.concat(
                [_spill(_sum(part.collect()), Path(folder, f"range-{n}")) for n, part in ranges]
            )
        draft.put_table(name, total)


def _slices(table: pl.LazyFrame, size: int) -> Iterator[pl.DataFrame]:
    start = 0
    while (part := table.slice(start, size).collect()).height == size:
        yield part
        start += size
    yield part


def _sum(table: pl.DataFrame) -> pl.DataFrame:
    keys = [column for column in table.columns if column != _COUNT]
    return table.group_by(keys).agg(pl.col(_COUNT).sum()).sort(keys)


def _spill(table: pl.DataFrame, file: Path) -> pl.LazyFrame:
    table.write_parquet(file, compression="lz4", row_group_size=_ROW_GROUP)
    return pl.scan_parquet(file, glob=False)


def _ranges(table: pl.LazyFrame, keys: Sequence[str], limit: int) -> Iterator[pl.LazyFrame]:
    """Cut a table, in the order of its keys, into parts of at most `limit` rows.

    A value that has more rows by itself, as the verb "be" may, is cut by the next key.
    """
    key = pl.col(keys[0])
    sizes = table.group_by(key).agg(rows=pl.len().cast(pl.Int64)).sort(key)
    span: list[str] = []
    rows = 0
    for value, size in sizes.collect(engine="streaming").iter_rows():
        if span and rows + size > limit:
            yield table.filter(key.is_between(pl.lit(span[0]), pl.lit(span[-1])))
            span, rows = [], 0
        if value is not None and size <= limit:
            span[1:], rows = [value], rows + size
            continue
        alone = table.filter(key.is_null() if value is None else key == value)
        yield from _ranges(alone, keys[1:], limit) if size > limit and keys[1:] else [alone]
    if span:
        yield table.filter(key.is_between(pl.lit(span[0]), pl.lit(span[-1])))
