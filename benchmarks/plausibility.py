"""Agreement of sentence fits with people. Usage: python benchmarks/plausibility.py RATINGS_DIR

Prints the tables of docs/results/sentences.md, which says where the rating files come from.
"""

import difflib
import sys
from pathlib import Path

import polars as pl
from ratings import table

import selpref
from selpref.items.sentences import rate_sentences
from selpref.items.text import plain_sentences

scorer = selpref.load().scorer()
fit, rating = pl.col("fit"), pl.col("rating")


def rated(sentences):
    return rate_sentences(scorer, plain_sentences([sentences]))


def wins(lead):
    """A tie or a missing fit counts half."""
    return ((lead.sign().fill_null(0) + 1) / 2).mean()


def sentences(path):
    items = pl.read_csv(path)
    items = items.hstack(rated(items["sentence"]))
    measures = {
        "Rows": pl.len(),
        "With no fit": fit.null_count(),
        "r": pl.corr(fit, rating),
        "Mean absolute error": (fit - rating).abs().mean(),
        "Rated 6 or more, fit under 4": (fit < 4).filter(rating >= 6).mean(),
        "In the error band": rating.is_between("low", "high").mean(),
    }
    sets = items.group_by("set", maintain_order=True).agg(**measures)
    pooled = items.select(set=pl.lit("all (r: their mean)"), **measures)
    table(sets.columns, [*sets.rows(), *pooled.with_columns(r=sets["r"].mean()).rows()])


def pairs(path):
    items = pl.read_csv(path)
    better, worse = rated(items["better"]), rated(items["worse"])
    named = [
        word is not None and any(word in changed for changed in _changed(*pair))
        for word, pair in zip(worse["weakest_word"], items["worse", "better"].rows(), strict=True)
    ]
    items = items.with_columns(lead=better["fit"] - worse["fit"], named=pl.Series(named))
    measures = {
        "Pairs": pl.len(),
        "The better one wins": wins(pl.col("lead")),
        "The weakest word is the changed one": pl.mean("named"),
    }
    sets = items.group_by("set", maintain_order=True).agg(**measures)
    table(sets.columns, [*sets.rows(), *items.select(set=pl.lit("all"), **measures).rows()])


def _changed(text, other):
    return [line[2:] for line in difflib.ndiff(text.split(), other.split()) if line[0] == "-"]


def reversals(path):
    items = pl.read_csv(path)
    items = items.hstack(rated(items["sentence"]))
    typical = pl.col("typical") == 1
    lead = fit.filter(typical).first() - fit.filter(~typical).first()
    leads = items.group_by("nouns", "item", "voice").agg(lead=lead)
    kinds = leads.group_by("nouns").agg(pl.len(), wins(pl.col("lead"))).sort("nouns")
    table(["Reversed nouns", "Pairs", "The plausible one wins"], kinds.rows())


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    sentences(folder / "sentences.csv")
    pairs(folder / "sentence-pairs.csv")
    reversals(folder / "reversals.csv")
