"""Tell people's names from common nouns: "Bill" is a person, and "the bill" is not."""

import re
from collections.abc import Callable
from functools import cached_property

import polars as pl

from selpref.language import word_lists
from selpref.language.spelling import plain, spelling

PERSON = "person"  # the noun that is scored in a name's place
_NAME = re.compile(r"([^\W\d_]{2,})\.?( [\w'.-]+)*")
_SELDOM = 20  # a word that is a name this many times as often as a common noun is just a name


class Names:
    """People's names, by a model's tables of `names`, `words` and WordNet, which `scan` gives."""

    def __init__(self, scan: Callable[[str], pl.LazyFrame], language: str) -> None:
        self._scan = scan
        self._titles = word_lists(language).get("names", {}).get("titles", ())

    def is_person(self, text: str) -> bool:
        """Whether a phrase has capitals, and is a name or opens with a name or a title."""
        words = plain(text).split()
        found = all(word[0].isupper() for word in words) and _NAME.fullmatch(" ".join(words))
        if not found or not found[1].istitle():
            return False
        alone, opens = self._people.get(first := found[1].lower(), (False, False))
        if len(words) == 1:
            return alone
        return (opens or first in self._titles) and spelling(text) not in self._compounds

    @cached_property
    def _people(self) -> dict[str, tuple[bool, bool]]:
        """Whether each word is a name alone, and whether it opens one.

        A word that is a common noun too must be a first name, and mostly used as one: Bill, but
        not Baker or Goat. "King" only opens a name, and "Young" opens none.
        """
        people = self._scan("names").filter(type=PERSON)
        classes = {"common": ["NOUN", "PRON", "DET"], "proper": ["PROPN"], "adjective": ["ADJ"]}
        count, upos = pl.col("count"), pl.col("upos")
        uses = (
            self._scan("words")
            .join(people, left_on="form", right_on="word", how="semi")
            .group_by(word="form")
            .agg((count * upos.is_in(tags)).sum().alias(name) for name, tags in classes.items())
        )
        synsets = self._scan("wordnet_synsets").with_row_index("synset")
        usual = self._scan("wordnet_senses").filter(sense=1, capitalised=False)
        ranks = usual.join(synsets.filter(lexname="noun.person"), on="synset").collect()["lemma"]
        common, proper, adjective = map(pl.col, classes)
        gendered, rank = pl.col("gender").is_not_null(), pl.col("word").is_in(ranks.implode())
        alone = (proper >= _SELDOM * common) & (pl.col("percent") > 50)
        alone |= gendered & (proper > common) & ~rank
        opens = (alone | gendered & rank) & (proper >= adjective)
        known = people.join(uses, on="word", how="left").fill_null(0)
        rows = known.select("word", alone=alone, opens=opens).collect().rows()
        return {row[0]: row[1:] for row in rows}

    @cached_property
    def _compounds(self) -> set[str]:
        """Common nouns of several words, which are no names even with capitals: Olive Oil."""
        lemmas = self._scan("wordnet_senses").filter(capitalised=False).collect()["lemma"]
        return set(lemmas.filter(lemmas.str.contains("[-_]")).str.replace_all("-", "_"))
