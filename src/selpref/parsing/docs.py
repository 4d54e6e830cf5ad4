"""Between spaCy's Doc and tables."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from spacy.tokens import Doc
from spacy.vocab import Vocab

_TEXTS = {"tag": "TAG", "relation": "DEP", "lemma": "LEMMA", "upos": "POS", "features": "MORPH"}


def make_doc(vocab: Vocab, words: pl.DataFrame) -> Doc:
    """A Doc of tokenised words: `form`, `norm`, `space`."""
    doc = Doc(vocab, words=words["form"].to_list(), spaces=words["space"].to_list())
    norms: Any = words["norm"].to_numpy(writable=True)  # spaCy takes one column flat, too
    return doc.from_array(["NORM"], norms)


def annotations(vocab: Vocab, docs: Iterable[Doc]) -> pl.DataFrame:
    """What a pipeline found, with `parent` as the head's row (a root's own)."""
    values = np.vstack([doc.to_array([*_TEXTS.values(), "HEAD"]) for doc in docs])
    columns = {"parent": pl.Series(np.arange(len(values)) + values[:, -1].astype(np.int64))}
    for name, hashes in zip(_TEXTS, values.T, strict=False):
        distinct, places = np.unique(hashes, return_inverse=True)
        columns[name] = pl.Series([vocab.strings[key] for key in distinct.tolist()])[places]
    return pl.DataFrame(columns).with_columns(pl.col("features").replace("_", ""))
