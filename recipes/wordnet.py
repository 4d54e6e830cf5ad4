"""Derive the tables that `selpref.wordnet` reads from WordNet 3.0, as NLTK distributes it."""

from pathlib import Path

import polars as pl

from selpref.store.writer import Draft

LEVEL = 19


def add_wordnet(draft: Draft, nltk_data: Path) -> None:
    """Add `wordnet_synsets`, `wordnet_senses` and `wordnet_verbs`."""
    import nltk
    from nltk.corpus import wordnet

    nltk.data.path.insert(0, str(nltk_data))
    parents = {
        synset: sorted(synset.hypernyms()) + sorted(synset.instance_hypernyms())
        for synset in wordnet.all_synsets("n")
    }
    ancestors = {}  # filled so that a synset follows its hypernyms

    def place(synset):
        if synset not in ancestors:
            above = [place(parent) for parent in parents[synset]]
            ancestors[synset] = {len(ancestors)}.union(*above)
        return ancestors[synset]

    number = {synset: max(place(synset)) for synset in parents}
    synsets = pl.DataFrame(
        [
            (
                synset.name(),
                synset.lexname(),
                bool(synset.instance_hypernyms()),
                [number[parent] for parent in _main_first(parents[synset])],
                sorted(above),
            )
            for synset, above in ancestors.items()
        ],
        schema={
            "name": pl.String,
            "lexname": pl.String,
            "instance": pl.Boolean,
            "parents": pl.List(pl.UInt32),
            "ancestors": pl.List(pl.UInt32),
        },
        orient="row",
    )
    by_offset = {synset.offset(): synset for synset in parents}
    senses = []
    for line in (Path(nltk_data) / "corpora/wordnet/index.sense").read_text("utf-8").splitlines():
        key, offset, sense, count = line.split()
        lemma, _, kind = key.partition("%")
        if kind.startswith("1"):  # a noun
            synset = by_offset[int(offset)]
            capitalised = lemma not in synset.lemma_names()
            senses.append((lemma, int(sense), number[synset], int(count), capitalised))
    schema = {
        "lemma": pl.String,
        "sense": pl.UInt8,
        "synset": pl.UInt32,
        "count": pl.Int64,
        "capitalised": pl.Boolean,
    }
    draft.put_table("wordnet_synsets", synsets, level=LEVEL)
    draft.put_table(
        "wordnet_senses",
        pl.DataFrame(senses, schema=schema, orient="row").sort("lemma", "sense"),
        level=LEVEL,
    )
    verbs = pl.DataFrame({"lemma": sorted(wordnet.all_lemma_names("v"))})
    draft.put_table("wordnet_verbs", verbs, level=LEVEL)


def _main_first(parents):
    """A synset's main hypernym is its deepest: a person is an organism, before a causal agent."""
    return parents if len(parents) < 2 else sorted(parents, key=lambda parent: -parent.max_depth())
