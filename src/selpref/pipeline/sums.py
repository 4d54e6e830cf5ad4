"""Add up tables of counts that need not fit in memory together.

Workers pack a table's keys into one string and sort by it, so that adding up is only merging.
"""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import polars as pl

from selpref.schemas import COUNTS
from selpref.store.writer import Draft

ROWS = 4_000_000  # that are added up at a time, at about 200 bytes each
_SAMPLES = 500  # of the keys in that many rows
# No word has these two, and they sort before all else, so packed keys sort as their columns do.
_BETWEEN, _NULL = "\0", "\1"
_KEY, _COUNT = pl.col("key"), pl.col("count")


def pack(counts: pl.DataFrame) -> pl.DataFrame:
    """A counts table as `key` and `count`, sorted."""
    key = pl.concat_str(pl.exclude("count").fill_null(_NULL), separator=_BETWEEN)
    return counts.select(key.alias("key"), _COUNT).sort("key")


def packed_slices(counts: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    """A counts table of any size, packed a part at a time."""
    return map(pack, counts.collect_batches(chunk_size=ROWS // 16))


def put_sum(draft: Draft, name: str, parts: Iterable[pl.DataFrame], scratch: Path) -> None:
    """Put the sum of some packed tables in a model, sorted by all its keys.

    Past `ROWS`, the parts are summed into runs on disk, and the runs range by range of their keys.
    """
    with tempfile.TemporaryDirectory(suffix=".part", dir=scratch) as folder:
        runs: list[pl.LazyFrame] = []
        samples: list[str] = []
        held, rows = [pack(COUNTS[name].to_frame())], 0

        def spill_run() -> None:
            run = _sum(held)
            del held[1:]
            samples.extend(run["key"].gather_every(ROWS // _SAMPLES))
            runs.append(_spill(run, Path(folder, f"run-{len(runs)}")))

        for part in parts:
            held.append(part)
            rows += part.height
            if rows > ROWS:
                spill_run()
                rows = 0
        if runs:
            spill_run()
            cuts = sorted(samples)[_SAMPLES::_SAMPLES]
            total = pl.concat(
                _spill(
                    _sum([run.filter(span).collect() for run in runs]), Path(folder, str(number))
                )
                for number, span in enumerate(_spans(cuts))
            )
        else:
            total = _sum(held).lazy()
        draft.put_table(name, _unpack(total, COUNTS[name].names()[:-1]))


def _spans(cuts: Sequence[str]) -> Iterator[pl.Expr]:
    for low, high in pairwise(["", *cuts, None]):
        yield _KEY.ge(low) if high is None else _KEY.ge(low) & _KEY.lt(high)


def _sum(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    running = _merged(parts).with_columns(_COUNT.cum_sum())
    ends = running.filter(_KEY.ne_missing(_KEY.shift(-1)))
    return ends.with_columns(_COUNT - _COUNT.shift(fill_value=0))


def _merged(parts: Sequence[pl.DataFrame]) -> pl.DataFrame:
    half = len(parts) // 2
    return _merged(parts[:half]).merge_sorted(_merged(parts[half:]), "key") if half else parts[0]


def _spill(table: pl.DataFrame, file: Path) -> pl.LazyFrame:
    table.write_parquet(file, compression="lz4", row_group_size=1 << 14)
    return pl.scan_parquet(file, glob=False)


def _unpack(packed: pl.LazyFrame, keys: list[str]) -> pl.LazyFrame:
    fields = _KEY.str.split_exact(_BETWEEN, len(keys) - 1).struct.rename_fields(keys)
    columns = packed.select(fields, _COUNT).unnest("key")
    return columns.with_columns(pl.when(pl.col(keys) != _NULL).then(pl.col(keys)))
