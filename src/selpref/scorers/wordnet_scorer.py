"""What the scorers over WordNet's classes share: nouns as numbers, and slots in batches."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from selpref.roles import slots_of
from selpref.scorers.base import Scorer
from selpref.scorers.lists import Floats, Integers, Lists
from selpref.store import Store
from selpref.store.counts import seen_heads
from selpref.store.lookup import Vocabulary
from selpref.wordnet import WordNet

_BATCH = 50_000  # seen heads that are generalised at once


def ancestor_lists(wordnet: WordNet) -> Lists:
    """For each synset, itself and all above it."""
    above = wordnet.synsets.select("synset", "ancestors").explode("ancestors")
    return Lists(above["synset"], above["ancestors"])


class Fillers(NamedTuple):
    """Nouns in the slots of a batch, which are numbered from 0. An asked noun has the count 0."""

    slot: Integers
    noun: Integers
    counts: Floats

    def followed_by(self, others: "Fillers") -> "Fillers":
        return Fillers._make(map(np.append, self, others))


class ClassScorer(Scorer):
    """Generalises from the common nouns seen in a role of a verb to their WordNet classes."""

    undefined: str  # the note where `preferences` has no value, with {} for the noun and the role

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.wordnet = WordNet.of(store)

    @abstractmethod
    def preferences(self, role: str, seen: Fillers, asked: Fillers) -> Floats:
        """The fit of each asked noun in its slot, or NaN. Both lists are sorted by slot."""

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.store, extra_nouns=self.wordnet.nouns)

    @cached_property
    def senses(self) -> pl.DataFrame:
        """The `noun` and `synset` of each sense, sorted."""
        return self.wordnet.senses.select("synset", noun=pl.col("lemma").rle_id())

    def seen(self, verbs: pl.Series, role: str) -> pl.DataFrame:
        """The heads that WordNet has: `verb`, `noun` as a number, and `count`."""
        heads = seen_heads(self.store, verbs, role).filter(role != "amod")
        return heads.with_columns(noun=self.wordnet.numbers(heads["head"])).drop_nulls("noun")

    def seen_with_any_verb(self, role: str) -> tuple[Integers, Floats]:
        """The nouns of a role, and their counts."""
        slots = slots_of(role, self.store.language)
        heads = (
            self.store.scan("triples")
            .filter(pl.col("slot").is_in(slots), pos="VERB", kind="common")
            .group_by("head")
            .agg(pl.col("count").sum())
            .collect()
        )
        heads = (
            heads.with_columns(head=self.wordnet.numbers(heads["head"])).drop_nulls().sort("head")
        )
        return heads["head"].to_numpy(), heads["count"].to_numpy().astype(float)

    def fit(self, queries: pl.DataFrame) -> pl.DataFrame:
        queries = queries.with_row_index().with_columns(
            number=self.wordnet.numbers(queries["noun"])
        )
        fits, has_heads = np.full(queries.height, np.nan), np.zeros(queries.height, bool)
        for (role,), asked in queries.drop_nulls("number").group_by("role"):
            seen = self.seen(asked["verb"].unique(), str(role))
            for index, *fillers in _batches(seen, asked):
                fits[index], has_heads[index] = self.preferences(str(role), *fillers), True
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


def _batches(
    seen: pl.DataFrame, asked: pl.DataFrame
) -> Iterator[tuple[Integers, Fillers, Fillers]]:
    """Some queries' places in their table, their verbs' seen heads, and their nouns."""
    verbs = (
        seen.group_by("verb", maintain_order=True)
        .len()
        .select("verb", batch=pl.col("len").cum_sum() // _BATCH)
        .with_columns(slot=pl.int_range(pl.len()).over("batch"))
    )
    asked = asked.select("index", "verb", noun="number", count=0)
    batches = [
        table.join(verbs, on="verb").sort("slot", "noun").partition_by("batch", as_dict=True)
        for table in (seen, asked)
    ]
    for batch, queries in batches[1].items():
        yield queries["index"].to_numpy(), _fillers(batches[0][batch]), _fillers(queries)


def _fillers(table: pl.DataFrame) -> Fillers:
    counts = table["count"].to_numpy().astype(float)
    return Fillers(table["slot"].to_numpy(), table["noun"].to_numpy(), counts)


def best(owner: Integers, values: Floats) -> Floats:
    """The highest value of each owner, where owners count up from 0."""
    return np.maximum.reduceat(values, np.flatnonzero(np.diff(owner, prepend=-1)))
