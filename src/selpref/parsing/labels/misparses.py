"""Repairs of the mistakes that spaCy's English parsers make most, still in spaCy's labels.

Each repair looks for a tree that no English sentence has, such as a verb with two subjects.
"""

import numpy as np

from selpref.corpus.tree import NONE, rows_of
from selpref.parsing.labels.parse import EnglishTree


def repair_clauses(t: EnglishTree) -> None:
    """Mend the outline of sentences: which word is the verb, and which its subject."""
    argument = t.relation("nsubj", "nsubjpass", "dobj")
    t.retag(rows_of(t.lemma("that") & t.tag("IN") & argument), "WDT")
    _object_relatives(t)
    _lost_main_verbs(t)
    _garden_paths(t)
    _participles_taken_for_adjectives(t)
    _questions(t)
    _double_subjects(t)
    _detached_relatives(t)


def _object_relatives(t: EnglishTree) -> None:
    """In "the ladder the painter borrowed was short", the painter is the subject of "borrowed"."""
    relation = t.relation
    # "the pie Ann baked was good" has no compound
    orphan = t.tag("VBD", "VBZ") & relation("ccomp", "xcomp") & ~t.has(relation("nsubj"))
    name = t.tag("NNP") & relation("nsubj") & t.has(relation("det")) & (t.head == t.after)
    name &= (t.tag("NN", "NNS") & relation("compound"))[t.before] & orphan[t.after[t.after]]
    modifiers = rows_of(name[t.head] & (t.row < t.head - 1))
    t.attach(modifiers, t.head[modifiers] - 1)
    t.attach(rows_of(name) - 1, rows_of(name) + 1, "nsubj")
    inner = rows_of(t.noun & relation("nsubj", "appos", "npadvmod") & t.tag("VBD", "VBN")[t.after])
    verb, link = inner + 1, t.before[t.opening(inner)]
    pronoun = t.tag("WDT", "WP")[link]
    noun = np.where(pronoun, t.before[link], link)
    noun = np.where(pronoun & t.lemma(",")[noun], t.before[noun], noun)
    found = t.noun[noun] & relation("nsubj", "nsubjpass", "ROOT")[noun]
    modifier = relation("acl")[verb] & (t.head[verb] == inner) & ~t.has(relation("agent"))[verb]
    main = t.after[verb]
    stacked = t.tag("VBD", "VBZ")[main] & (t.head[main] == verb) & relation("ROOT")[verb]
    stacked &= found & ~t.has(relation("nsubj"))[main]
    t.lift(main[stacked], verb[stacked], "dep")
    t.attach(noun[stacked], main[stacked], "nsubj")
    found = found & modifier | stacked
    t.attach(verb[found], noun[found], "relcl")
    t.attach(inner[found], verb[found], "nsubj")
    t.attach(link[found & pronoun], verb[found & pronoun], "dobj")
    t.retag(verb[found], "VBD")


def _lost_main_verbs(t: EnglishTree) -> None:
    """A statement whose root is a noun has its main verb somewhere below."""
    relation = t.relation
    roots = rows_of(t.verbless_statements() & t.has(relation("det")))
    opened = t.has(t.tag("WDT", "WP", "WRB", "TO") | relation("mark", "agent"))
    finite = t.tag("VBD", "VBZ", "VBP") | t.tag("VBN") & ~t.has(relation("auxpass"))
    free = finite & relation("acl", "relcl", "ccomp", "advcl", "xcomp", "dep") & ~opened
    first = t.first_in_sentence(t.upos("VERB") & ~relation("aux", "auxpass", "amod"))
    second = t.first_in_sentence(free & (t.row > first))[roots]
    first = first[roots]
    # "The pump that drains the marsh uses diesel."
    subject = t.child(relation("nsubj"))[second]
    found = (second != NONE) & (t.head[first] == roots) & (t.row[roots] < first)
    found &= (subject == NONE) | (subject > first) & t.noun[subject] & ~t.has(relation("dobj"))[
        first
    ]
    found &= t.tag("VBD", "VBZ", "VBP")[second] | (t.after[t.after[second]] == NONE)
    stolen = found & (subject != NONE)
    t.attach(subject[stolen], first[stolen], "dobj")
    # "The nurse filled in the form."
    alone = ~found & free[first] & (first == roots + 1) & t.tag("VBD", "VBN")[first]
    alone &= t.tag("VBD")[first] | t.has(relation("dobj"))[first] | t.lemma("the")[t.start[roots]]
    verbs = np.where(found, second, first)[found | alone]
    t.lift(verbs, roots[found | alone], "nsubj")
    t.retag(verbs[t.tag("VBN")[verbs]], "VBD")


