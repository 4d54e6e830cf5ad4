"""Distinctions among a verb's dependents that spaCy's English parsers miss or do not draw."""

import numpy as np

from selpref.corpus.tree import NONE, rows_of
from selpref.parsing.labels.parse import EnglishTree


def repair_valency(t: EnglishTree) -> None:
    """Tell objects from adverbials, particles from prepositions, and control from purpose."""
    _particles(t)
    _objects(t)
    _small_clauses(t)
    _infinitives(t)
    _dummy_subjects(t)


def _particles(t: EnglishTree) -> None:
    relation, head = t.relation, t.head
    active = t.upos("VERB") & ~t.has(relation("auxpass")) & ~relation("acl")
    has_object = t.has(relation("dobj"))
    # "put on his coat"
    noun = t.child(relation("pobj"))
    rows = rows_of(
        relation("prep") & (head == t.row - 1) & (active & ~has_object)[head] & (noun != NONE)
    )
    lemma = t.tokens["lemma"]
    pairs = lemma.gather(rows - 1) + " " + lemma.gather(rows)
    rows = rows[pairs.is_in(t.lists["phrasal_verbs"]).to_numpy() & ~t.listed("times")[noun[rows]]]
    t.attach(noun[rows], head[rows], "dobj")
    relation.set(rows, "prt")
    # "threw the bread away"
    adverb = relation("advmod") & t.listed("particles") & t.upos("VERB")[head] & (t.row > head)
    phrases = rows_of(relation("prep") & adverb[head])
    t.attach(phrases, head[head[phrases]])
    adverb &= (has_object | ~active)[head] & ~t.has(relation("prt"))[head]
    adverb &= (head == t.row - 1) | relation("dobj")[t.before]
    relation.set(adverb & ~t.has(~relation("punct")), "prt")


def _objects(t: EnglishTree) -> None:
    relation, head = t.relation, t.head
    timed = t.listed("times")
    # "left last week"
    dated = timed & t.has(t.listed("time_modifiers")) | t.listed("time_adverbs")
    relation.set(relation("dobj") & dated & ~t.listed("time_takers")[head], "npadvmod")
    # "knitted her nephew a sweater", with the sweater as adverbial, apposition or clause
    giving = t.listed("dative", "double_object") & ~t.has(relation("dative"))
    phrase = t.noun & ~timed & ~t.listed("circumstances", "quantities") & (t.row > head)
    second = rows_of(phrase & relation("npadvmod", "appos", "dobj") & t.has(relation("det")))
    before = t.before[t.opening(second)]
    verb = np.where(relation("appos")[second], head[head[second]], head[second])
    double = relation("dobj")[before] & (head[before] == verb) & giving[verb]
    relation.set(before[double], "dative")
    lone = (before == verb) & (t.upos("VERB") & ~t.listed("intransitive"))[verb]
    lone &= ~t.has(relation("dobj", "auxpass"))[verb]
    t.attach(second[double | lone], verb[double | lone], "dobj")
    receiver = t.child(relation("nsubj"))
    second = rows_of(phrase & relation("ccomp") & (receiver > head) & giving[head])
    second = second[~t.lemma("make", "find", "leave", "get")[head[second]]]
    t.attach(receiver[second], head[second], "dative")
    relation.set(second, "dobj")
    # "accused the cashier of stealing"
    gerund = relation("prep") & t.listed("object_gerund_markers")
    gerund &= t.has(relation("pcomp") & t.tag("VBG")) & relation("dobj")[head]
    rows = rows_of(gerund & t.listed("object_gerund")[head[head]])
    t.attach(rows, head[head[rows]])


