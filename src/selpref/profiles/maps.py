"""Nouns by their likeness in the corpus space of the default scorer."""

from typing import cast

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.profiles.headwords import read_word
from selpref.profiles.seen import seen_with
from selpref.scorers import open_scorer
from selpref.scorers.default import Default
from selpref.scorers.default.space import Matrix
from selpref.store import Store

_ROUNDS = 100


def noun_map(
    store: Store, verb: str, noun: str, *, role: str = "agent", top: int = 12
) -> pl.DataFrame:
    """A noun among a verb's typical agents and patients, as in Padó, Padó & Erk's Figure 1.

    A row for each `noun`, with the `role` that it is most typical of, its `count` there, its
    cosine `similarity` to the asked noun, and `x` and `y`, where distances approximate those of
    the space. The asked noun comes first, with no role. Any other `role` adds its fillers.
    """
    scorer = _default(store)
    lemma, row = _noun(scorer, noun)
    roles = ["agent", "patient", scorer.read_role(role)]
    seen = seen_with(store, "verb", read_word(scorer, verb, "verb").lemma)
    fillers = (
        seen.filter("common", pl.col("role").is_in(roles), pl.col("noun") != lemma)
        .join(scorer.slots.nouns.with_row_index("row"), on="noun", maintain_order="left")
        .unique("noun", keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("role") < top)
    )
    if fillers.is_empty():
        raise InputError(f"{verb!r} was seen with no other noun as its agent or patient")
    vectors = scorer.slots.space[[row, *fillers["row"]]]
    x, y = _plane(vectors).T
    words = [pl.DataFrame({"noun": [lemma]}), fillers.select("noun", "role", "count")]
    return pl.concat(words, how="diagonal").with_columns(similarity=vectors @ vectors[0], x=x, y=y)


def similar_nouns(store: Store, noun: str, *, top: int = 10) -> pl.DataFrame:
    """The familiar nouns that fill slots most like a noun's: `noun`, cosine `similarity`."""
    scorer = _default(store)
    lemma, row = _noun(scorer, noun)
    space = scorer.slots.space
    return (
        scorer.slots.nouns.with_columns(similarity=np.einsum("nd,d->n", space, space[row]))
        .filter("familiar", pl.col("noun") != lemma, pl.col("similarity") > 0)
        .sort("similarity", descending=True, maintain_order=True)
        .head(top)
        .select("noun", "similarity")
    )


def _default(store: Store) -> Default:
    return cast(Default, open_scorer(store))


def _noun(scorer: Default, typed: str) -> tuple[str, int]:
    lemma = read_word(scorer, typed, "noun").lemma
    row = int(scorer.slots.noun_rows(pl.Series([lemma]))[0][0])
    if row < 0 or not scorer.slots.space[row].any():
        raise InputError(f"the corpus has too little on {typed!r} to say which nouns it is like")
    return lemma, row


def _plane(vectors: Matrix) -> Matrix:
    """Multidimensional scaling: the first two principal components, then stress majorisation."""
    wanted = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    axes, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points = np.pad(axes * sizes, ((0, 0), (0, 1)))[:, :2]
    for _ in range(_ROUNDS):
        offsets = points[:, None] - points
        ratios = wanted / np.maximum(np.linalg.norm(offsets, axis=2), 1e-6)
        points = (ratios[:, :, None] * offsets).mean(axis=1)
    return np.asarray(points, np.float32)
