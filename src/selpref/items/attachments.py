"""Settle what a parser decides case by case, so that an item's versions are read alike."""

from typing import Any

import polars as pl
from numpy.typing import NDArray

from selpref.corpus.tree import NONE, Tree, rows_of
from selpref.language import word_lists
from selpref.store import Store


def verbs_take_phrases(tokens: pl.DataFrame, language: str) -> pl.DataFrame:
    """Give the verb the instruments and places that follow its other arguments.

    A parser attaches "with a pillow" by what is plausible, and so differently in two conditions.
    """
    lists = word_lists(language)
    marks = [slot[3:] for slots in lists.get("roles", {}).values() for slot in slots]
    t = Tree(tokens)
    case = t.relation("case")
    giving = t.lemma.among(lists.get("arguments", {}).get("dative", []))
    for _ in range(2):
        verb = t.head[t.head]
        marked = t.has(case & t.lemma.among(marks)) | t.has(case & t.lemma("to")) & giving[verb]
        marked |= t.has(case & t.lemma("by")) & t.has(t.relation("aux:pass"))[verb]
        argument = t.relation.under("obj", "obl") & (t.row > t.head) & t.upos("VERB")[t.head]
        rows = rows_of(t.relation("nmod") & marked & argument[t.head] & (verb != NONE))
        t.attach(rows, verb[rows], "obl")
    return tokens.with_columns(t.table().select("head", "relation"))


def settle_particles(store: Store, tokens: pl.DataFrame) -> pl.DataFrame:
    """Read "picked up X" and "X was picked up" alike, and so "relied on X" and "X was relied on".

    The word after the verb is a particle or a preposition as it more often is in the corpus.
    """
    t = Tree(tokens)
    relation, verb, head = t.relation, t.before, t.head
    passive, has_object = t.has(relation("aux:pass")), t.has(relation("obj"))
    adjacent = t.upos("VERB")[verb] & t.upos("ADP", "ADV") & ~t.lemma("by")
    particle = adjacent & relation("compound:prt") & (head == verb) & (passive | has_object)[verb]
    by = t.lemma("by")[t.after] & passive[verb]
    stranded = adjacent & by & ~particle
    leading = adjacent & relation("case") & relation("obl")[head] & (head[head] == verb)
    leading &= ~(passive | has_object)[verb]
    rows = rows_of(particle | stranded | leading)
    if store.language != "en" or not len(rows):
        return tokens
    phrasal, governed = _uses(store, tokens["lemma"].gather(rows - 1), tokens["lemma"].gather(rows))
    particles, prepositions = rows[phrasal > governed], rows[phrasal < governed]

    phrases = particles[leading[particles]]
    t.attach(head[phrases], phrases - 1, "obj")
    t.attach(particles, particles - 1, "compound:prt")
    alone = prepositions[passive[prepositions - 1]]
    t.attach(alone, alone - 1, "obl")
    t.upos.set(alone, "ADP")
    before_object = prepositions[particle[prepositions] & ~passive[prepositions - 1]]
    objects = t.child(relation("obj"))[before_object - 1]
    t.attach(before_object, objects, "case")
    relation.set(objects, "obl")
    return tokens.with_columns(t.table().select("head", "relation", "upos"))


def _uses(store: Store, verbs: pl.Series, words: pl.Series) -> tuple[NDArray[Any], NDArray[Any]]:
    """How often each pair was seen before a noun as a phrasal verb, and as verb and preposition."""
    pairs = pl.DataFrame({"pair": verbs + "_" + words})
    frames = store.scan("frames").filter(
        pl.col("verb").is_in([*verbs.unique(), *pairs["pair"].unique()]), pos="VERB"
    )
    objectless = pl.col("obj").is_null()
    for name, pair, kind in (
        ("phrasal", pl.col("verb"), ~objectless),
        ("governed", pl.col("verb") + "_" + pl.col("pp_option"), objectless),
    ):
        seen = frames.filter(kind).group_by(pair=pair).agg(pl.sum("count").alias(name)).collect()
        pairs = pairs.join(seen, on="pair", how="left", maintain_order="left").fill_null(0)
    return pairs["phrasal"].to_numpy(), pairs["governed"].to_numpy()
