"""Parsers' label schemes, all brought to basic Universal Dependencies, version 2."""

from collections.abc import Iterable
from typing import Literal

import polars as pl

from selpref.parsing.labels.english import to_ud

__all__ = ["modernise", "scheme_of", "to_ud"]

_VERSION_1 = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "neg": "advmod",
    "mwe": "fixed",
    "name": "flat",
    "foreign": "flat:foreign",
    "remnant": "orphan",
    "ROOT": "root",
}


def scheme_of(labels: Iterable[str]) -> Literal["ud", "spacy-english"] | None:
    """The scheme that a parser's dependency labels belong to, or None if it is unknown."""
    found = {label.partition(":")[0] for label in labels}
    if {"prep", "pobj"} <= found:
        return "spacy-english"
    return "ud" if "nsubj" in found and found & {"obj", "obl", "case"} else None


def modernise(tokens: pl.DataFrame) -> pl.DataFrame:
    """Rename the labels of UD version 1. Trees of version 2 come back as they are."""
    relation, features = pl.col("relation"), pl.col("features")
    governor = pl.int_range(pl.len()) - pl.col("token") + pl.col("head")
    under_verb = pl.col("upos").gather(governor.clip(0, pl.len() - 1)) == "VERB"
    return tokens.with_columns(
        upos=pl.col("upos").replace("CONJ", "CCONJ"),
        features=pl.when((relation == "neg") & ~features.str.contains("=Neg", literal=True))
        .then((features + "|Polarity=Neg").str.strip_prefix("|"))
        .otherwise(features),
        relation=pl.when(under_verb & relation.str.starts_with("nmod") & (relation != "nmod:poss"))
        .then("obl" + relation.str.strip_prefix("nmod"))
        .otherwise(relation.replace(_VERSION_1)),
    )
