"""Count what no English sentence has in a parse, such as a verb after "the"."""

import numpy as np
import polars as pl

from selpref.corpus.tree import NONE
from selpref.language import word_lists
from selpref.parsing.items.word_classes import OPENERS
from selpref.parsing.labels.parse import EnglishTree

_GRAVE = 3  # what a fault counts for that leaves no reading
_ATTESTED = 20  # uses from which a word's classes in the corpus count as evidence


def count_faults(tokens: pl.DataFrame) -> pl.Series:
    """For each token, the faults of its whole document. The worst kinds count for more."""
    t = EnglishTree(tokens)
    relation, tag, upos = t.relation, t.tag, t.upos
    lists = word_lists("en")["arguments"]
    verbal, uses, critical = (
        np.append(tokens[name].to_numpy(), 0) for name in ("verbal", "uses", "critical")
    )
    attested = uses >= _ATTESTED
    verb, noun = upos("VERB"), upos("NOUN", "PROPN")
    root = t.head == NONE
    subjects = relation.under("nsubj", "csubj", "expl")
    subject, helped = t.has(subjects), t.has(relation.under("aux", "cop"))
    determined, timed = t.has(relation("det", "nmod:poss")), t.lemma.among(lists["times"])
    opener = (t.lemma.among(OPENERS) | tag("POS"))[t.before]
    modifier = relation("amod", "compound")
    finite = verb & tag("VBD", "VBZ", "VBP")
    passive = t.has(relation("aux:pass"))
    two_objects = t.lemma.among(lists["dative"] + lists["double_object"])
    small_clause = t.lemma.among(lists["small_clause"] + lists["object_control"])
    by = t.lemma("by")[t.after]
    comma = t.has(upos("PUNCT")) | t.has(upos("PUNCT") & (t.after != NONE))[t.head]
    last = t.after == NONE
    ends = np.append(tokens["document"].is_last_distinct().to_numpy(), True)
    grave = [
        root & ~verb & ~upos("AUX") & ~t.has(relation("cop")),  # no verb
        (critical > 0) & (~verb | modifier),
        last & ~ends & ~upos("PUNCT"),  # a sentence that ends at no stop
        verb & opener & ~modifier,
    ]
    slight = [
        root & verb & ~subject & ~tag("VB"),
        root & tag("VBN", "VBG") & ~helped,
        root & tag("VB") & subject & ~helped,
        finite & ~subject & ~relation("conj", "amod") & ~t.has(relation("mark")),
        subjects & (t.child(subjects, last=True)[t.head] != t.row),
        relation("obj") & (t.child(relation("obj"), last=True)[t.head] != t.row),
        relation("obj") & (passive & ~two_objects)[t.head],
        relation("iobj") & ~two_objects[t.head] & ~t.has(relation("case")),
        relation("dep"),
        root & t.has(relation("mark")),
        relation("conj") & ~t.has(relation("cc")) & ~comma,
        relation("ccomp", "xcomp") & tag("VBN") & ~subject & ~helped & ~small_clause[t.head],
        relation.under("obj", "nsubj", "compound") & verb & ~tag("VBG"),
        relation("acl:relcl") & ~verb & ~helped,
        (modifier | relation("det")) & upos("PRON")[t.head],
        relation("appos") & ~comma & ~upos("PROPN"),
        relation("obl:unmarked") & noun & determined & ~timed,
        relation.under("ccomp", "advcl", "xcomp", "acl") & noun & ~helped & subject,
        relation("xcomp")
        & noun
        & ~t.has(relation("obj"))[t.head]
        & (~passive & verb)[t.head]
        & ~t.lemma("become", "remain", "seem")[t.head],
        relation("det") & t.lemma.among(OPENERS) & (~noun[t.head] | (t.head < t.row)),
        relation("det") & (t.child(relation("det"), last=True)[t.head] != t.row),
        t.lemma.among(OPENERS[:3]) & ~relation("det"),
        relation("acl") & verb & tag("VBN", "VBD") & t.has(relation("obj")) & ~two_objects,
        relation("acl") & finite & ~t.has(relation("mark")) & ~subject,
        upos("ADJ") & by & (verbal > 0) & t.has(relation("cop")),
        ~verb & ~upos("AUX") & ~opener & ~modifier & attested & (verbal > 0.97),
        modifier & noun[t.before] & (t.head[t.before] >= t.row) & (verbal > 0.8),
        verb & attested & (verbal < 0.005) & ~helped & ~t.has(relation("mark")) & (critical == 0),
        relation("ccomp") & tag("VB") & subject & ~helped & t.lemma("do")[t.head],
        relation("acl") & (critical > 0) & ~t.has(t.row != NONE),
        root & verb & ~passive & t.has(relation("obl:agent")),
    ]
    faults = pl.Series((_GRAVE * np.sum(grave, axis=0) + np.sum(slight, axis=0))[:NONE])
    return (
        tokens.select("document", faults=faults)
        .select(pl.sum("faults").over("document"))
        .to_series()
    )
