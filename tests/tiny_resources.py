"""Tiny models with a WordNet and a FrameNet of their own."""

from collections import Counter

import polars as pl
from models import make_model

import selpref
from selpref.store.writer import writing


def with_resources(folder, triples, synsets, fillers=""):
    """`synsets` is "name parent word word, …", with - as the root's parent.

    `fillers` is "verb frame element slot head count, …". A head - is a clause.
    """
    counted = make_model(folder / "counts", triples)
    with writing(folder / "model") as draft:
        draft.manifest |= {"language": "en", "sources": [], "parser": None, "settings": {}}
        draft.copy_from(counted)
        _add_wordnet(draft, [row.split() for row in synsets.split(",")])
        if fillers:
            _add_framenet(draft, [row.split() for row in fillers.split(",")])
    return selpref.load(folder / "model")


def _add_wordnet(draft, rows):
    names, synsets, senses, ranks = [row[0] for row in rows], [], [], Counter()
    for number, (name, parent, *words) in enumerate(rows):
        parents = [] if parent == "-" else [names.index(parent)]
        ancestors = [*(synsets[parents[0]][-1] if parents else []), number]
        kind = names[ancestors[:2][-1]]  # the root's children are the lexicographer files
        synsets.append((f"{name}.n.01", f"noun.{kind}", False, parents, ancestors))
        for word in words:
            ranks[word] += 1
            senses.append((word, ranks[word], number, 0, False))
    columns = ["name", "lexname", "instance", "parents", "ancestors"]
    draft.put_table("wordnet_synsets", pl.DataFrame(synsets, schema=columns, orient="row"))
    columns = ["lemma", "sense", "synset", "count", "capitalised"]
    draft.put_table("wordnet_senses", pl.DataFrame(sorted(senses), schema=columns, orient="row"))


def _add_framenet(draft, rows):
    kinds = {"-": "other", "she": "pronoun"}
    roles = pl.DataFrame(
        [(*row[:5], kinds.get(row[4], "common"), int(row[5])) for row in rows],
        schema=["verb", "frame", "element", "slot", "head", "kind", "count"],
        orient="row",
    )
    sentences = pl.col("count").filter(slot="subj").sum()
    draft.put_table("framenet_roles", roles)
    draft.put_table("framenet_senses", roles.group_by("verb", "frame").agg(sentences))
