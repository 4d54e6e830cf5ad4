"""Which nouns are alike, by the slots that they fill and the adjectives that they take."""

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.scorers.arrays import Matrix
from selpref.scorers.default.slots import Slots
from selpref.store import Store


class NounSpace:
    """The corpus space of a model's default scorer. A product of two vectors is their cosine."""

    def __init__(self, store: Store) -> None:
        self._slots = Slots(store)
        self.nouns = self._slots.nouns["noun"]

    def vectors(self, lemmas: list[str]) -> Matrix:
        """The unit vector of each noun or of its stand-in. The first noun must have one."""
        rows, _ = self._slots.noun_rows(pl.Series(lemmas))
        vectors: Matrix = self._slots.space[rows] * (rows >= 0)[:, None]
        if not vectors[0].any():
            raise InputError(
                f"the corpus has too little on {lemmas[0]!r} to say which nouns it is like"
            )
        return vectors

    def similar(self, lemma: str) -> pl.DataFrame:
        """The familiar nouns that are like one, the likest first: `noun`, `similarity`."""
        cosines = np.einsum("nd,d->n", self._slots.space, self.vectors([lemma])[0])
        return (
            self._slots.nouns.with_columns(similarity=cosines)
            .filter("familiar", pl.col("noun") != lemma, pl.col("similarity") > 0)
            .sort("similarity", descending=True, maintain_order=True)
            .select("noun", "similarity")
        )
