"""Settle what a parser decides by what is usual, so that an item's versions are read alike."""

from typing import Any

import polars as pl
from numpy.typing import NDArray

from selpref.corpus.tree import NONE, rows_of
from selpref.language import word_lists
from selpref.parsing.labels.parse import EnglishTree
from selpref.store import Store


def settle_attachments(store: Store, tokens: pl.DataFrame) -> pl.DataFrame:
    """English tokens with their particles, objects and phrases attached by rule."""
    if store.language != "en":
        return tokens
    t = EnglishTree(tokens)
    _stranded_prepositions(t)
    _particles(t, store)
    _times_as_objects(t)
    _relatives(t)
    _verbs_take_phrases(t)
    return t.table()


def _stranded_prepositions(t: EnglishTree) -> None:
    """In "the safe was broken into by a thief", "into by" is no preposition."""
    passive = t.has(t.relation("aux:pass"))
    word = t.upos("ADP") & ~t.relation("compound:prt") & t.lemma("by")[t.after]
    for verb in (t.before, t.before[t.before]):
        rows = rows_of(word & passive[verb] & t.relation("case")[t.after])
        t.attach(rows, verb[rows], "obl")
        t.attach(t.head[rows + 1], verb[rows], "obl:agent")


def _particles(t: EnglishTree, store: Store) -> None:
    """Read "picked up X" and "X was picked up" alike, and so "relied on X" and "X was relied on".

    The word after the verb is a particle or a preposition as it more often is in the corpus.
    """
    relation, verb, head = t.relation, t.before, t.head
    passive, has_object = t.has(relation("aux:pass")), t.has(relation("obj"))
    adjacent = t.upos("VERB")[verb] & t.upos("ADP", "ADV") & ~t.lemma("by")
    particle = adjacent & relation("compound:prt") & (head == verb) & (passive | has_object)[verb]
    stranded = adjacent & t.lemma("by")[t.after] & passive[verb]
    leading = adjacent & relation("case") & relation("obl")[head] & (head[head] == verb)
    leading &= ~(passive | has_object | relation("acl"))[verb]
    rows = rows_of(particle | stranded | leading)
    if not len(rows):
        return
    lemmas = t.tokens["lemma"]
    phrasal, governed = _uses(store, lemmas.gather(rows - 1), lemmas.gather(rows))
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


def _times_as_objects(t: EnglishTree) -> None:
    """There is an object in "wasted the day", as in its passive, but not in "left the next day"."""
    relation = t.relation
    takes = t.upos("VERB") & ~t.has(relation("obj", "aux:pass")) & ~t.listed("intransitive")
    adjacent = t.lemma("the", "a")[t.before] & (t.head == t.row - 2) & takes[t.head]
    relation.set(relation("obl:unmarked") & adjacent & ~t.has(relation("advmod", "amod")), "obj")


def _relatives(t: EnglishTree) -> None:
    """In "the ham that the salt cured", the clause lacks an object: it is a relative clause."""
    relation = t.relation
    whole = t.has(relation("obj", "ccomp", "xcomp", "aux:pass"))
    clause = relation("acl") & t.upos("VERB") & ~whole & ~t.listed("clause_nouns")[t.head]
    rows = rows_of(relation("mark") & t.lemma("that") & clause[t.head])
    relation.set(t.head[rows], "acl:relcl")
    relation.set(rows, "obj")
    t.retag(rows, "WDT")


def _verbs_take_phrases(t: EnglishTree) -> None:
    """Give the verb the instruments, places and recipients that follow its other arguments.

    A parser attaches "with a pillow" by what is plausible, and so differently in two conditions.
    """
    slots = [slot for slots in word_lists("en")["roles"].values() for slot in slots]
    case = t.relation("case")
    role = t.has(case & t.lemma.among(slot.removeprefix("pp:") for slot in slots))
    to, by = (t.has(case & t.listed(name)) for name in ("dative_markers", "agent_markers"))
    for _ in range(2):
        verb = t.head[t.head]
        marked = role | to & t.listed("dative")[verb] | by & t.has(t.relation("aux:pass"))[verb]
        argument = t.relation.under("obj", "obl") & (t.row > t.head) & t.upos("VERB")[t.head]
        rows = rows_of(t.relation("nmod") & marked & argument[t.head] & (verb != NONE))
        t.attach(rows, verb[rows], "obl")
