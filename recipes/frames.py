"""Shrink the `frames` counts for the shipped model, and lose no count in doing so.

Rare frames are not dropped: their words give way to their types. So the counts of class-based
frames, and those by verb, voice, kind and option, are those of the whole corpus.
"""

import polars as pl

from selpref.lexicon import Types, open_types
from selpref.lexicon.fillers import candidates, likeliest, type_frames
from selpref.schemas import COUNTS, FRAME_SLOTS
from selpref.store.writer import Draft

LEAST = 10  # occurrences for a frame to keep its words
BATCH = 500_000
# Animals keep their lowest type in these slots, so that a cow and a cat eat different things.
FINE = ("subj", "obj")

KEYS = COUNTS["frames"].names()[:-1]
ORDER = [
    "verb",
    "pos",
    "voice",
    *(s + part for part in ("_option", "_kind", "") for s in FRAME_SLOTS),
]


def prune_frames(draft: Draft) -> None:
    """Replace the `frames` of a draft that has WordNet and the names (see `names.add_names`)."""
    types, frames = open_types(draft), draft.scan("frames")
    sizes = frames.group_by("verb").len().sort("verb").collect()
    batches = sizes.group_by(batch=pl.col("len").cum_sum() // BATCH, maintain_order=True)
    parts = [
        _pruned(
            types, frames.filter(pl.col("verb").is_between(pl.lit(first), pl.lit(last))).collect()
        )
        for _, first, last in batches.agg(pl.first("verb"), last=pl.last("verb")).rows()
    ]
    draft.put_table("frames", pl.concat(parts), level=19)
    draft.manifest["pruning"]["frames"] = (
        f"frames seen under {LEAST} times have types, written <food>, in place of their words"
    )


def _pruned(types: Types, frames: pl.DataFrame) -> pl.DataFrame:
    typed = type_frames(types, frames, FRAME_SLOTS)
    common = pl.col("count") >= LEAST
    fine = {name: name for name in types.hierarchy.below("animal")}
    for slot in FRAME_SLOTS:
        word, chosen = pl.col(slot), pl.col(f"{slot}_type")
        pairs = typed.filter(common).select(word=word, kind=f"{slot}_kind").drop_nulls()
        usual = likeliest(candidates(types, pairs))
        typed = typed.join(
            usual, left_on=[slot, f"{slot}_kind"], right_on=["word", "kind"], how="left"
        )
        raised = chosen.replace(types.raised | (fine if slot in FINE else {}))
        cell = (
            pl.when(~common | word.str.contains("[<>]"))
            .then("<" + raised + ">")
            .when(chosen == pl.col("type"))
            .then(word)
            .otherwise(word + "<" + chosen + ">")
        )
        typed = typed.with_columns(cell.alias(slot)).drop("type")
    return typed.group_by(KEYS).agg(pl.col("count").sum()).sort(ORDER)
