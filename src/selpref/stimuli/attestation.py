"""What the corpus says of a word with a verb: a second opinion, since a search for the most
extreme fits also finds the scorer's worst mistakes."""

import polars as pl

from selpref.lexicon import open_types
from selpref.scorers import Scorer

USUAL = 0.1  # from this share of a role, nouns of a type are not implausible in it


def attest(scorer: Scorer, events: pl.DataFrame, slot: str) -> pl.DataFrame:
    """For each event, how often the verb was `seen` with the noun in a slot, and `kin`: the share
    of that slot which nouns of the same broad type fill. For the verb, the noun is the last.

    Both are null where the corpus has no such slot to look in.
    """
    roles = events.drop("verb", "preposition", "oblique", strict=False).columns
    role = slot if slot != "verb" else next(reversed(roles), "oblique")
    if role == "oblique":
        return pl.DataFrame(schema={"seen": pl.Int64, "kin": pl.Float64}).clear(events.height)
    pairs = pl.DataFrame(
        {"verb": events["verb"], "head": scorer.vocabulary.nouns(events[role])["word"]}
    )
    counts = scorer.counts(pairs["verb"].drop_nulls().unique(), role)
    heads = pl.concat([pairs["head"], counts["head"]]).drop_nulls().unique()
    types = open_types(scorer.store).describe(heads).select("super", head="word")
    shares = (
        counts.join(types, on="head")
        .group_by("verb", "super")
        .agg(pl.col("count").sum())
        .select("verb", "super", kin=pl.col("count") / pl.col("count").sum().over("verb"))
    )
    for table, keys in ((types, ["head"]), (counts, ["verb", "head"]), (shares, ["verb", "super"])):
        pairs = pairs.join(table, on=keys, how="left", maintain_order="left")
    return pairs.select(pl.col("count").alias("seen"), "kin").fill_null(0)
