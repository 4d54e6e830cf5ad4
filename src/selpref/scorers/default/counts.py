"""What a corpus says about a slot: which nouns it has seen there, and what they are like."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import polars as pl

from selpref.roles import slots_of
from selpref.scorers.arrays import Matrix
from selpref.scorers.default.space import unit
from selpref.store import Store
from selpref.store.counts import NOMINAL, scan_triples

# A name or a pronoun says less about a slot than a common noun does.
_KINDS = {"common": 1.0, "name": 0.25, "pronoun": 0.25}


def noun_triples(store: Store, *, adjectives: bool = True) -> pl.LazyFrame:
    """`verb`, `slot`, `noun`, `count`. For `amod`, the adjective takes the place of the verb."""
    count = pl.col("count").cast(pl.Float64)
    weighted = count * pl.col("kind").replace_strict(_KINDS, default=0.0)
    arguments = scan_triples(store, kinds=NOMINAL).select(
        "verb", "slot", noun="head", count=weighted
    )
    modified = scan_triples(store, pos="NOUN", slots="amod")
    modified = modified.select(verb="head", slot="slot", noun="verb", count=count)
    return pl.concat([arguments, modified]) if adjectives else arguments


def seen_in_role(
    store: Store, role: str, nouns: pl.DataFrame, among: pl.LazyFrame | None = None
) -> pl.DataFrame:
    """The `nouns` (`noun`, `share` of all fillers) seen in a role, `among` some `noun_triples`.

    Returns `verb`, the noun's `row`, `count`, and two measures that would be zero for a noun that
    was never seen: `association`, a smoothed PMI, and `attested`, which nears 1 by a count of 3.
    """
    triples = noun_triples(store, adjectives=role == "amod") if among is None else among
    triples = triples.filter(pl.col("slot").is_in(slots_of(role, store.language)))
    count = pl.col("count")
    expected = count.sum().over("verb") * pl.col("share")
    return (
        triples.join(nouns.lazy().select("noun", "share").with_row_index("row"), on="noun")
        .group_by("verb", "row")
        .agg(count.sum(), pl.col("share").first())
        .sort("verb", "row")
        .with_columns(association=(count / (expected + 1)).log1p(), attested=1 - (-count).exp())
        .drop("share")
        .collect()
    )


def seen_logit(weights: Mapping[str, float]) -> pl.Expr:
    """What having been seen adds to a noun's logit, from the columns of `seen_in_role`."""
    return pl.sum_horizontal(weights[name] * pl.col(name) for name in ("association", "attested"))


def prototypes(seen: pl.DataFrame, vectors: Matrix) -> tuple[pl.Series, Matrix]:
    """The verbs of `seen`, and the direction of each one's fillers, the most telling foremost."""
    verbs = seen["verb"].rle().struct.unnest()
    weights = (seen["association"] * seen["count"] ** 0.25).cast(pl.Float32).to_numpy()
    rows = seen["row"].to_numpy()
    sums = np.empty((verbs.height, vectors.shape[1]), np.float32)
    for verb, (start, end) in enumerate(pairwise([0, *verbs["len"].cum_sum()])):
        sums[verb] = weights[start:end] @ vectors[rows[start:end]]
    return verbs["value"].alias("verb"), unit(sums)
