"""The vector space of Padó, Padó & Erk (2007): nouns × their commonest contexts."""

import numpy as np
import polars as pl

from selpref.scorers.arrays import Floats, Integers, Lists
from selpref.store import Store
from selpref.store.counts import commonest, scan_lemmas, scan_triples, summed
from selpref.store.lemmas import places_in
from selpref.store.writer import Draft

_CONTEXT_WORDS = 1000


def train(draft: Draft) -> None:
    """For an unparsed model, add `window`: each word with the commonest words on either side."""
    if draft.parsed:
        return
    words = commonest(scan_lemmas(draft, "X"), "lemma").head(_CONTEXT_WORDS).collect()["lemma"]
    sides = [
        draft.scan("contexts")
        .filter(pl.col(side).is_in(words.to_list()))
        .select(head=other, verb=side, slot=pl.lit(side), count="count")
        for side, other in (("left", "right"), ("right", "left"))
    ]
    draft.put_table("window", pl.concat(sides).sort("head", "verb", "slot"))


def log_likelihood(joint: pl.Expr, row: pl.Expr, column: pl.Expr, total: pl.Expr) -> pl.Expr:
    """Dunning's G² = 2 Σ O ln(O/E) over a 2×2 table, given one cell and the margins."""
    joint, row, column, total = (n.cast(pl.Float64) for n in (joint, row, column, total))
    cells = [
        (joint, row * column),
        (row - joint, row * (total - column)),
        (column - joint, (total - row) * column),
        (total - row - column + joint, (total - row) * (total - column)),
    ]
    return 2 * pl.sum_horizontal(
        pl.when(seen > 0).then(seen * (seen * total / margins).log()).otherwise(0.0)
        for seen, margins in cells
    )


class Space:
    """Sparse log-likelihood vectors, a row for each of the sorted `words`.

    A dimension is a verb with its slot or, with `plain`, the verb alone; in an unparsed model, a
    nearby word with or without its side. A noun seen no more often than expected has zero there.
    """

    def __init__(self, store: Store, size: int, *, plain: bool) -> None:
        count = pl.col("count")
        context = ["verb"] if plain else ["verb", "slot"]
        counts = summed(_contexts(store), "head", *context).collect()
        dimensions = commonest(counts, *context).head(size).rename({"count": "column"})
        total = pl.lit(counts["count"].sum(), pl.Float64)
        cells = (
            counts.lazy()
            .with_columns(row=count.sum().over("head"))
            .join(dimensions.lazy().with_row_index("dimension"), on=context)
            .filter(count * total > pl.col("row").cast(pl.Float64) * pl.col("column"))
            .select(
                "head",
                "dimension",
                value=log_likelihood(count, pl.col("row"), pl.col("column"), total),
            )
            .filter(pl.col("value") > 0)
            .sort("head", "dimension")
            .collect()
        )
        rows = cells["head"].rle_id().to_numpy().astype(np.intp)
        self.words = cells["head"].unique(maintain_order=True)
        self.size = dimensions.height
        self._cells = Lists(rows, cells["dimension"])
        self._values = cells["value"].to_numpy()
        self.norms = np.sqrt(np.bincount(rows, self._values**2))

    def rows(self, words: pl.Series) -> pl.Series:
        """The row of each word, null if it has no vector."""
        return places_in(self.words, words)

    def cells(self, rows: Integers) -> tuple[Integers, Integers, Floats]:
        """The non-zero cells of some rows: each one's place in `rows`, dimension and value."""
        owner, cells = self._cells.places(rows)
        return owner, self._cells.values[cells], self._values[cells]


def _contexts(store: Store) -> pl.LazyFrame:
    if not store.parsed:
        return store.scan("window")
    return scan_triples(store, slots=["subj", "obj"], kinds="common")
