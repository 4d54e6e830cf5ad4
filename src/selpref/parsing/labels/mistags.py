"""Repairs of sentences whose verb was tagged as a noun, still in spaCy's English labels."""

import numpy as np

from selpref.corpus.tree import NONE, rows_of
from selpref.parsing.labels.parse import EnglishTree


def repair_tags(t: EnglishTree) -> None:
    """Find the verb of a sentence that seems to have none."""
    _verbs_taken_for_nouns(t)
    _conjoined_verbs_taken_for_nouns(t)
    _questions_with_no_verb(t)


def _verbs_taken_for_nouns(t: EnglishTree) -> None:
    """The statement "The factory exports tractors." is not one long noun phrase."""
    roots = rows_of(t.verbless_statements())
    roots = roots[t.first_in_sentence(t.upos("VERB", "AUX"))[roots] == NONE]
    opens_object = t.tag("DT", "PRP$", "JJ", "NN", "NNS", "CD")[t.after]
    singular = t.tag("NNS") & t.tag("NN")[t.before] & t.tag("DT", "IN", "PRP$")[t.start]
    plural = t.tag("NN") & t.tag("NNS")[t.before]
    verbs = t.first_in_sentence((singular | plural) & opens_object)[roots]
    verbs = verbs[verbs != NONE]
    if not len(verbs):
        return
    chosen = np.zeros(len(t.row), np.bool_)
    chosen[verbs] = True
    verb = t.first_in_sentence(chosen)
    left = t.row < verb
    crossing = (verb != NONE) & ~chosen & np.where(left, t.head >= verb, t.head <= verb)
    crossing |= (verb != NONE) & ~chosen & ((t.head == NONE) | (t.after == NONE))
    t.attach(rows_of(crossing), verb[rows_of(crossing)])
    t.relation.set(crossing & ~left & t.noun, "dobj")
    t.relation.set(crossing & left & t.noun & ~t.relation("compound", "poss"), "nsubj")
    inside = rows_of(crossing & left & t.relation("det", "amod", "compound", "poss", "nummod"))
    t.attach(inside, verb[inside] - 1)
    attached = t.relation("pobj", "conj")[verbs - 1] & (t.head[verbs - 1] < verbs - 1)
    t.attach(verbs[~attached] - 1, verbs[~attached], "nsubj")
    t.attach(verbs, np.full_like(verbs, NONE), "ROOT")
    t.retag(verbs[singular[verbs]], "VBZ")
    t.retag(verbs[plural[verbs]], "VBP")


def _conjoined_verbs_taken_for_nouns(t: EnglishTree) -> None:
    """In "the firm imports and sells coffee", "imports" is a verb like "sells"."""
    relation = t.relation
    partner = relation("conj") & t.tag("VBZ") & ~t.has(relation("nsubj", "nsubjpass", "expl"))
    modified = relation("compound", "amod")[t.before] & t.lemma("and", "or", ",")[t.after]
    verb = relation("ROOT") & t.tag("NNS") & t.has(partner) & modified & t.has(relation("det"))
    modifiers = rows_of(verb[t.head] & relation("det", "amod", "compound", "poss"))
    t.attach(modifiers, t.head[modifiers] - 1)
    verbs = rows_of(verb)
    t.attach(verbs - 1, verbs, "nsubj")
    t.retag(verbs - 1, "NN")
    t.retag(verbs, "VBZ")


def _questions_with_no_verb(t: EnglishTree) -> None:
    """In "which wine did the waiter pour?", "waiter pour" is no compound."""
    word = t.upos("NOUN", "ADJ")
    verbs = rows_of(t.tag("NN") & t.lemma("?")[t.after] & word[t.before])
    do = t.before[t.before[verbs - 1]]
    found = t.lemma("do")[do] & t.tag("DT", "PRP$")[t.after[do]] & (do > t.start[do])
    found &= t.tag("WDT", "WP", "WP$", "WRB")[t.start[do]] & (do - t.start[do] <= 3)
    found &= t.first_in_sentence(t.upos("VERB", "AUX"))[verbs] == do
    verbs, do = verbs[found], do[found]
    for offset in (2, 3):
        modifiers = do[do - offset >= t.start[do]] - offset
        t.attach(modifiers, modifiers + offset - 1)
    t.attach(do - 1, verbs)
    t.attach(do, verbs, "aux")
    t.attach(verbs - 2, verbs - 1)
    t.attach(verbs - 1, verbs, "nsubj")
    t.attach(verbs + 1, verbs, "punct")
    t.attach(verbs, np.full_like(verbs, NONE), "ROOT")
    t.retag(verbs - 1, "NN")
    t.retag(verbs, "VB")
