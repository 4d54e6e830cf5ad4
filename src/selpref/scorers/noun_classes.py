"""Class-based smoothing: a noun's count goes to its WordNet classes, and back to their nouns."""

import numpy as np
import polars as pl

from selpref.scorers.arrays import Floats, Integers, Lists
from selpref.scorers.trees import ancestor_lists
from selpref.wordnet import WordNet

_PERSON = "person.n.01"
_BATCH = 20_000  # nouns


class NounClasses:
    """A noun is shared among its senses in proportion to their prior, `WordNet.senses["weight"]`.

    Half of a sense's share goes to its broad kind, WordNet's lexicographer file, and half in equal
    parts to its synset and that synset's ancestors. P(noun | class) is the noun's share of the
    class among all nouns' shares.
    """

    def __init__(self, wordnet: WordNet) -> None:
        self._wordnet = wordnet
        self.nouns = len(wordnet.nouns)
        senses, synsets = wordnet.senses, wordnet.synsets
        nouns, self._synset, weights = (senses[n].to_numpy() for n in ("noun", "synset", "weight"))
        shares = weights / np.bincount(nouns, weights)[nouns]

        # After the nouns comes one more, with the one sense of being a person.
        self._synset = np.append(self._synset, [wordnet.synset(_PERSON)])
        self._shares = np.append(shares, 1)
        self._senses = Lists(np.append(nouns, [self.nouns]), np.arange(len(self._synset)))

        # The file of top synsets is no kind: food.n.01 is filed there, but belongs in noun.food.
        named = "noun." + pl.col("name").str.extract("^([^.]+)")
        top = (pl.col("lexname") == "noun.Tops") & named.is_in(pl.col("lexname").unique().implode())
        kinds = synsets.select(pl.when(top).then(named).otherwise("lexname").rank("dense"))
        self._kind = kinds.to_series().to_numpy() + synsets.height
        self._ancestors = ancestor_lists(wordnet)

        by_synset = np.bincount(self._synset[:-1], shares, synsets.height).astype(float)
        self._sizes = np.bincount(*self._spread(np.arange(synsets.height), by_synset)[1:])

    def expected(self, seen: pl.DataFrame, asked: pl.DataFrame) -> Floats:
        """Σ count(class, group) P(noun | class) for each asked `group` and `noun`.

        `seen` has the `count` of each `group` and `noun`. A null noun there stands for a person.
        """
        size = len(self._sizes)
        keys, _, shares = self._cells(seen, seen["count"].to_numpy().astype(float))
        keys, places = np.unique(np.append(keys, np.iinfo(np.int64).max), return_inverse=True)
        counts = np.bincount(places, np.append(shares, 0))
        parts = [np.zeros(0)]
        for batch in asked.iter_slices(_BATCH):
            wanted, owner, shares = self._cells(batch, np.ones(batch.height))
            places = np.searchsorted(keys, wanted)
            terms = (keys[places] == wanted) * counts[places] * shares / self._sizes[wanted % size]
            parts.append(np.bincount(owner, terms, batch.height).astype(float))
        return np.concatenate(parts)

    def _cells(self, rows: pl.DataFrame, counts: Floats) -> tuple[Integers, Integers, Floats]:
        """For each class of each row's noun: a key for group and class, the row, and its share."""
        numbers = self._wordnet.numbers(rows["noun"]).cast(pl.Int64)
        numbers = numbers.scatter(rows["noun"].is_null().arg_true(), self.nouns)
        known = numbers.is_not_null().arg_true().to_numpy()
        row, senses = self._senses.of(numbers.drop_nulls().to_numpy())
        row = known[row]
        sense, classes, shares = self._spread(
            self._synset[senses], counts[row] * self._shares[senses]
        )
        groups = rows["group"].to_numpy().astype(np.int64)
        return groups[row[sense]] * len(self._sizes) + classes, row[sense], shares

    def _spread(self, synsets: Integers, counts: Floats) -> tuple[Integers, Integers, Floats]:
        """Synsets' counts over their classes: each cell's place in `synsets`, class and share."""
        owner, classes, shares = self._ancestors.share(synsets, counts / 2)
        return (
            np.append(owner, np.arange(len(synsets))),
            np.append(classes, self._kind[synsets]),
            np.append(shares, counts / 2),
        )