def _small_clauses(t: EnglishTree) -> None:
    """In "allow them to go" and "make them happy", the lower subject is the upper object."""
    relation, tag = t.relation, t.tag
    subject = t.child(relation("nsubj", "nsubjpass"))
    finite = tag("VBD", "VBZ", "VBP", "MD")
    wh = tag("WRB", "WP", "WDT")
    small = rows_of(
        relation("ccomp")
        & (subject > t.head)
        & ~finite
        & ~t.has(relation("aux", "auxpass") & finite | relation("mark") | wh)
        & (t.upos("VERB") & ~t.has(relation("dobj")) & ~t.lemma("be"))[t.head]
        & (t.listed("small_clause")[t.head] | t.has(tag("TO")) | ~t.upos("VERB"))
    )
    t.attach(subject[small], t.head[small], "dobj")
    relation.set(small, "xcomp")


def _infinitives(t: EnglishTree) -> None:
    """After an object, an infinitive is a complement of verbs like "urge", else a purpose."""
    relation, head = t.relation, t.head
    to = t.child(t.tag("TO") & relation("aux"))
    infinitive = (to != NONE) & ~t.has(relation("nsubj", "nsubjpass", "mark") | t.tag("WRB", "WP"))
    # "in order to"
    order = t.lemma("order") & relation("pobj") & t.lemma("in")[t.before] & (head == t.before)
    aim = t.child(infinitive & (to == head + 1))
    rows = rows_of(order & (aim != NONE))
    t.attach(aim[rows], head[rows - 1], "advcl")
    t.attach(rows - 1, aim[rows], "mark")
    relation.set(rows, "fixed")
    controls = t.listed("object_control", "subject_control", "use")
    modifiers = infinitive & relation("relcl", "acl") & relation("dobj")[head]
    modifiers &= (controls & ~t.listed("optional_object"))[head[head]]
    rows = rows_of(modifiers & ~t.listed("clause_nouns")[head])
    t.attach(rows, head[head[rows]], "xcomp")
    obj = t.child(relation("dobj") & (t.row > head))
    after_object = infinitive & (obj[head] != NONE) & (obj[head] < t.row)
    unbroken = ~t.lemma(",", "order", "as")[t.before[to]]
    urges = t.listed("object_control") & ~t.listed("optional_object")
    relation.set(after_object & relation("advcl") & urges[head] & unbroken, "xcomp")
    small = t.listed("small_clause")
    relation.set(after_object & relation("xcomp") & ~(controls | small)[head], "advcl")


def _dummy_subjects(t: EnglishTree) -> None:
    """In "it is clear that she left" and "it rains", "it" stands for nothing."""
    relation, head = t.relation, t.head
    relation.set(t.tag("EX") & relation("nsubj"), "expl")
    it = t.child(t.lemma("it") & relation("nsubj", "nsubjpass"))
    infinitive = t.has(t.tag("TO") & relation("aux"))
    marked = t.has(t.lemma("that", "whether", "for") & relation("mark"))
    later = (t.row > head) & t.upos("VERB")
    that = later & relation("ccomp") & ~infinitive
    to = later & infinitive & (relation("xcomp", "ccomp") | relation("advcl") & marked)
    adjective = relation("acomp") & ~t.listed("raising_adjectives")
    evaluates = t.has(adjective | relation("attr")) & t.lemma("be", "seem", "become")
    affects = t.listed("extraposing") & t.has(relation("dobj", "dative", "npadvmod"))
    to |= later & infinitive & relation("advcl") & affects[head]
    clause = t.child(
        (evaluates | affects)[head] & (that | to) | that & t.has(relation("acomp"))[head]
    )
    verbs = rows_of((it != NONE) & (clause != NONE))
    relation.set(it[verbs], "expl")
    # "It took the crew a week to mend it": the crew mends.
    takes = t.lemma("take", "cost")
    relation.set(clause[verbs], "csubj")
    relation.set(clause[verbs[takes[verbs]]], "xcomp")
    reports = t.listed("impersonal") | t.has(relation("auxpass"))
    verbs = rows_of((it != NONE) & (t.listed("weather") | reports & t.has(that)))
    relation.set(it[verbs], "expl")
