"""What a corpus says about a slot: which nouns it has seen there, and what they are like."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from selpref.scorers.default.space import Matrix, unit
from selpref.scorers.roles import slots_of
from selpref.store import Store

# A name or a pronoun says less about a slot than a common noun does.
_KINDS = {"common": 1.0, "name": 0.25, "pronoun": 0.25}


def noun_triples(store: Store) -> pl.LazyFrame:
    """`verb`, `slot`, `noun`, `count`. For `amod`, the adjective takes the place of the verb."""
    triples = store.scan("triples")
    weight = pl.col("kind").replace_strict(_KINDS, default=0.0)
    arguments = triples.filter(pl.col("pos") == "VERB", pl.col("kind").is_in(list(_KINDS)))
    return pl.concat(
        [
            arguments.select("verb", "slot", noun="head", count=pl.col("count") * weight),
            triples.filter(slot="amod").select(
                verb="head", slot="slot", noun="verb", count=pl.col("count").cast(pl.Float64)
            ),
        ]
    )


def seen_in_role(
    store: Store, role: str, nouns: pl.DataFrame, verbs: Sequence[str] | None = None
) -> pl.DataFrame:
    """The `nouns` (`noun`, `share` of all fillers) that were seen in a role of any or some verbs.

    Returns `verb`, the noun's `row`, `count`, the count that chance would give (`expected`), and
    `association`, a PMI that is smoothed so that it is zero for a noun that was never seen.
    """
    triples = noun_triples(store).filter(pl.col("slot").is_in(slots_of(role, store.language)))
    if verbs is not None:
        triples = triples.filter(pl.col("verb").is_in(verbs))
    count = pl.col("count")
    return (
        triples.join(nouns.lazy().select("noun", "share").with_row_index("row"), on="noun")
        .group_by("verb", "row")
        .agg(count.sum(), pl.col("share").first())
        .sort("verb", "row")
        .select("verb", "row", "count", expected=count.sum().over("verb") * pl.col("share"))
        .with_columns(association=(count / (pl.col("expected") + 1)).log1p())
        .collect()
    )


def prototypes(seen: pl.DataFrame, vectors: Matrix) -> tuple[pl.Series, Matrix]:
    """The verbs of `seen`, and the direction of each one's fillers, the most telling foremost."""
    verbs = seen["verb"].rle().struct.unnest()
    weights = (seen["association"] * seen["count"] ** 0.25).cast(pl.Float32).to_numpy()
    rows = seen["row"].to_numpy()
    sums = np.empty((verbs.height, vectors.shape[1]), np.float32)
    for verb, (start, end) in enumerate(pairwise([0, *verbs["len"].cum_sum()])):
        sums[verb] = weights[start:end] @ vectors[rows[start:end]]
    return verbs["value"].alias("verb"), unit(sums)
