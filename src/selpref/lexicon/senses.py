"""What a slot says about its filler: a noun's likeliest sense, and the type of an unknown word."""

from collections.abc import Sequence

import polars as pl

from selpref.errors import InputError
from selpref.language.spelling import spelling
from selpref.lexicon.hierarchy import ROOT
from selpref.lexicon.types import Types, weighted_senses
from selpref.roles import canonical_role, slot_table
from selpref.store.counts import scan_triples, summed
from selpref.store.lookup import Vocabulary
from selpref.wordnet import WordNet

SMOOTHING = 40.0  # the fillers that the model-wide distribution of types counts for in a slot
SLOT_WEIGHT = 0.7  # of a slot's evidence, against the frequency of a sense
_POOLING = 0.3  # n slots are worth n ** (1 - this) independent ones


def likeliest_senses(types: Types, verb: str, role: str, noun: str) -> pl.DataFrame:
    """A noun's WordNet senses in a slot, likeliest first: `sense`, `type` and `probability`."""
    wordnet = WordNet.of(types.store)
    words = Vocabulary(types.store, extra_nouns=wordnet.nouns)
    word = words.nouns(pl.Series([noun]), names=False)["word"]
    asked = _read_slots(words, [(verb, role)]).with_columns(word)
    senses = rank_senses(types, asked)
    if senses.is_empty():
        raise InputError(f"WordNet has no noun {noun!r}; guess_type can say what it may be")
    names = wordnet.synsets["name"].gather(senses["synset"])
    return senses.select(names.alias("sense"), "type", "probability")


def rank_senses(types: Types, asked: pl.DataFrame, *, frequency: bool = True) -> pl.DataFrame:
    """For each `row` of lemmas (`verb`, `role`, `word`), each `synset`, likeliest first.

        P(sense | word, slot) ∝ P(sense | word) · (P(type | slot) / P(type)) ** SLOT_WEIGHT

    Without `frequency`, all of a word's senses are taken to be as common.
    """
    asked = asked.select("verb", "role", "word").with_row_index("row")
    pairs = asked.select("word").unique()
    senses = weighted_senses(
        WordNet.of(types.store), pairs.with_columns(types.kinds(pairs["word"]))
    )
    senses = senses.with_columns(types.synset_types.gather(senses["synset"]))
    lifts = _lifts(types, _slots(types, asked), ["verb", "role", "word"])
    score = pl.col("lift").fill_null(1) ** SLOT_WEIGHT * (pl.col("weight") if frequency else 1)
    return (
        asked.join(senses, on="word")
        .join(lifts, on=["verb", "role", "word", "type"], how="left")
        .with_columns(probability=score / score.sum().over("row"))
        .sort("row", -pl.col("probability").round(12), "sense")
        .select("row", "synset", "type", "probability")
    )


def guess_type(
    types: Types, word: str, slots: Sequence[tuple[str, str]] | None = None
) -> pl.DataFrame:
    """A word's likely super types, from the company it keeps: `type` and `probability`.

    `slots` are the (verb, role) pairs that it was met in; by default, those in the model's corpus.
    What the lexicon says of the word itself is not used.
    """
    if not types.has_classes:
        raise InputError(
            f"there are no types for the language {types.store.language!r}; bring some"
        )
    words, lemma = Vocabulary.of(types.store), spelling(word)
    if slots:
        met = _slots(types, _read_slots(words, slots)).with_columns(word=pl.lit(lemma), count=1)
    else:
        met = slots_filled(
            types, [words.nouns(pl.Series([word]), names=False)["word"].item() or ""]
        )
    guesses = guess_types(types, met)
    if guesses.is_empty():
        raise InputError(
            f"the model has no typed noun in the slots of {word!r}; name some that it fills, "
            "such as [('drink', 'patient')]"
        )
    return guesses.drop("word")


def slots_filled(types: Types, words: Sequence[str]) -> pl.DataFrame:
    """Where the corpus has some words: `word`, `verb`, `pos`, `slot` and `count`."""
    rows = scan_triples(types.store, pos=None, heads=words, kinds=["common", "name"])
    return summed(rows, "verb", "pos", "slot", word="head").collect()


