"""Reproduce Tables 2, 3 and 4 of Padó, Padó & Erk (2007), and its combined model.

    python benchmarks/paper.py RATINGS PARSED UNPARSED [--corpus CORPUS]

RATINGS is a folder with pado.csv and mcrae.csv. PARSED and UNPARSED are model folders; one that
does not exist yet is built from CORPUS. The tables are printed as Markdown.
"""

import argparse
from pathlib import Path

import polars as pl

import selpref
from selpref.scorers.combined import back_off

# The paper's name: which model, our scorer, and the paper's coverage and ρ on McRae and on Padó.
MODELS = {
    "Unparsed Cosine": ("unparsed", "similarity", "90% | .023", "98% | .117"),
    "Unparsed Jaccard": ("unparsed", "similarity:measure=jaccard", "90% | .044", "98% | .149"),
    "Parsed Cosine": ("parsed", "similarity", "91% | .218", "98% | .479"),
    "Parsed Jaccard": ("parsed", "similarity:measure=jaccard", "91% | .129", "98% | .120"),
    "Resnik": ("parsed", "resnik", "94% | .028", "98% | .237"),
    "Pado": ("parsed", "framenet", "56% | .415", "97% | .515"),
}
SEEN = {
    "Parsed Cosine": ("94% | .426", "100% | .461"),
    "Resnik": ("96% | .217", "100% | .263"),
    "Pado": ("97% | .569", "96% | .383"),
}
COMBINED = "Combined, as in the paper"
OTHERS = ["combined", "similarity:heads=framenet", "clusters", "treecut", "clark-weir", "frequency"]
NONE = " | "


def predictions(models, file):
    """The ratings, with a column for each model and one for whether FrameNet has the pair."""
    items, parsed = pl.read_csv(file), models["parsed"]
    scorers = {name: models[model].scorer(spec) for name, (model, spec, *_) in MODELS.items()}
    scorers |= {f"`{spec}`": parsed.scorer(spec) for spec in OTHERS}
    fits = items.with_columns(
        **{name: scorer.score(items)["fit"] for name, scorer in scorers.items()},
        seen=parsed.scorer("framenet").seen(items),
    )
    parts = fits.select("seen", framenet="Pado", similarity="Parsed Cosine")
    return fits.with_columns(back_off(parts, parts).alias(COMBINED))


def number(value, digits=3):
    return "–" if value is None else f"{value:.{digits}f}".replace("0.", ".").replace("-", "−")


def results(store, items, names, **options):
    table = selpref.Model(store).evaluate(
        items.select("rating", *names), predictions=list(names), **options
    )
    return table.filter(metric="rho").iter_rows(named=True)


def report(title, store, items, paper):
    """Print our figures for the models that `paper` names, beside the paper's."""
    print(f"\n### {title} ({items.height:,} items)\n")
    print("| Model | Paper's coverage | Paper's ρ | Coverage | ρ | 95% interval | ρ on `test` |")
    print("|---|---|---|---|---|---|---|")
    tests = results(store, items.filter(split="test"), paper)
    for row, test in zip(results(store, items, paper), tests, strict=True):
        stars = "\\*" * sum((row["p"] or 0) < level for level in (0.05, 0.01, 0.001))
        print(
            f"| {row['scorer']} | {paper[row['scorer']]} | {row['coverage']:.1%} "
            f"| {number(row['value'])} {stars or 'ns'} "
            f"| {number(row['low'], 2)} to {number(row['high'], 2)} | {number(test['value'])} |"
        )


def differences(store, items):
    print("\n### Differences on the Padó data\n")
    print("| Model | Against | Difference in ρ | 95% interval | p |\n|---|---|---|---|---|")
    names = [COMBINED, "Pado", "Parsed Cosine", "Resnik"]
    for row in results(store, items, names, compare=True):
        if row["versus"]:
            print(
                f"| {row['scorer']} | {row['versus']} | {number(row['value'])} "
                f"| {number(row['low'], 2)} to {number(row['high'], 2)} | {number(row['p'])} |"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("ratings", "parsed", "unparsed", "--corpus"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    models = {
        name: selpref.load(folder)
        if folder.exists() or not arguments.corpus
        else selpref.build(arguments.corpus, folder, unparsed=name == "unparsed")
        for name, folder in (("parsed", arguments.parsed), ("unparsed", arguments.unparsed))
    }
    store = models["parsed"].store
    mcrae, pado = (predictions(models, arguments.ratings / f"{n}.csv") for n in ("mcrae", "pado"))
    others = dict.fromkeys((f"`{spec}`" for spec in OTHERS), NONE)

    paper = {name: figures[2] for name, figures in MODELS.items()}
    report("Table 2: McRae data", store, mcrae, paper | {COMBINED: NONE} | others)
    paper = {name: figures[3] for name, figures in MODELS.items()}
    paper[COMBINED] = "98% | .552"
    report("Table 3 and the combination: Padó data", store, pado, paper | others)
    for place, title in enumerate(("seen", "unseen")):
        paper = {name: figures[place] for name, figures in SEEN.items()}
        part = pado.filter(seen=title == "seen")
        report(f"Table 4: Padó data {title} in FrameNet", store, part, paper)
    differences(store, pado)


if __name__ == "__main__":
    main()
