"""Time `selpref design` from a cold start, and measure how well its conditions are matched.

python benchmarks/design.py [VERBS]

The verbs are drawn at random from the everyday verbs, once for each of three seeds.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from selpref.stimuli.english import everyday_verbs

TEMPLATE = ["--template", "The {agent} {verb:past} the {patient}."]
DESIGNS = {
    "two nouns": [],
    "two nouns, in sentences": TEMPLATE,
    "three bands": ["--band", "plausible,intermediate,implausible"],
    "reversals": ["--vary", "roles", *TEMPLATE],
}


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "selpref", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def standardised(items, variable):
    """The largest difference between two conditions' means, in pooled standard deviations."""
    each = [group[variable] for group in items.partition_by("condition")]
    return max((a.mean() - b.mean()) / ((a.var() + b.var()) / 2) ** 0.5 for a in each for b in each)


def main(verbs=40):
    one = seconds("score", "shoot", "agent", "hunter")
    for name, options in DESIGNS.items():
        times, made, worst = [], [], 0
        for seed in range(3):
            sample = random.Random(seed).sample(everyday_verbs(), verbs)
            with tempfile.TemporaryDirectory() as folder:
                times.append(seconds("design", *sample, *options, f"--seed={seed}", "-o", folder))
                items = pl.read_csv(Path(folder, "items.csv"))
            made.append(items["item"].n_unique())
            worst = max(worst, *(standardised(items, each) for each in ("frequency", "length")))
        print(
            f"{name}: at most {max(times):.1f} s ({max(times) / one:.1f}× scoring one triple), "
            f"{min(made)} to {max(made)} items for {verbs} verbs, "
            f"standardised difference at most {worst:.3f}"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
