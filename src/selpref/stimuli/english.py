"""Everyday English words, and their forms in a sentence."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

VERB_FORMS = ("past", "participle", "present", "ing")
NOUN_FORMS = ("plural",)

_PREFIX = re.compile("(fore|mis|out|over|re|under|un|up|with)(.+)")
_DOUBLES = re.compile("(qu|[^aeiou])[aeiou][^aeiouwxy]$")
_VOWEL_SOUND = re.compile(
    r"(?i:(?!e[uw]|onc?e\b|u[bfkrstv][aeiou]|uni(?![dmn])|unanim)[aeiou]|h(eir|onest|onou?r|our))"
    r"|[AEFHILMNORSX](-|[A-Z]{1,2}\b)|x-|8|1[18]\b"
)


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "data" / "stimuli.toml").read_text("utf-8"))


@cache
def noun_classes() -> dict[str, str]:
    """Each everyday noun's class: person, animal, thing, place, mass, abstract, abstract_mass."""
    return {noun: name for name, nouns in _lists()["nouns"].items() for noun in nouns.split()}


def everyday_verbs() -> list[str]:
    return list(_lists()["verbs"].split())


@cache
def _irregular(name: str) -> dict[str, list[str]]:
    return {base: forms for base, *forms in (row.split("/") for row in _lists()[name].split())}


def article(word: str) -> str:
    """The indefinite article, by sound: an hour, a uniform."""
    return "an" if _VOWEL_SOUND.match(word) else "a"


def inflect(lemma: str, form: str, count: Callable[[str], int]) -> str:
    """A form of a verb ("gave up") or of a noun ("living rooms"); with no form, the lemma.

    Where the rules allow two spellings (visited, admitted), the corpus's `count` decides.
    """
    words = re.split("[ _]", lemma)
    if form == "plural":
        words[-1] = _plural(words[-1])
    elif form:
        words[0] = max(_verb_spellings(words[0], form), key=count)
    return " ".join(words)


def _plural(noun: str) -> str:
    if noun in (irregular := _irregular("irregular_plurals")):
        return irregular[noun][0]
    return noun[:-3] + "men" if noun.endswith("man") else _with_s(noun)


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("([sxz]|[cs]h)$", word) else "s")


def _verb_spellings(verb: str, form: str) -> list[str]:
    """The possible spellings, the likeliest first."""
    if form == "present":
        special = {"be": "is", "have": "has"}
        return [special.get(verb) or (verb + "es" if re.search("[^o]o$", verb) else _with_s(verb))]
    if form == "ing":
        stem = re.sub("(?<=..)(?<![eoy])e$|(?<=^us)e$", "", re.sub("ie$", "y", verb))
        return _suffixed(verb, "ing") if stem == verb else [stem + "ing"]
    irregular, place = _irregular("irregular_verbs"), 0 if form == "past" else -1
    if verb in irregular:
        return [irregular[verb][place]]
    regular = _suffixed(verb, "ed")
    if re.search("(e|[^aeiou]y)$", verb):
        regular = [re.sub("y$", "i", verb).removesuffix("e") + "ed"]
    if (parts := _PREFIX.fullmatch(verb)) and parts[2] in irregular:
        return [parts[1] + irregular[parts[2]][place], *regular]
    return regular


def _suffixed(verb: str, ending: str) -> list[str]:
    if verb.endswith("ic"):
        return [f"{verb}k{ending}"]
    if not _DOUBLES.search(verb):
        return [verb + ending]
    doubled = verb + verb[-1] + ending
    one_syllable = len(re.findall("[aeiou]+", verb)) == 1
    return [doubled] if one_syllable else [verb + ending, doubled]


def classes_of(nouns: pl.Series) -> pl.Series:
    """`noun_classes` for a column; null for a noun that is not listed."""
    return nouns.replace_strict(noun_classes(), default=None, return_dtype=pl.String).alias("class")
