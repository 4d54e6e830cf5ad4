"""What is known of an item's words apart from its parse: their classes in the model's corpus."""

from typing import NamedTuple

import polars as pl

from selpref.language import word_lists
from selpref.store import Store
from selpref.store.counts import class_shares
from selpref.store.lookup import Vocabulary

OPENERS = ["the", "a", "an", "every", "my", "your", "his", "its", "our", "their"]
_OPEN_TAGS = "^(NN|VB|JJ|RB$|FW|UH|XX|ADD|AFX)"
_AUXILIARIES = ["be", "have", "do"]
_CLASSES = {
    "verbal": ["VERB", "AUX"],
    "nominal": ["NOUN", "PROPN"],
    "adverbial": ["ADV"],
    "closed": ["ADP", "DET", "PRON", "SCONJ", "CCONJ", "PART", "NUM"],
}


class Word(NamedTuple):
    """A row of `describe_words`."""

    form: str
    lemma: str
    tag: str
    spaced: bool  # after a space
    verb: str  # the lemma that it has if it is a verb
    verbal: float  # the share of its uses that are a verb's
    nominal: float
    open: bool  # a noun, adjective or lexical verb
    adverb: bool
    name: bool
    time: bool
    dative: bool
    opens_phrase: bool  # "the", "his", "'s"
    may_be_verb: bool
    critical: bool  # the verb that the user named


def describe_words(store: Store, raw: pl.DataFrame, verbs: pl.Series) -> pl.DataFrame:
    """For each token: its `item`, its `uses` in the corpus, and the fields of `Word`."""
    vocabulary, lists = Vocabulary.of(store), word_lists(store.language).get("arguments", {})
    words = raw.select(
        "form",
        "lemma",
        "tag",
        "upos",
        item=pl.col("document").cast(pl.Int64),
        word=pl.col("form").str.to_lowercase(),
        spaced=(pl.col("start") > pl.col("end").shift().over("document")).fill_null(False),
    )
    classes = {name: pl.col("upos").is_in(tags) for name, tags in _CLASSES.items()}
    shares = class_shares(store, words["word"].unique(), **classes).rename({"form": "word"})
    words = words.join(shares, on="word", how="left", maintain_order="left")
    word, tag, lemma = pl.col("word"), pl.col("tag"), pl.col("lemma")
    as_verb = tag.str.starts_with("VB") | (pl.col("upos") == "VERB")
    looked_up = vocabulary.verbs(words["word"], inflected=True)["word"]
    inflected = (pl.lit(looked_up) != word) | word.str.contains("..ed$")
    guessed = {
        "verbal": pl.when(word.str.ends_with("ed")).then(0.8).otherwise(as_verb * 0.5),
        "nominal": ~word.str.contains("(ed|ly)$") * 0.5,
        "adverbial": word.str.ends_with("ly") * 1.0,
        "closed": pl.lit(0.0),
    }
    words = words.with_columns(
        *(pl.col(name).fill_null(guess) for name, guess in guessed.items()),
        pl.col("uses").fill_null(0),
        verb=pl.when(as_verb & (lemma != word)).then(lemma).otherwise(pl.lit(looked_up)),
        inflected=inflected,
    ).with_columns(pl.col("verb").fill_null(lemma))
    lexical = tag.str.contains(_OPEN_TAGS) & (pl.col("closed") < 0.5) & word.str.contains(r"^\w")
    lexical &= ~(as_verb & lemma.is_in(_AUXILIARIES)) & (pl.col("adverbial") < 0.5)
    opens_phrase = word.is_in(OPENERS) | (tag == "POS")
    name = pl.col("form").str.contains(r"^\p{Lu}\p{Ll}") & tag.str.starts_with("NNP")
    words = words.with_columns(
        open=lexical,
        adverb=(pl.col("adverbial") >= 0.5) | (lemma == "not"),
        name=name & ~opens_phrase.shift(fill_value=False),
        time=lemma.is_in(lists.get("times", [])),
        dative=pl.col("verb").is_in(lists.get("dative", []) + lists.get("double_object", [])),
        opens_phrase=opens_phrase,
    )
    critical = _critical(words, vocabulary, verbs)
    possible = pl.col("open") & ((pl.col("verbal") > 0) | pl.col("inflected") | as_verb)
    return words.with_columns(critical=critical, may_be_verb=possible | critical)


def _critical(words: pl.DataFrame, vocabulary: Vocabulary, verbs: pl.Series) -> pl.Series:
    """In each item, the one word that is the named verb, be it named as written or by its lemma."""
    readings = [vocabulary.verbs(verbs, inflected=way)["word"] for way in (True, False)]
    lemmas = [lemma.str.extract("^([^_ ]+)").gather(words["item"]) for lemma in readings]
    written = verbs.str.to_lowercase().str.extract_all(r"\w+").gather(words["item"])
    as_written = pl.lit(written).list.contains(pl.col("word"))
    by_lemma = pl.any_horizontal(
        pl.col(name) == pl.lit(lemma) for name in ("verb", "word") for lemma in lemmas
    )
    rank = (
        4 * ~pl.col("opens_phrase").shift(fill_value=False)
        + 2 * as_written
        + pl.col("tag").str.starts_with("VB")
    )
    found = by_lemma | as_written & pl.col("open")
    ranked = words.select("item", rank=pl.when(found).then(rank + 8 * by_lemma))
    best = pl.int_range(pl.len()) == pl.col("rank").arg_max()
    return ranked.select(best.over("item").fill_null(False)).to_series()
