"""Fillers that stand outside their clause: in relative clauses, and in coordinations."""

import numpy as np

from selpref.arguments.clauses import Clauses, Slot
from selpref.corpus.tree import MAX_CHAIN, NONE, Mask, Rows, rows_of


def referents(c: Clauses) -> Rows:
    """What each token stands for: itself, a relative pronoun's antecedent, or nothing."""
    pronoun = c.upos("PRON", "DET") & ~c.relation.under("det") & ~c.relation("nmod:poss")
    marked = c.features.having("PronType=Rel", ",Rel")
    opens_clause = c.upos("PUNCT", "ADP", "NOUN", "PROPN")[c.before] & (c.row < c.head)
    if "relative_pronouns" in c.lists:
        likely = c.listed("relative_pronouns") & (c.row < c.head) & ~c.tag("DT")
        likely |= c.listed("relative_pronouns") & c.relation("nmod")
    else:  # a treebank with no features
        likely = c.features("") & opens_clause & c.relation("acl:relcl")[c.head]
    rows = rows_of(pronoun & (marked | likely))
    within = ~c.relation.under("acl") & ~c.relation("advcl:relcl")
    clause = c.head[rows]
    for _ in range(MAX_CHAIN):
        clause = np.where(within[clause], c.head[clause], clause)
    noun = np.where(c.relation.under("acl")[clause], c.head[clause], NONE)
    noun[(noun > rows) & (noun < clause) | c.verb[noun]] = NONE
    # With no clause to introduce, "who" is a question word and "that" a demonstrative.
    only_relative = c.features.having("PronType=Rel") | c.tag("WDT") & ~c.lemma("what", "whatever")
    free = c.has(c.relation("acl:relcl"))[rows] & marked[rows]
    relative = ((clause != NONE) | only_relative[rows]) & ~free
    referent = c.row.copy()
    referent[rows[relative]] = noun[relative]
    return referent


def fill_relative_gaps(c: Clauses, referent: Rows, obj: Slot, stranded: Slot) -> None:
    """Find the noun's place in a relative clause with no pronoun: "the ladder she borrowed"."""
    relation = c.relation
    linked = (referent != c.row) | c.tag("WRB", "WP$", "WDT", "WP") | c.listed("relative_adverbs")
    linked &= ~c.has(relation("acl:relcl")) & ~relation.under("mark")
    for _ in range(3):  # "in the house of whose owner"
        linked |= c.has(linked & ~c.clause & ~relation.under("acl"))
    linked |= c.has(linked & relation("xcomp", "ccomp"))
    relative = relation("acl:relcl") & ~linked & (c.has_subject | c.infinitive)
    site = rows_of(relative)
    noun = c.head[site]
    loose = c.child(relation.under("obl") & c.upos("ADP") & (c.preposition == NONE))
    lower = c.child(relation("xcomp", "ccomp") & c.clause)
    takes_gap = c.listed("object_control") & ~c.listed("optional_object") & ~c.passive & obj.empty
    for _ in range(3):
        deeper = (lower[site] != NONE) & (loose[site] == NONE) & ~takes_gap[site]
        site = np.where(deeper, lower[site], site)
    strands = loose[site] != NONE
    stranded.fill(loose[site[strands]], noun[strands], "relative")
    circumstance = (c.listed("circumstances") | c.listed("times"))[noun]
    circumstance |= c.listed("clause_nouns")[noun] & c.infinitive[site]
    takes = ~strands & c.transitive[site] & ~circumstance
    obj.fill(site[takes], noun[takes], "relative")


def fill_tough_gaps(c: Clauses, obj: Slot) -> Mask:
    """In "the book is easy to read", the subject is the infinitive's object."""
    tough = c.listed("tough_adjectives")[c.head] & c.infinitive
    tough &= c.relation("xcomp", "ccomp", "advcl")
    rows = rows_of(tough & c.transitive & c.nominal[c.subject[c.head]])
    obj.fill(rows, c.subject[c.head[rows]], "tough")
    return tough


def share_between_conjuncts(c: Clauses, slot: Slot, takers: Mask) -> None:
    """Give "washed and peeled the potatoes" two objects, or two passives one agent.

    Trees hang the shared word on either verb. `takers` are the verbs that may borrow it.
    """
    later = rows_of(c.verb & c.verb[c.previous] & ~c.has_subject)
    later = later[c.passive[later] == c.passive[c.previous[later]]]
    earlier = c.previous[later]
    dependent = c.relation.under("obl", "xcomp", "ccomp", "advcl", "obj", "iobj")
    complete = c.has(dependent & (c.row > c.head))
    adjacent = ~complete[earlier] & takers[earlier] & (later - earlier <= 5)
    for _ in range(3):
        shared = slot.filler[earlier]
        fronted = (shared < earlier) & takers[later] & ~c.has(c.relation("xcomp", "ccomp"))[later]
        forward = (shared != NONE) & ((shared > later) | fronted)
        slot.fill(later[forward], shared[forward], "coordination")
        shared = slot.filler[later]
        backward = adjacent & (shared > later)
        slot.fill(earlier[backward], shared[backward], "coordination")
