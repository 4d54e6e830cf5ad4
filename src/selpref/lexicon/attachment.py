"""Does a prepositional phrase belong to the verb or to its object?"""

import polars as pl

from selpref.lexicon.fillers import candidates, likeliest
from selpref.lexicon.frames import scan_frames
from selpref.lexicon.types import Types
from selpref.store.lookup import Vocabulary

COLUMNS = ("verb", "noun", "preposition", "object")
# Of the log odds in `evidence`. `benchmarks/attachment.py --fit` gives them.
WEIGHTS = {
    "bias": 0.0,
    "preposition": 1.0,
    "verb": 1.0,
    "noun": -1.0,
    "object": 1.0,
    "verb_object": 1.0,
    "noun_object": -1.0,
}
_HEAD_SMOOTHING = 30.0  # occurrences of a verb or noun
_OBJECT_SMOOTHING = 10.0  # objects of a preposition


def attach(types: Types, phrases: pl.DataFrame) -> pl.DataFrame:
    """For each row of `COLUMNS` as typed ("ate", "pizza", "with", "fork"): its `attachment`,
    "verb" or "noun", and the `probability` that it is the verb's."""
    odds = pl.sum_horizontal(pl.col(name) * weight for name, weight in WEIGHTS.items())
    side = pl.when(odds > 0).then(pl.lit("verb")).otherwise(pl.lit("noun"))
    return evidence(types, phrases).select(attachment=side, probability=1 / (1 + (-odds).exp()))


def evidence(types: Types, phrases: pl.DataFrame) -> pl.DataFrame:
    """Log ratios from the model's counts, each 0 where the model knows nothing:

    - `preposition`: how much more often it follows a verb with an object than a noun;
    - `verb`, `noun`: how much more often than others this one takes the preposition;
    - `object`: how much more typical this object is of the preposition after verbs than nouns;
    - `verb_object`, `noun_object`: how much more typical still it is after this verb or noun.
    """
    store = types.store
    words = store.keep("frames vocabulary", lambda: Vocabulary(store))
    asked = pl.DataFrame(
        {
            "VERB": words.verbs(phrases["verb"], inflected=True)["word"],
            "NOUN": words.nouns(phrases["noun"])["word"],
            "preposition": phrases["preposition"]
            .str.to_lowercase()
            .str.extract_all(r"\S+")
            .list.join("_"),
            "word": words.nouns(phrases["object"])["word"],
        }
    )
    objects = _objects(types, asked)
    asked = _with_class(types, asked.with_columns(types.kinds(asked["word"].fill_null(""))))
    sides = {}
    for pos in ("VERB", "NOUN"):
        side = asked.with_columns(verb=pos)
        sides[pos] = (*_prepositions(types, side, pos), *_object_fit(side, objects, pos))
    verb, noun = sides["VERB"], sides["NOUN"]
    ratios = {
        "preposition": verb[0] / noun[0],
        "verb": verb[1],
        "noun": noun[1],
        "object": verb[2] / noun[2],
        "verb_object": verb[3],
        "noun_object": noun[3],
    }
    return pl.DataFrame(ratios).select(pl.all().log(), bias=1.0)


def _count(asked: pl.DataFrame, counts: pl.DataFrame, *keys: str) -> pl.Series:
    """For each asked row, the sum of the counts that agree with it in `keys`."""
    sums = counts.group_by(keys).agg(pl.col("count").sum())
    return asked.select(keys).join(sums, keys, "left", maintain_order="left")["count"].fill_null(0)


def _prepositions(types: Types, asked: pl.DataFrame, pos: str) -> tuple[pl.Series, pl.Series]:
    """P(preposition) after any verb with an object or any noun, and its lift after this one."""
    store = types.store

    def make() -> tuple[pl.DataFrame, pl.DataFrame]:
        frames = scan_frames(store).filter(pl.col("pos") == pos)
        if pos == "VERB":
            frames = frames.filter(pl.col("obj_kind").is_not_null())
        pairs = (
            frames.group_by("verb", preposition="pp_option").agg(pl.col("count").sum()).collect()
        )
        nouns = store.scan("lemmas").filter(pl.col("upos").is_in(["NOUN", "PROPN"]))
        return pairs, pairs if pos == "VERB" else nouns.select("count", verb="lemma").collect()

    pairs, heads = store.keep(("prepositions", pos), make)
    usual = (_count(asked, pairs, "preposition") + 0.5) / (heads["count"].sum() + 1)
    together, alone = _count(asked, pairs, "verb", "preposition"), _count(asked, heads, "verb")
    return usual, (together / usual + _HEAD_SMOOTHING) / (alone + _HEAD_SMOOTHING)


def _objects(types: Types, asked: pl.DataFrame) -> pl.DataFrame:
    """The objects of the asked prepositions, with their classes. Only asked heads are named."""
    slots = ("pp:" + asked["preposition"]).unique().implode()
    triples = types.store.scan("triples").filter(pl.col("slot").is_in(slots))
    heads = pl.col("verb").is_in(pl.concat([asked["VERB"], asked["NOUN"]]).implode())
    counts = (
        triples.group_by("pos", "slot", "kind", verb=pl.when(heads).then("verb"), word="head")
        .agg(pl.col("count").sum())
        .with_columns(preposition=pl.col("slot").str.strip_prefix("pp:"))
        .collect()
    )
    return _with_class(types, counts)


def _with_class(types: Types, words: pl.DataFrame) -> pl.DataFrame:
    """Add each `word`'s super type. Numbers are a class, and one word."""
    number = pl.col("word").str.contains(r"^[\d.,:/\\-]+$")
    words = words.with_columns(word=pl.when(number).then(pl.lit("0")).otherwise("word"))
    typed = likeliest(candidates(types, words, guess=False))
    raised = (
        pl.when(pl.col("word") == "0").then("word").otherwise(pl.col("type").replace(types.raised))
    )
    return words.join(typed, ["word", "kind"], "left", maintain_order="left").with_columns(
        type=raised
    )


def _object_fit(
    asked: pl.DataFrame, objects: pl.DataFrame, pos: str
) -> tuple[pl.Series, pl.Series]:
    """P(object | preposition) on one side, and its lift after this verb or noun.

    Each estimate is drawn towards the one before it, first for the object's class and then for
    the word within its class.
    """
    own = objects.filter(pl.col("pos") == pos)
    k, usual, lift = _OBJECT_SMOOTHING, 1.0, 1.0
    for given, what in (([], "type"), (["type"], "word")):
        keys = ["preposition", *given]
        both = (_count(asked, objects, *keys, what) + 0.5) / (_count(asked, objects, *keys) + 1)
        side = (_count(asked, own, *keys, what) + k * both) / (_count(asked, own, *keys) + k)
        here = _count(asked, own, "verb", *keys, what) / side + k
        usual, lift = side * usual, here / (_count(asked, own, "verb", *keys) + k) * lift
    return usual, lift