def guess_types(types: Types, met: pl.DataFrame) -> pl.DataFrame:
    """Naive Bayes over a table like `slots_filled`, damped, as slots are far from independent."""
    keys = ["word", "verb", "pos", "slot"]
    lifts = _lifts(types, met, keys).unique([*keys, "super"]).join(met, on=keys)
    weight = pl.col("count").sqrt()
    evidence = (weight * pl.col("super_lift").log()).sum() / weight.sum() ** _POOLING
    prior = _background(types).group_by("super").agg(pl.col("prior").sum())
    score = pl.col("prior") * (pl.col("evidence") - pl.col("evidence").max().over("word")).exp()
    return (
        lifts.group_by("word", "super")
        .agg(evidence=evidence)
        .join(prior, on="super")
        .select("word", type="super", probability=score / score.sum().over("word"))
        .sort("word", -pl.col("probability"), "type")
    )


def _read_slots(words: Vocabulary, slots: Sequence[tuple[str, str]]) -> pl.DataFrame:
    verbs = words.verbs(pl.Series([verb for verb, _ in slots]))["word"]
    return pl.DataFrame({"verb": verbs, "role": [canonical_role(role) for _, role in slots]})


def _slots(types: Types, asked: pl.DataFrame) -> pl.DataFrame:
    """A row for each slot that a row's `role` pools."""
    pooled = slot_table(asked["role"].unique(), types.store.language)
    return asked.join(pooled, on="role").with_columns(pos=pl.lit("VERB"))


def _typed_fillers(types: Types, triples: pl.LazyFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Nouns' `weight` by type. It grows with the root of the count, so that no one word rules."""
    words = (
        triples.filter(pl.col("kind") == "common")
        .group_by(*keys, "kind", word="head")
        .agg(weight=pl.col("count").sqrt().sum())
        .collect()
    )
    typed = words.join(types.shares(words), on=["word", "kind"])
    typed = typed.filter(~pl.col("type").is_in([ROOT, "nonhuman"]))
    return typed.select(*keys, "word", "type", weight=pl.col("weight") * pl.col("share"))


def _background(types: Types) -> pl.DataFrame:
    """Each `type` with its `super` type and its `prior` over all slots."""

    def make() -> pl.DataFrame:
        totals = _typed_fillers(types, scan_triples(types.store, pos=None), []).group_by("type")
        return totals.agg(prior=pl.col("weight").sum()).with_columns(
            pl.col("prior") / pl.col("prior").sum(), super=pl.col("type").replace(types.raised)
        )

    return types.store.keep(("type priors", types), make)


def _lifts(types: Types, asked: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """P(type | slots) / P(type) as `lift` and `super_lift`, for each type and each group of `keys`.

    `asked` has `verb`, `pos`, `slot` and the `word` in question, which is left out of the counts.
    """
    place = ["verb", "pos", "slot"]
    asked = asked.unique([*keys, *place])
    triples = scan_triples(types.store, pos=None, verbs=asked["verb"])
    fillers = _typed_fillers(types, triples.join(asked.lazy(), on=place, how="semi"), place)
    weight, prior = pl.col("weight"), pl.col("prior")
    everyone = asked.join(fillers.group_by(*place, "type").agg(weight.sum()), on=place)
    own = asked.join(fillers.with_columns(-weight), on=[*place, "word"])
    counts = pl.concat(part.select(*keys, "type", "weight") for part in (everyone, own))
    counts = counts.group_by(*keys, "type").agg(weight.sum())
    total, in_super, super_prior = pl.col("total"), pl.col("in_super"), pl.col("super_prior")
    super_lift = (in_super / super_prior + SMOOTHING) / (total + SMOOTHING)
    within = (weight * super_prior / prior + SMOOTHING) / (in_super + SMOOTHING)
    return (
        counts.select(keys)
        .unique()
        .join(_background(types).with_columns(super_prior=prior.sum().over("super")), how="cross")
        .join(counts, on=[*keys, "type"], how="left")
        .with_columns(weight.fill_null(0))
        .with_columns(total=weight.sum().over(keys), in_super=weight.sum().over(*keys, "super"))
        .select(*keys, "type", "super", super_lift=super_lift, lift=super_lift * within)
    )
