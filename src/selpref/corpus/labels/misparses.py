"""Repairs of the mistakes that spaCy's English parsers make most, still in spaCy's labels.

Each repair looks for a tree that no English sentence has, such as a verb with two subjects.
"""

import numpy as np
import polars as pl

from selpref.corpus.tree import NONE, Mask, Rows, Tree, rows_of
from selpref.language import word_lists


class EnglishTree(Tree):
    """Trees with Penn tags and spaCy's English labels."""

    def __init__(self, tokens: pl.DataFrame) -> None:
        super().__init__(tokens)
        self.lists: dict[str, list[str]] = word_lists("en")["arguments"]
        self.noun = self.upos("NOUN", "PROPN")

    def listed(self, *names: str) -> Mask:
        return self.lemma.among(word for name in names for word in self.lists[name])

    def first_in_sentence(self, mask: Mask) -> Rows:
        """For each token, the first token of its sentence that is among `mask`."""
        rows = rows_of(mask)[::-1]
        found = np.full(len(self.row), NONE)
        found[self.start[rows]] = rows
        return found[self.start]

    def opening(self, nouns: Rows) -> Rows:
        """The first word of each noun's phrase."""
        first = self.child(self.row < self.head)
        for _ in range(2):
            nouns = np.where(first[nouns] == NONE, nouns, first[nouns])
        return nouns

    def retag(self, rows: Rows, tag: str, upos: str, features: str) -> None:
        self.tag.set(rows, tag)
        self.upos.set(rows, upos)
        self.features.set(rows, features)
        self.noun[rows] = upos == "NOUN"

    def lift(self, rows: Rows, old: Rows, relation: str) -> None:
        """Put `rows` in the place of their ancestors `old`, which keep their other dependents."""
        self.head[rows] = self.head[old]
        self.relation.code[rows] = self.relation.code[old]
        self.attach(old, rows, relation)


def repair_clauses(t: EnglishTree) -> None:
    """Mend the outline of sentences: which word is the verb, and which its subject."""
    t.retag(
        rows_of(t.lemma("that") & t.tag("IN") & t.relation("nsubj", "nsubjpass", "dobj")),
        *("WDT", "PRON", "PronType=Int,Rel"),
    )
    _verbs_taken_for_nouns(t)
    _object_relatives(t)
    _lost_main_verbs(t)
    _garden_paths(t)
    _participles_taken_for_adjectives(t)
    _questions(t)
    _conjoined_subjects(t)
    _detached_relatives(t)


def _statements(t: EnglishTree) -> Mask:
    """The roots that are nouns although their sentence ends in a full stop."""
    return t.relation("ROOT") & t.noun & t.has(t.lemma(".") & (t.after == NONE))


def _verbs_taken_for_nouns(t: EnglishTree) -> None:
    """ "The factory exports tractors." is not one long noun phrase."""
    roots = rows_of(_statements(t))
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
    crossing |= (verb != NONE) & ~chosen & (t.head == NONE)
    t.attach(rows_of(crossing), verb[rows_of(crossing)])
    t.relation.set(crossing & ~left & t.noun, "dobj")
    t.relation.set(crossing & left & t.noun & ~t.relation("compound", "poss"), "nsubj")
    inside = rows_of(crossing & left & t.relation("det", "amod", "compound", "poss", "nummod"))
    t.attach(inside, verb[inside] - 1)
    attached = t.relation("pobj", "conj")[verbs - 1] & (t.head[verbs - 1] < verbs - 1)
    t.attach(verbs[~attached] - 1, verbs[~attached], "nsubj")
    t.attach(verbs, np.full_like(verbs, NONE), "ROOT")
    t.retag(verbs[singular[verbs]], "VBZ", "VERB", "Tense=Pres|VerbForm=Fin")
    t.retag(verbs[plural[verbs]], "VBP", "VERB", "Tense=Pres|VerbForm=Fin")


def _object_relatives(t: EnglishTree) -> None:
    """In "the ladder the painter borrowed was short", the painter is the subject of "borrowed"."""
    relation = t.relation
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
    t.retag(verb[found], "VBD", "VERB", "Tense=Past|VerbForm=Fin")


def _lost_main_verbs(t: EnglishTree) -> None:
    """A statement whose root is a noun has its main verb somewhere below."""
    relation = t.relation
    roots = rows_of(_statements(t) & t.has(relation("det")))
    opened = t.has(t.tag("WDT", "WP", "WRB", "TO") | relation("mark", "agent"))
    finite = t.tag("VBD", "VBZ", "VBP") | t.tag("VBN") & ~t.has(relation("auxpass"))
    free = finite & relation("acl", "relcl", "ccomp", "advcl", "xcomp", "dep") & ~opened
    first = t.first_in_sentence(t.upos("VERB") & ~relation("aux", "auxpass", "amod"))
    second = t.first_in_sentence(free & (t.row > first))[roots]
    first = first[roots]
    # "The pump that drains the marsh uses diesel."
    subject = t.child(relation("nsubj"))[second]
    found = (second != NONE) & (t.head[first] == roots) & (t.row[roots] < first)
    found &= (subject == NONE) | (subject > first) & ~t.has(relation("dobj"))[first]
    found &= t.tag("VBD", "VBZ", "VBP")[second] | (t.after[t.after[second]] == NONE)
    stolen = found & (subject != NONE)
    t.attach(subject[stolen], first[stolen], "dobj")
    # "The nurse filled in the form."
    alone = ~found & free[first] & (first == roots + 1) & t.tag("VBD", "VBN")[first]
    alone &= t.tag("VBD")[first] | t.has(relation("dobj"))[first] | t.lemma("the")[t.start[roots]]
    verbs = np.where(found, second, first)[found | alone]
    t.lift(verbs, roots[found | alone], "nsubj")
    t.retag(verbs[t.tag("VBN")[verbs]], "VBD", "VERB", "Tense=Past|VerbForm=Fin")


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
    verbs = rows_of(orphan & reduced[t.head] & relation("pobj")[t.before] & (t.row > t.head))
    participles = t.head[verbs]
    t.lift(verbs, participles, "acl")
    t.attach(participles - 1, verbs, "nsubj")
    t.attach(participles, participles - 1)
    t.retag(participles, "VBN", "VERB", "Tense=Past|VerbForm=Part")


def _participles_taken_for_adjectives(t: EnglishTree) -> None:
    """ "A truck hauling gravel" is a truck, not gravel."""
    relation = t.relation
    phrase = t.noun & t.has(relation("det")) & relation("npadvmod", "nsubj", "nmod", "dep")
    verbs = rows_of(t.tag("VBG") & relation("amod") & phrase[t.before])
    nouns, objects = verbs - 1, t.head[verbs]
    found = (t.head[nouns] == t.head[objects]) | (t.head[nouns] == objects)
    found &= objects > verbs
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


def _conjoined_subjects(t: EnglishTree) -> None:
    """Two subjects of one verb, with "and" after the first, are conjuncts."""
    subject = t.relation("nsubj", "nsubjpass")
    last = t.child(subject, last=True)[t.head]
    first = rows_of(subject & (last > t.row) & t.has(t.relation("cc")) & ~t.has(t.relation("conj")))
    t.attach(last[first], first, "conj")


def _detached_relatives(t: EnglishTree) -> None:
    """Hang a relative clause on its noun, also in "a man came yesterday who mends clocks"."""
    relation = t.relation
    pronouns = rows_of(
        t.listed("relative_pronouns")
        & t.tag("WDT", "WP")
        & relation("nsubj", "nsubjpass", "dobj")
        & (t.row < t.head)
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
