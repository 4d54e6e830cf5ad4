"""Parsers' label schemes, all brought to basic Universal Dependencies, version 2."""

from collections.abc import Iterable
from typing import Literal

import polars as pl

from selpref.parsing import penn
from selpref.parsing.labels.english import VERSION_1, to_ud

__all__ = ["modernise", "scheme_of", "scheme_of_sample", "to_ud", "universal"]

Scheme = Literal["ud", "spacy-english"]

# Labels that only one of the two schemes has, and the commonest of those that both have.
_ENGLISH = {"acomp", "agent", "attr", "dative", "dobj", "neg", "npadvmod", "nsubjpass", "oprd"}
_ENGLISH |= {"pcomp", "pobj", "poss", "prep", "prt", "relcl"}
_UD = {"cop", "discourse", "fixed", "flat", "iobj", "obj", "obl"}
_SHARED = {"advcl", "advmod", "amod", "aux", "case", "compound", "conj", "det", "nmod", "nsubj"}


def scheme_of(labels: Iterable[str]) -> Scheme | None:
    """The scheme that a parser's dependency labels belong to, or None if it is unknown."""
    found = {label.partition(":")[0] for label in labels}
    if {"prep", "pobj"} <= found:
        return "spacy-english"
    return "ud" if "nsubj" in found and found & {"obj", "obl", "case"} else None


def scheme_of_sample(labels: Iterable[str], *, penn_tags: bool) -> Scheme | None:
    """Like `scheme_of`, for the few labels of one text. Where they fit both, its tags decide."""
    found = {label.partition(":")[0] for label in labels} - {"ROOT", "root", "punct", "dep", ""}
    if found & _ENGLISH or (penn_tags and not found & _UD):
        return "spacy-english"
    return "ud" if found & (_UD | _SHARED) or len(found) < 2 else None


def universal(tokens: pl.DataFrame, scheme: str | None) -> pl.DataFrame:
    """Tokens of a scheme in UD version 2. A word with no features gets those of its Penn tag."""
    features = pl.when(pl.col("features") == "").then(penn.FEATURES).otherwise("features")
    tokens = tokens.with_columns(features=features)
    return to_ud(tokens) if scheme == "spacy-english" else modernise(tokens)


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
        .otherwise(relation.replace(VERSION_1)),
    )
