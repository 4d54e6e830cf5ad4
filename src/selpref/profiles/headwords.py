"""Find the word that a profile is about."""

from difflib import get_close_matches
from typing import Literal, NamedTuple

import polars as pl

from selpref.language import word_lists
from selpref.scorers import Scorer
from selpref.store import Store

Kind = Literal["verb", "noun"]

_TAGS = {"verb": ["VERB"], "noun": ["NOUN", "PROPN", "PRON"]}
_COMMON = 10_000


class Word(NamedTuple):
    lemma: str  # empty if nothing was typed
    note: str | None  # how it was read, where that differs from what was typed
    occurrences: int  # in the corpus, as this kind of word


def read_word(scorer: Scorer, typed: str, kind: Kind) -> Word:
    """A verb or a noun as people type it."""
    read = scorer.vocabulary.verbs if kind == "verb" else scorer.vocabulary.nouns
    lemma, note = read(pl.Series([typed])).row(0)
    lemma = lemma or ""
    counts = _lemmas(scorer.store, kind).filter(pl.col("lemma") == lemma.lower())
    return Word(lemma, note, int(counts["count"].sum()))


def common_words(store: Store, kind: Kind) -> pl.Series:
    """The verbs that were seen with the most common nouns, or the reverse; commonest first."""

    def rank() -> pl.Series:
        auxiliaries = word_lists(store.language).get("lookup", {}).get("before_verb", [])
        return (
            store.scan("triples")
            .filter(~pl.col("verb").is_in(auxiliaries), pos="VERB", kind="common")
            .group_by(word="verb" if kind == "verb" else "head")
            .agg(pl.sum("count"))
            .filter(pl.col("word").str.contains(r"^\p{L}"))
            .sort("count", "word", descending=[True, False])
            .head(_COMMON)
            .collect()["word"]
        )

    return store.keep(("common words", kind), rank)


def close_words(store: Store, typed: str, kind: Kind) -> list[str]:
    """Common words that are spelt much like one that the model lacks."""
    return get_close_matches(typed.lower()[:50], common_words(store, kind).to_list(), 5, 0.75)


def _lemmas(store: Store, kind: Kind) -> pl.DataFrame:
    tags = pl.col("upos").is_in(_TAGS[kind] if store.parsed else ["X"])
    return store.keep(("lemmas", kind), lambda: store.scan("lemmas").filter(tags).collect())
