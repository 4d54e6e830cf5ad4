"""Accuracy of PP attachment. Usage: python benchmarks/attachment.py PPATTACH [--model DIR] [--fit]

PPATTACH is NLTK's `ppattach` folder (Ratnaparkhi, Reynar & Roukos 1994).
"""

import argparse
from pathlib import Path

import polars as pl

import selpref
from selpref.lexicon.attachment import COLUMNS, WEIGHTS, attach, evidence


def read(file):
    rows = [line.split()[1:] for line in file.read_text("utf-8").splitlines()]
    table = pl.DataFrame(rows, [*COLUMNS, "gold"], orient="row")
    return table.with_columns(
        pl.col("preposition").str.to_lowercase(), pl.col("gold").replace({"V": "verb", "N": "noun"})
    )


def fit(types, training, held_out):
    """Print the weights that logistic regression gives, and their accuracy on `held_out`."""
    from sklearn.linear_model import LogisticRegression

    x, other = (evidence(types, rows).select(list(WEIGHTS)) for rows in (training, held_out))
    model = LogisticRegression(fit_intercept=False, max_iter=500).fit(x, training["gold"])
    print({name: round(float(w), 2) for name, w in zip(WEIGHTS, model.coef_[0], strict=True)})
    print(f"devset: {model.score(other, held_out['gold']):.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ppattach", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--fit", action="store_true", help="fit the weights; the test is not read")
    arguments = parser.parse_args()
    types = selpref.load(arguments.model).types()
    training = read(arguments.ppattach / "training")
    if arguments.fit:
        fit(types, training, read(arguments.ppattach / "devset"))
        return
    test = read(arguments.ppattach / "test")
    majority = training.group_by("preposition").agg(majority=pl.col("gold").mode().min())
    test = test.join(majority, "preposition", "left", maintain_order="left")
    test = test.hstack(attach(types, test)).with_columns(pl.col("majority").fill_null("noun"))
    for name, rows in (("all", test), ("without 'of'", test.filter(pl.col("preposition") != "of"))):
        ours, baseline = ((rows[x] == rows["gold"]).mean() for x in ("attachment", "majority"))
        print(f"{name} (n = {rows.height}): {ours:.1%}; the preposition's majority {baseline:.1%}")


if __name__ == "__main__":
    main()
