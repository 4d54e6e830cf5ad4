"""The latent classes of Rooth, Riezler, Prescher, Carroll & Beil (1999)."""

from functools import cached_property

import numpy as np
import polars as pl

from selpref.roles import slot_table
from selpref.scorers.arrays import Integers, Matrix, row_products
from selpref.scorers.base import Scorer
from selpref.store import Store
from selpref.store.counts import scan_triples, summed
from selpref.store.writer import Draft

CLASSES = 40
_ITERATIONS = 50
_ON_ALL = 3  # of those, the last ones see every pair, and the others the commonest quarter
_FEW_PAIRS = 20_000  # so many are always seen
_SLOTS, _NOUNS = 50_000, 30_000  # the commonest are kept
_PAIRS, _UNPARSED_PAIRS = 5_000_000, 200_000
_STEPS, _DEPTH = 3, 8  # p(c | word) is stored as its logarithm, in thirds, down to −8


class Clusters(Scorer):
    """Slots and nouns are drawn independently, given one of a few hidden classes:

        p(slot, noun) = Σ p(c) p(slot|c) p(noun|c)

    A slot is a verb with its `subj`, `obj` or `pp:with`. The fit is ln p(noun | slot), over all
    slots that the role pools. If half of the objects of "eat" are in a class that gives "rice" .1,
    and half in one that gives it .02, the fit is ln .06.
    """

    name = "clusters"

    def fit(self, queries: pl.DataFrame) -> pl.DataFrame:
        (slots, by_slot), (nouns, by_noun) = self._model
        pooled = slot_table(queries["role"].unique(), self.store.language)
        queries = queries.with_row_index().join(nouns, on="noun", how="left", maintain_order="left")
        cells = (
            queries.drop_nulls("noun_row")
            .join(pooled, on="role")
            .join(slots, on=["verb", "slot"])
            .sort("index", "slot")
        )
        index, slot, noun = (cells[name].to_numpy() for name in ("index", "slot_row", "noun_row"))
        joint = np.bincount(index, row_products(by_slot, slot, by_noun, noun), queries.height)
        margin = np.bincount(index, cells["count"].to_numpy(), queries.height)
        fit = (pl.Series(joint) / pl.Series(margin)).log().fill_nan(None)
        note = (
            pl.when(pl.col("role") == "amod")
            .then(pl.lit("the classes are of verbs' arguments, not of adjectives"))
            .when(pl.col("noun_row").is_null())
            .then(pl.format("'{}' was not seen often enough to have a class", "noun"))
            .when(fit.is_null())
            .then(pl.format("'{}' has too few seen {}s to have a class", "verb", "role"))
        )
        return queries.select(fit=fit, note=note)

    @cached_property
    def _model(self) -> tuple[tuple[pl.DataFrame, Matrix], tuple[pl.DataFrame, Matrix]]:
        """The slots with their expected count in each class, and the nouns with p(noun|c)."""
        slots, by_slot = _unpack(self.store, "cluster_slots")
        nouns, by_noun = _unpack(self.store, "cluster_nouns")
        nouns = nouns.select(noun="head").with_row_index("noun_row")
        return (slots.with_row_index("slot_row"), by_slot), (nouns, by_noun / by_noun.sum(axis=0))


def train(draft: Draft) -> None:
    """Add `cluster_slots` and `cluster_nouns`: each one's `count`, and p(c | it) as `classes`."""
    pairs = _pairs(draft)
    slots, nouns = (
        summed(pairs, *keys).sort(keys).with_row_index(row)
        for keys, row in ((["verb", "slot"], "slot_row"), (["head"], "noun_row"))
    )
    cells = (
        pairs.join(slots.drop("count"), on=["verb", "slot"])
        .join(nouns.drop("count"), on="head")
        .select("slot_row", "noun_row", "count")
        .sort("slot_row", "noun_row")
    )
    rng = np.random.default_rng(0)
    by_slot, by_noun = (rng.random((t.height, CLASSES), np.float32) for t in (slots, nouns))
    order = np.argsort(rng.random(cells.height) - cells["count"].to_numpy())  # ties at random
    commonest = cells[np.sort(order[: max(_FEW_PAIRS, cells.height // 4)])]
    for some, iterations in ((commonest, _ITERATIONS - _ON_ALL), (cells, _ON_ALL)):
        slot, noun, counts = (column.to_numpy() for column in some)
        by_slot, by_noun = maximise(by_slot, by_noun, slot, noun, counts, iterations)
    draft.put_table("cluster_slots", _pack(slots.drop("slot_row"), by_slot), level=12)
    draft.put_table("cluster_nouns", _pack(nouns.drop("noun_row"), by_noun), level=12)


def maximise(
    by_slot: Matrix,
    by_noun: Matrix,
    slot: Integers,
    noun: Integers,
    counts: Integers,
    iterations: int,
) -> tuple[Matrix, Matrix]:
    """EM on the expected counts of each slot and noun in each class. Pairs are sorted by slot.

    A step shares each pair's count among the classes in proportion to p(c) p(slot|c) p(noun|c).
    """
    from scipy.sparse import csr_array

    starts = np.searchsorted(slot, np.arange(len(by_slot) + 1))
    shares = csr_array((counts.astype(np.float32), noun, starts), (len(by_slot), len(by_noun)))
    floor = np.float32(1e-10)  # lets a word that these pairs lack join any class later
    for _ in range(iterations):
        by_noun = by_noun / by_noun.sum(axis=0)
        shares.data[:] = counts / row_products(by_slot, slot, by_noun, noun)
        by_slot, by_noun = by_slot * (shares @ by_noun), by_noun * (shares.T @ by_slot)
        by_slot, by_noun = by_slot + floor, by_noun + floor
    return by_slot, by_noun


def _pairs(store: Store) -> pl.DataFrame:
    """The counts of the commonest slots with the commonest common nouns."""
    keys = ["verb", "slot", "head"]
    triples = scan_triples(store, kinds="common").select(*keys, "count")
    limit = _PAIRS if store.parsed else _UNPARSED_PAIRS
    pairs = triples.top_k(limit, by="count").collect()
    if pairs.height == limit:  # the rarest count was cut at no particular place
        pairs = pairs.filter(pl.col("count") > pl.col("count").min())
    for names, size in ((keys[:2], _SLOTS), (keys[2:], _NOUNS)):
        kept = summed(pairs, *names).top_k(size, by=["count", *names])
        pairs = pairs.join(kept, on=names, how="semi")
    return pairs


def _pack(words: pl.DataFrame, expected: Matrix) -> pl.DataFrame:
    surprise = -np.log(expected / expected.sum(axis=1, keepdims=True))
    steps = np.rint(_STEPS * surprise.clip(0, _DEPTH)).astype(np.uint8)
    return words.with_columns(classes=pl.Series(steps, dtype=pl.Array(pl.UInt8, CLASSES)))


def _unpack(store: Store, name: str) -> tuple[pl.DataFrame, Matrix]:
    table = store.scan(name).collect()
    weights = np.exp(table["classes"].to_numpy() / np.float32(-_STEPS))
    scale = table["count"].to_numpy().astype(np.float32) / weights.sum(axis=1)
    return table.drop("classes"), weights * scale[:, None]