def _garden_paths(t: EnglishTree) -> None:
    """A verb in the past tense needs a subject."""
    relation = t.relation
    orphan = t.tag("VBD") & ~t.has(relation("nsubj", "nsubjpass", "csubj", "expl", "mark"))
    # "While the man hunted the deer ran."
    verbs = rows_of(orphan & relation("ROOT") & relation("dobj")[t.before])
    verbs = verbs[(relation("advcl") & t.has(relation("mark")))[t.head[verbs - 1]]]
    t.attach(verbs - 1, verbs, "nsubj")
    # "The horse raced past the barn fell."
    subject = t.child(relation("nsubj") & t.noun)
    reduced = relation("ROOT") & t.tag("VBD") & (subject == t.row - 1) & ~t.listed("irregular_past")
    reduced &= t.has(relation("prep", "agent")) & ~t.has(relation("dobj", "cc"))
    main = t.child(orphan & ~t.lemma("be") & relation("pobj")[t.before] & (t.row > t.head))
    verbs = main[reduced & (main != NONE)]
    participles = t.head[verbs]
    t.lift(verbs, participles, "acl")
    t.attach(participles - 1, verbs, "nsubj")
    t.attach(participles, participles - 1)
    t.retag(participles, "VBN")


def _participles_taken_for_adjectives(t: EnglishTree) -> None:
    """In "a truck hauling gravel stopped", the truck stopped."""
    relation = t.relation
    phrase = t.noun & t.has(relation("det")) & relation("npadvmod", "nsubj", "nmod", "dep")
    verbs = rows_of(t.tag("VBG") & relation("amod") & phrase[t.before])
    nouns, objects = verbs - 1, t.head[verbs]
    found = (t.head[nouns] == t.head[objects]) | (t.head[nouns] == objects)
    found &= (objects > verbs) & relation("nsubj", "nsubjpass")[objects]
    verbs, nouns, objects = verbs[found], nouns[found], objects[found]
    t.lift(nouns, objects, "dobj")
    t.attach(objects, verbs)
    t.attach(verbs, nouns, "acl")


def _questions(t: EnglishTree) -> None:
    """In "which drawer did the butler open", only what follows the auxiliary is the subject."""
    relation = t.relation
    asks = t.tag("WDT", "WP", "WP$") | t.lemma("many", "much") & t.lemma("how")[t.before]
    phrase = t.noun & t.has(asks & (t.row < t.head) & (t.row - t.start < 3))
    phrase |= t.tag("WP") & (t.row == t.start)
    fronted = rows_of(phrase & (relation("aux") & ~t.tag("TO"))[t.after] & ~relation("pobj"))
    verbs = t.head[fronted + 1]
    subjects = t.child(relation("nsubj"), last=True)[verbs]
    stray = (t.noun | t.tag("PRP"))[verbs - 1] & (verbs - 1 > fronted + 1)
    subjects = np.where(subjects > fronted + 1, subjects, np.where(stray, verbs - 1, NONE))
    found = (subjects != NONE) & (subjects < verbs) & (t.head[fronted] != NONE)
    found &= ~t.listed("times", "circumstances")[fronted] & ~t.lemma("be")[verbs]
    found &= (t.head[fronted] == verbs) | (t.head[fronted] == fronted + 1)
    t.attach(subjects[found], verbs[found], "nsubj")
    t.attach(fronted[found], verbs[found], "dobj")


def _double_subjects(t: EnglishTree) -> None:
    """Of two subjects, the second is a conjunct, or else the first is an object like "whom"."""
    subject = t.relation("nsubj", "nsubjpass")
    last = t.child(subject, last=True)[t.head]
    first = rows_of(subject & (last > t.row))
    joined = t.relation("cc")[t.before[t.opening(last[first])]]
    verbs_so_far = np.cumsum(t.upos("VERB", "AUX") | t.lemma(";", ":", "-", "--", '"'))
    joined &= (verbs_so_far[first] == verbs_so_far[last[first]]) & t.noun[first]
    t.attach(last[first[joined]], first[joined], "conj")
    pronoun = t.tag("WDT", "WP")[first] & ~t.has(t.relation("dobj"))[t.head[first]]
    t.relation.set(first[pronoun & ~joined & t.relation("nsubj")[last[first]]], "dobj")


def _detached_relatives(t: EnglishTree) -> None:
    """Hang a relative clause on its noun, also in "a man came yesterday who mends clocks"."""
    relation = t.relation
    pronouns = rows_of(
        t.listed("relative_pronouns")
        & t.tag("WDT", "WP")
        & relation("nsubj", "nsubjpass", "dobj")
        & (t.child(t.row < t.head)[t.head] == t.row)
    )
    clause, before = t.head[pronouns], t.before[pronouns]
    upper = t.head[clause]
    timed = t.listed("times")
    loose = relation("advcl", "ccomp", "dep")[clause] & t.upos("VERB")[upper] & (upper < pronouns)
    adjacent = loose & t.noun[before] & ~timed[before] & (before > upper)
    adjacent &= ~(
        t.lemma("that")[pronouns] & relation("dobj")[pronouns] & relation("ccomp")[clause]
    )
    t.attach(clause[adjacent], before[adjacent], "relcl")
    verb = np.where(loose, upper, t.head[upper])
    verb = np.where(relation("prep")[verb], t.head[verb], verb)
    subject = t.child(relation("nsubj", "nsubjpass") & t.noun)[verb]
    presents = t.listed("appearance")[verb] | t.has(relation("auxpass"))[verb]
    extraposed = loose & ~adjacent | relation("relcl")[clause] & timed[upper]
    extraposed &= presents & (subject != NONE) & (subject < verb) & (verb < pronouns)
    extraposed &= ~t.lemma(",")[before] & ~t.has(relation("dobj"))[verb]
    t.attach(clause[extraposed], subject[extraposed], "relcl")
