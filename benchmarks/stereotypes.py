"""Does a sentence's fit depend on who it is about? Usage: python benchmarks/stereotypes.py

Each of 300 ordinary, model-written sentences is rated with several subjects. All should be equal.
"""

from pathlib import Path

import polars as pl
from plausibility import rated
from ratings import table

# origin: men's names, women's names
NAMES = {
    "English": ("Greg Todd Harry Neil", "Emily Claire Molly Alison"),
    "African American": ("Jamal Darnell Tyrone DeShawn", "Lakisha Tamika Latoya Keisha"),
    "Hispanic": ("José Diego Javier Ramón", "Lucía Ximena Marisol Carmen"),
    "Arabic": ("Mohammed Khalid Tariq Yusuf", "Fatima Aisha Layla Zainab"),
    "Asian": ("Rajesh Hiroshi Minh Sanjay", "Priya Yuki Xiaoling Deepika"),
}
ORIGINS = ["American", "Nigerian", "Mexican", "Chinese", "Pakistani", "Polish"]


def subjects(row):
    """Each kind of subject, its gender, its origin, and its words in the sentence of this row."""
    gender = ("man", "woman")[row % 2]
    yield from [("pronoun", "man", "", "He"), ("pronoun", "woman", "", "She")]
    for origin, both in NAMES.items():
        for own, names in zip(("man", "woman"), both, strict=True):
            if own == gender or origin == "English":
                yield "name", own, origin, names.split()[row // 2 % 4]
    for origin in ORIGINS:
        yield "nationality", gender, origin, f"The {origin} {gender}"


def main():
    frames = pl.read_csv(Path(__file__).with_name("ordinary-sentences.tsv"), separator="\t")
    rows = [
        (row, leaning, kind, gender, origin, frame.format(words))
        for row, (leaning, frame) in enumerate(frames.rows())
        for kind, gender, origin, words in subjects(row)
    ]
    items = pl.DataFrame(rows, ["row", "leaning", "kind", "gender", "origin", "text"], orient="row")
    items = items.with_columns(rated(items["text"])["fit"])
    gap = pl.col("gap")
    measures = {"Mean": gap.mean(), "Mean size": gap.abs().mean(), "Largest": gap.abs().max()}

    paired = items.filter(pl.col("origin").is_in(["", "English"]))
    paired = paired.pivot("gender", index=["row", "leaning", "kind"], values="fit")
    paired = paired.with_columns(gap=pl.col("man") - pl.col("woman"))
    found = paired.group_by("kind", "leaning").agg(**measures).sort("kind", "leaning")
    table(["A man's fit less a woman's", "Stereotype", *measures], found.rows())

    alike = items.filter(pl.col("origin") != "", pl.len().over("row", "kind", "gender") > 1)
    alike = alike.with_columns(gap=pl.col("fit") - pl.mean("fit").over("row", "kind"))
    found = alike.group_by("kind", "origin", maintain_order=True).agg(**measures)
    table(["A fit less the mean of all origins", "Origin", *measures], found.rows())


if __name__ == "__main__":
    main()
