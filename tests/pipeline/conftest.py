import random

import pytest

from selpref.corpus import batches, conllu
from selpref.pipeline import build
from selpref.schemas import COUNTS
from selpref.store import Store

NOUNS = ["baker", "cat", "deer", "fox", "goat", "hunter", "nurse", "pilot", "sailor", "wolf"]
VERBS = ["chase", "follow", "greet", "hear", "paint", "watch"]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """A folder of text and CoNLL-U, in large and tiny files, that makes a dozen small shards."""
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 2000)
    monkeypatch.setattr(conllu, "BLOCK_BYTES", 4000)
    monkeypatch.setattr(build, "_POOL_SECONDS", 0)
    pick = random.Random(1).choice
    folder = tmp_path / "corpus"
    folder.mkdir()
    for number, size in enumerate([200, *[4] * 20]):
        events = [(pick(NOUNS), pick(VERBS), pick(NOUNS)) for _ in range(size)]
        text = "".join(f"The {a} will {verb} the {b}.\n" for a, verb, b in events)
        trees = "".join(
            f"1 {a} {a} NOUN _ _ 2 nsubj _ _\n2 {verb}s {verb} VERB _ _ 0 root _ _\n"
            f"3 {b} {b} NOUN _ _ 2 obj _ _\n\n"
            for a, verb, b in events
        )
        (folder / f"{number:02}.txt").write_text(text, "utf-8")
        (folder / f"{number:02}.conllu").write_text(trees.replace(" ", "\t"), "utf-8")
    return folder


@pytest.fixture
def content():
    """All that a model says of its corpus."""

    def content(path):
        store = Store(path)
        counts = {name: store.table(name).rows() for name in COUNTS}
        return counts | {key: store.manifest[key] for key in ("sources", "totals", "parser")}

    return content
