"""What the scorers over WordNet's classes share: nouns as numbers, and slots in batches."""

from abc import abstractmethod
from functools import cached_property

import numpy as np
import polars as pl

from selpref.roles import slots_of
from selpref.scorers.arrays import Floats, Integers
from selpref.scorers.base import Scorer
from selpref.store import Store
from selpref.store.counts import scan_triples, seen_heads, summed
from selpref.store.lookup import Vocabulary
from selpref.wordnet import WordNet

_BATCH = 50_000  # seen heads that are generalised at once


class ClassScorer(Scorer):
    """Generalises from the common nouns seen in a role of a verb to their WordNet classes."""

    undefined: str  # the note where `preferences` has no value, with {} for the noun and the role

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.wordnet = WordNet.of(store)

    @abstractmethod
    def preferences(self, role: str, slots: Integers, nouns: Integers, counts: Floats) -> Floats:
        """The fit, or NaN, of each noun that is asked about: those with the count 0.

        The others are the seen heads, whose results are ignored. Slots count up from 0.
        """

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.store, extra_nouns=self.wordnet.nouns)

    def seen(self, verbs: pl.Series, role: str) -> pl.DataFrame:
        """The heads that WordNet has: `verb`, `head`, `noun` as a number, and `count`."""
        return self._numbered(seen_heads(self.store, verbs, role).filter(role != "amod"))

    def seen_with_any_verb(self, role: str) -> tuple[Integers, Floats]:
        """The nouns of a role, and their counts."""
        rows = scan_triples(self.store, slots=slots_of(role, self.store.language), kinds="common")
        return counted_nouns(self._numbered(summed(rows, "head").collect()).sort("noun"))

    def _numbered(self, heads: pl.DataFrame) -> pl.DataFrame:
        return heads.with_columns(noun=self.wordnet.numbers(heads["head"])).drop_nulls("noun")

    def fit(self, queries: pl.DataFrame) -> pl.DataFrame:
        queries = queries.with_row_index().with_columns(
            number=self.wordnet.numbers(queries["noun"])
        )
        fits, has_heads = np.full(queries.height, np.nan), np.zeros(queries.height, bool)
        for (role,), asked in queries.drop_nulls("number").group_by("role"):
            seen = self.seen(asked["verb"].unique(), str(role))
            for batch in _batches(seen, asked):
                slots = batch["slot"].rle_id().to_numpy()
                found = self.preferences(str(role), slots, *counted_nouns(batch))
                index = batch["index"].drop_nulls().to_numpy()
                fits[index], has_heads[index] = found[batch["count"].to_numpy() == 0], True
        fit = pl.Series(fits).fill_nan(None)
        note = (
            pl.when(pl.col("role") == "amod")
            .then(pl.lit("WordNet has no classes of adjectives"))
            .when(pl.col("number").is_null())
            .then(pl.format("'{}' is not a noun in WordNet", "noun"))
            .when(pl.Series(~has_heads))
            .then(pl.format("'{}' has no seen {} that is in WordNet", "verb", "role"))
            .when(fit.is_null())
            .then(pl.format(self.undefined, "noun", "role"))
        )
        return queries.select(fit=fit, note=note)


def counted_nouns(rows: pl.DataFrame) -> tuple[Integers, Floats]:
    """The columns `noun` and `count`, as arrays."""
    return rows["noun"].to_numpy(), rows["count"].to_numpy().astype(float)


def _batches(seen: pl.DataFrame, asked: pl.DataFrame) -> list[pl.DataFrame]:
    """The seen and the asked nouns of a few verbs at a time, sorted by `slot`."""
    verbs = seen.group_by("verb", maintain_order=True).len().with_row_index("slot")
    verbs = verbs.select("verb", "slot", batch=pl.col("len").cum_sum() // _BATCH)
    asked = asked.select("index", "verb", noun="number", count=0)
    rows = pl.concat([seen.drop("head"), asked], how="diagonal_relaxed").join(verbs, on="verb")
    return rows.drop("verb").sort("slot", "noun").partition_by("batch")
