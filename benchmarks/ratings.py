"""Agreement with human ratings. Usage: python benchmarks/ratings.py RATINGS_DIR [--model DIR]

Prints the tables of docs/results/ratings.md, which says where the rating files come from.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import mannwhitneyu, spearmanr

import selpref


def rho(rows):
    rows = rows.drop_nulls("fit")
    return spearmanr(rows["fit"], rows["rating"]).statistic


def pairwise(rows):
    """Each typical row against each atypical one of its verb and agent; a tie or gap is half."""
    pairs = rows.filter(typical=1).join(rows.filter(typical=0), on=["verb", "given_agent"])
    return ((pairs["fit"] - pairs["fit_right"]).sign().fill_null(0).mean() + 1) / 2


def auc(rows):
    yes, no = (rows.filter(rating=label)["fit"].drop_nulls() for label in (1, 0))
    return mannwhitneyu(yes, no).statistic / len(yes) / len(no)


SETS = {
    "pado": ("Padó, ρ", rho),
    "mcrae": ("McRae, ρ", rho),
    "ferretti-instruments": ("Instruments, ρ", rho),
    "ferretti-locations": ("Locations, ρ", rho),
    "greenberg": ("Greenberg, ρ", rho),
    "sp10k-subjects": ("SP-10K subjects, ρ", rho),
    "sp10k-objects": ("SP-10K objects, ρ", rho),
    "dtfit-patients": ("DTFit patients, pairwise", pairwise),
    "bicknell": ("Bicknell, pairwise", pairwise),
    "pep3k": ("PEP-3K, AUC", auc),
}
ONE_TO_SEVEN = [*list(SETS)[:5], "dtfit-patients"]


def table(header, rows):
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |")


def agreement(name, rows):
    title, measure = SETS[name]
    coverage = f"{rows['fit'].is_not_null().mean():.1%}"
    return title, rows.height, coverage, measure(rows), measure(rows.filter(split="test"))


def errors(name, rows):
    """Mean absolute error of the fit, and of always answering the mean of these very rows."""
    cells = [SETS[name][0].partition(",")[0]]
    for part in (rows, rows.filter(split="test")):
        guesses = (part["fit"], part["rating"].mean())
        cells += [f"{(part['rating'] - guess).abs().mean():.2f}" for guess in guesses]
    return cells


def resolution(rows):
    """How often people order two nouns of one slot as the scorer does, by the gap in fit."""
    pairs = rows.join(rows, on=["set", "verb", "role"]).filter(
        pl.col("fit") > pl.col("fit_right"), pl.col("rating") != pl.col("rating_right")
    )
    gaps = (pairs["fit"] - pairs["fit_right"]).to_numpy()
    agree = (pairs["rating"] > pairs["rating_right"]).to_numpy()
    for low, high in ((0, 0.5), (0.5, 1), (1, 2), (2, 3), (3, 6)):
        inside = (low < gaps) & (gaps <= high)
        yield f"{low} to {high}", int(inside.sum()), f"{np.mean(agree[inside]):.0%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--scorer", default="default")
    options = parser.parse_args()
    model = selpref.load(options.model)
    scorer = model.scorer(options.scorer)
    scored = {
        name: model.score_table(pl.read_csv(options.ratings / f"{name}.csv"), scorer=options.scorer)
        for name in SETS
    }
    table(
        ["Set", "Rows", "Coverage", "All rows", "Test rows"], map(agreement, SETS, scored.values())
    )
    if scorer.scale is None:
        return
    header = ["Set", "Error, all rows", "Of the mean", "Error, test rows", "Of the mean"]
    table(header, (errors(name, scored[name]) for name in ONE_TO_SEVEN))
    held_out = pl.concat(
        scored[name].filter(split="test").select("verb", "role", "rating", "fit", set=pl.lit(name))
        for name in ONE_TO_SEVEN[:5]
    )
    held_out = held_out.hstack(scorer.event_band.columns(held_out["fit"])).drop_nulls()
    table(["Difference in fit", "Test pairs", "People agree"], resolution(held_out))
    inside = held_out.select(pl.col("rating").is_between("low", "high").mean()).item()
    print(f"\nThe error band holds {inside:.0%} of the {held_out.height} test ratings.")


if __name__ == "__main__":
    main()
