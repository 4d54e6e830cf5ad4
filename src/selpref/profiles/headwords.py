"""Find the word that a profile is about."""

from difflib import get_close_matches
from typing import Literal, NamedTuple

import polars as pl

from selpref.scorers import Scorer
from selpref.store import Store
from selpref.store.counts import commonest, scan_content_verbs, scan_lemmas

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
    lemmas = scorer.store.keep(("lemmas", kind), scan_lemmas(scorer.store, _TAGS[kind]).collect)
    counts = lemmas.filter(pl.col("lemma") == lemma.lower())
    return Word(lemma, note, int(counts["count"].sum()))


def common_words(store: Store, kind: Kind) -> pl.Series:
    """The verbs that were seen with the most common nouns, or the reverse; commonest first."""

    def rank() -> pl.Series:
        column = "verb" if kind == "verb" else "head"
        words = commonest(scan_content_verbs(store, kinds="common"), column).select(word=column)
        return words.filter(pl.col("word").str.contains(r"^\p{L}")).head(_COMMON).collect()["word"]

    return store.keep(("common words", kind), rank)


def close_words(store: Store, typed: str, kind: Kind) -> list[str]:
    """Common words that are spelt much like one that the model lacks."""
    return get_close_matches(typed.lower()[:50], common_words(store, kind).to_list(), 5, 0.75)
