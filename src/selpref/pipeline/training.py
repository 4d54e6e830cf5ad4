"""Derive from a model's summed counts all that its scorers need."""

import polars as pl

from selpref.scorers.clusters import train as train_clusters
from selpref.scorers.default.training import train as train_default
from selpref.scorers.space import train as train_space
from selpref.store.readings import train as train_readings
from selpref.store.writer import Draft

# The rows of a table that the default scorer learns from. Most of a parsed model's are of no use
# to it, and all of an unparsed model's are.
ROWS, UNPARSED_ROWS = 12_000_000, 3_000_000


def train(draft: Draft) -> None:
    """Complete a draft that holds the `COUNTS` tables."""
    train_readings(draft)
    train_space(draft)
    train_clusters(draft)
    train_default(_Commonest(draft.path, draft.manifest))


class _Commonest(Draft):
    """The same draft, with the rarest rows of a huge table hidden, so that memory is bounded."""

    def scan(self, name: str) -> pl.LazyFrame:
        table = super().scan(name)
        if name not in ("triples", "frames", "contexts"):
            return table
        return table.filter(pl.col("count") > self.keep(("cut", name), lambda: self._cut(table)))

    def _cut(self, table: pl.LazyFrame) -> int:
        """The highest count that must go."""
        rows = table.group_by("count").agg(rows=pl.len().cast(pl.Int64)).sort("count")
        beyond = pl.col("rows").cum_sum(reverse=True) > (ROWS if self.parsed else UNPARSED_ROWS)
        return int(rows.filter(beyond).select(pl.max("count").fill_null(0)).collect().item())
