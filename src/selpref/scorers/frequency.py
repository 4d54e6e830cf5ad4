"""The baseline that any model should beat."""

import polars as pl

from selpref.scorers.base import Scorer


class Frequency(Scorer):
    """The noun's count in the corpus as a common noun, as log₁₀. Verb and role are ignored."""

    name = "frequency"

    def fit(self, queries: pl.DataFrame) -> pl.DataFrame:
        upos = pl.when(pl.col("role") == "amod").then(pl.lit("ADJ")).otherwise(pl.lit("NOUN"))
        counted = queries.select(
            lemma="noun", upos=upos if self.store.parsed else pl.lit("X")
        ).join(self.store.table("lemmas"), on=["lemma", "upos"], how="left", maintain_order="left")
        unseen = pl.format("'{}' was not seen as a common noun", "lemma")
        return counted.select(
            fit=pl.col("count").log10(), note=pl.when(pl.col("count").is_null()).then(unseen)
        )
