"""Choose the verbs and nouns that the scorer covers, from WordNet and word frequencies alone."""

import math

import polars as pl
from lemminflect import getInflection
from nltk.corpus import names, wordnet
from wordfreq import zipf_frequency

from recipes.default.prompts import forms
from selpref.store import Store

_VERBS = 7100
_PHRASAL_COUNT = 50
_NOUNS = 39_000
_COMPOUNDS = 3500
_NAME_COUNT = 10
_KINDS_OF_NAME = {"place": "town", "collective": "organization"}
_PRONOUNS = {"man": "he him", "woman": "she her"} | {
    "person": "i me you we us they them someone somebody everyone everybody anyone anybody"
}


def zipf(word: str) -> float:
    """log₁₀ of a word's occurrences in a billion words of today's English."""
    return zipf_frequency(word.replace("_", " "), "en")


def plural(noun: str) -> str:
    return (getInflection(noun, "NNS") or [noun])[0]


def _counts(counts: Store, upos: str) -> dict[str, int]:
    rows = counts.scan("words").filter(upos=upos).group_by("lemma").agg(pl.col("count").sum())
    return dict(rows.sort("lemma").collect().iter_rows())


def choose_verbs(counts: Store) -> list[str]:
    """WordNet's verbs and the corpus's common phrasal verbs, commonest first."""

    def frequency(verb: str) -> float:  # the commonest form may be a noun or an adjective
        low, middle, high = sorted(zipf(forms(verb)[tag]) for tag in ("VB", "VBN", "VBG"))
        return (low + middle) / 2 + high / 100

    seen = _counts(counts, "VERB")
    known = {verb for verb in wordnet.all_lemma_names("v") if verb.replace("-", "").isalpha()}
    scores = {verb: frequency(verb) + min(seen.get(verb, 0), 10) / 100 for verb in known}
    scores = {verb: score - 3 * ("-" in verb) for verb, score in scores.items() if len(verb) > 1}
    chosen = sorted(scores, key=lambda verb: (-scores[verb], verb))[:_VERBS]
    # A phrasal verb ranks with the simple verbs that the corpus has as often.
    ranked = sorted((seen.get(verb, 0) for verb in chosen), reverse=True)
    ranks = {verb: float(rank) for rank, verb in enumerate(chosen)}
    for verb, count in seen.items():
        head, _, particle = verb.partition("_")
        least = _PHRASAL_COUNT / 5 if wordnet.lemmas(verb, "v") else _PHRASAL_COUNT
        if particle and head in known and count >= least:
            ranks[verb] = 1.5 * sum(other > count for other in ranked)
    return sorted(ranks, key=lambda verb: (ranks[verb], verb))


def choose_nouns(counts: Store, has_vector: set[str]) -> pl.DataFrame:
    """`noun`, its `zipf` frequency as a noun, and whether it is `familiar`; commonest first."""
    common, proper = _counts(counts, "NOUN"), _counts(counts, "PROPN")
    as_noun = pl.col("upos").replace_strict({"NOUN": 1.0, "PROPN": 0.25}, default=0.0)
    noun_share = ((pl.col("count") * as_noun).sum() + 1) / (pl.sum("count") + 1)
    shares = dict(counts.scan("words").group_by("form").agg(noun_share).collect().iter_rows())
    first_names = {name.lower() for name in names.words()}
    lemmas = {
        lemma.name()
        for synset in wordnet.all_synsets("n")
        if not synset.instance_hypernyms()
        for lemma in synset.lemmas()
    }
    known = {lemma.lower() for lemma in lemmas}
    newer = {  # what WordNet lacks: smartphone, podcast
        noun
        for noun in common
        if noun in has_vector and shares.get(noun, 0) > 0.5 and zipf(plural(noun)) > 1.5
        if not wordnet.synsets(noun) and not wordnet.synsets(noun + "g")  # "goin"
    }
    rows = []
    for noun in sorted(known | newer):
        count, as_name = common.get(noun, 0), proper.get(noun, 0)
        if (
            not noun.isalpha()
            or len(noun) < 2
            or (noun in first_names and as_name > 50 * count + 9)
        ):
            continue
        spellings = {noun, plural(noun)}
        frequency = math.log10(sum(10 ** zipf(form) * shares.get(form, 1) for form in spellings))
        plain = noun in lemmas and 2 * count >= as_name and shares.get(noun, 0) > 0.2
        familiar = plain and frequency > 3 and count >= 10 and len(noun) > 2
        priority = frequency + (noun in lemmas) + (noun in has_vector)
        rows.append((noun, frequency, familiar and not _offensive(noun), priority))
    nouns = pl.DataFrame(rows, ["noun", "zipf", "familiar", "priority"], orient="row")
    nouns = nouns.sort("priority", "noun", descending=[True, False]).head(_NOUNS).drop("priority")
    compounds = _compounds(lemmas, set(nouns["noun"]), has_vector)
    return pl.concat([nouns, compounds]).sort("zipf", "noun", descending=[True, False])


