"""From inflected words to their base forms, and from English base forms to inflected words."""

import re
from collections.abc import Callable
from functools import cache

from selpref.language import word_lists

VERB_FORMS = ("past", "participle", "present", "ing")
NOUN_FORMS = ("plural",)

_PREFIX = re.compile("(fore|mis|out|over|re|under|un|up|with)(.+)")
_DOUBLES = re.compile("(qu|[^aeiou])[aeiou][^aeiouwxy]$")
_VOWEL_SOUND = re.compile(
    r"(?i:(?!e[uw]|onc?e\b|u[bfkrstv][aeiou]|uni(?![dmn])|unanim)[aeiou]|h(eir|onest|onou?r|our))"
    r"|[AEFHILMNORSX](-|[A-Z]{1,2}\b)|x-|8|1[18]\b"
)
_SILENT_E = re.compile(r"(i[sz]|[^eo]at|[cguv]|[^aeiourl]l|[^aeiou][aiou][dkmnprt])$")


def bases(word: str, pos: str, language: str) -> list[str]:
    """What a word could be a regular form of, the likeliest first: "hoped" → hope, hop."""
    found, single = [], []
    for ending, replacement in _endings(pos, language):
        if word.endswith(ending) and len(base := word[: -len(ending)] + replacement) > 1:
            found.append(base)
            if ending != "s" and base[-1] == base[-2]:  # stopped, quizzes
                single.append(base[:-1])
    return found + single


@cache
def _endings(pos: str, language: str) -> list[list[str]]:
    rules = word_lists(language).get("inflection", {}).get(f"{pos.lower()}_endings", "")
    return [rule.split("/") for rule in rules.split()]


def likely_base(word: str, pos: str) -> str:
    """The likeliest lemma of an inflected English word that no dictionary has."""
    if len(word) < 5 or pos == "ADJ":
        return word
    if word.endswith("s"):
        return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<![sui])s$", "", re.sub("ies$", "y", word))
    stem = re.sub("ed$|ing$", "", re.sub("ied$", "y", word))
    if pos == "NOUN" or stem == word:
        return word
    if re.search(r"([bdgmnprt])\1$", stem):
        return stem[:-1]
    return stem + "e" if _SILENT_E.search(stem) else stem


@cache
def _irregular(name: str) -> dict[str, list[str]]:
    rows = word_lists("en")["inflection"][name].split()
    return {base: forms for base, *forms in (row.split("/") for row in rows)}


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
