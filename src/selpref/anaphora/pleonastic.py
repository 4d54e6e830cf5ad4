"""The "it" that stands for nothing."""

import numpy as np

from selpref.anaphora.mentions import CLASSES, Mentions
from selpref.corpus.tree import NONE, Mask


def pleonastic(m: Mentions) -> Mask:
    """What the parse marks as an expletive, and what it misses: weather, time and clefts."""
    it = (m.agrees == CLASSES.index("neuter")) & ~m.possessor & ~m.reflexive
    clause = m.climb(m.auxiliary)[m.head]
    subject = m.relation.under("nsubj") & (_ambient(m) | _cleft(m) | _extraposed(m))[clause]
    # Word order is enough for "it was raining", however that is parsed.
    rains = m.lemma("be")[m.after] & (m.listed("weather") & m.ing)[m.after[m.after]]
    empty: Mask = it & (m.relation.under("expl") | subject | rains | _anticipates(m))
    return empty


def _ambient(m: Mentions) -> Mask:
    """Clauses like "it is late", "it started to rain" and "it was cold outside"."""
    placed = m.has(m.listed("settings"))
    determined = m.has(m.relation.under("det", "nmod", "case") & ~m.relation("nmod:unmarked"))
    state = m.listed("ambient") & ~determined & ~m.verb | m.listed("weather") | m.listed("storms")
    state |= m.listed("temperatures") & (placed | placed[m.head] & m.relation("xcomp"))
    linking = m.listed("changes") | m.listed("phases") | m.listed("appearances")
    return state | linking & m.has(state & m.relation("xcomp") | m.listed("weather"))


def _cleft(m: Mentions) -> Mask:
    """Clauses like "it was the cook who left" and "it was in May that she left"."""
    relative = m.listed("relative_pronouns") & (m.row < m.head)
    clause = m.relation.under("acl", "ccomp", "advcl", "csubj") & m.has(relative) & (m.row > m.head)
    opener = m.child(relative)
    clause &= ~m.lemma(",")[m.before[opener]] & ~m.lemma("which")[opener]
    # "It is a tool that cuts" describes something.
    definite = ~m.has(m.relation("det") & m.listed("indefinite_articles"))
    definite &= m.has(m.relation("det", "nmod:poss")) | ~m.upos("NOUN")
    focus = (
        definite
        | m.has(clause & m.lemma("who", "whom")[opener])
        | (m.preposition != NONE)
        | m.has(clause & ~m.relation.under("acl"))
    )
    cleft: Mask = m.has(clause) & focus & (m.copula != NONE) & ~m.upos("ADJ", "VERB")
    return cleft | m.lemma("be") & m.verb & m.has(clause | m.has(clause) & m.relation("obl"))


def _extraposed(m: Mentions) -> Mask:
    """Clauses like "it looks as if she left", and those whose real subject comes last."""
    compares = m.has(m.relation("mark", "fixed") & m.listed("comparisons")) & m.clause
    bare = ~m.has(m.relation("xcomp", "obl"))
    later = m.row > m.head
    seems = m.listed("appearances") & bare & m.has(compares & later)
    content = m.clause & later & m.relation.under("acl", "xcomp", "ccomp", "advcl")
    content &= m.infinitive | m.gerund | m.lemma("that", "if")[m.marker]
    judges = m.listed("verdicts") & ~m.has(m.relation("obj")) & m.has(content)
    worth = m.lemma("worth") & m.has(m.gerund & m.has(m.relation("obj", "ccomp")))
    return seems | judges | worth | m.has(m.relation.under("csubj") & later)


def _anticipates(m: Mentions) -> Mask:
    """The "it" of "made it clear that she left" and "found it hard to leave"."""
    clause = m.relation("ccomp", "xcomp", "advcl") & m.clause & (m.row > m.head)
    clause &= m.infinitive | m.lemma("that")[m.marker]
    adjective = np.where(m.upos("ADV")[m.after], m.after[m.after], m.after)
    verb = m.before
    judged = m.listed("judgements")[verb] & m.upos("ADJ")[adjective]
    follows = m.has(clause)
    found: Mask = judged & (follows[adjective] | follows[verb])
    return found