def _offensive(noun: str) -> bool:
    """Whether WordNet marks the first sense as a slur or an obscenity."""
    marks = {"ethnic_slur.n.01", "obscenity.n.02", "disparagement.n.01"}
    senses = wordnet.synsets(noun, "n")[:1]
    return any(mark.name() in marks for sense in senses for mark in sense.usage_domains())


def _compounds(lemmas: set[str], nouns: set[str], has_vector: set[str]) -> pl.DataFrame:
    """WordNet's two-word nouns: those tagged in SemCor, then things and people in common words."""
    concrete = ("noun.artifact", "noun.food", "noun.person", "noun.location")
    scores = {}
    for lemma in lemmas:
        words = lemma.replace("-", "_").split("_")
        if len(words) == 2 and lemma.islower() and set(words) <= has_vector:
            senses = wordnet.lemmas(lemma, "n")
            tagged = sum(sense.count() for sense in senses)
            written_solid = max(zipf("".join(words)), 0)
            scores["_".join(words)] = (
                min(map(zipf, words))
                + 1.5 * (tagged > 0)
                + 0.5 * written_solid
                + 1.0 * (senses[0].synset().lexname() in concrete)
                - 1.0 * (words[1] not in nouns)
            )
    chosen = sorted(scores, key=lambda noun: (-scores[noun], noun))[:_COMPOUNDS]
    return pl.DataFrame({"noun": chosen}).with_columns(zipf=pl.lit(3.0), familiar=False)


def stand_ins(counts: Store, nouns: set[str]) -> pl.DataFrame:
    """For a `word` outside the vocabulary, the `noun` that is scored in its place.

    Pronouns and people's names are people, other names are their WordNet class (Paris, a
    capital), and a rare noun is its base form, its commonest synonym or its class.
    """
    kinds = {}
    if counts.has("names"):
        likeliest = counts.table("names").sort("percent", "type").select("word", "type")
        kinds = {word: _KINDS_OF_NAME.get(kind, kind) for word, kind in likeliest.iter_rows()}
    found = {word: noun for noun, words in _PRONOUNS.items() for word in words.split()}
    found |= {name.lower(): "person" for name in names.words()}
    common, proper = _counts(counts, "NOUN"), _counts(counts, "PROPN")
    for name in names.words():  # with its capital, a noun that is mostly a name: Bill, Rose
        if name.lower() in nouns and proper.get(name.lower(), 0) > 2 * common.get(name.lower(), 0):
            found[name] = "person"
    seen = common | proper
    for word in sorted({*seen, *wordnet.all_lemma_names("n")} - nouns - found.keys()):
        senses = wordnet.synsets(word, "n")[:1]
        options = [wordnet.morphy(word.removesuffix("s"), "n"), word.rpartition("-")[2]]
        for sense in senses:
            classes = sense.instance_hypernyms()
            if classes and sense.lexname() == "noun.person":
                options.append("person")
            if word in seen or word.isalpha():
                for synset in (sense, *classes, *sense.hypernyms()):
                    options += sorted(synset.lemma_names(), key=zipf, reverse=True)[:1]
        if proper.get(word, 0) >= _NAME_COUNT:
            options.append(kinds.get(word))
        if noun := next((option for option in options if option in nouns), None):
            found[word] = noun
    pairs = sorted((word, noun) for word, noun in found.items() if word not in nouns)
    return pl.DataFrame(pairs, ["word", "noun"], orient="row")
