"""Time `selpref design` from a cold start, and measure how well its conditions are matched.

python benchmarks/design.py [VERBS]

The verbs are drawn at random from the everyday verbs, once for each of three seeds.
"""

import os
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
    """A command's wall time and, where the system gives it, CPU time."""
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", "selpref", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu


def standardised(items, variable):
    """The largest difference between two conditions' means, in pooled standard deviations."""
    each = [group[variable] for group in items.partition_by("condition")]
    return max((a.mean() - b.mean()) / ((a.var() + b.var()) / 2) ** 0.5 for a in each for b in each)


def main(verbs=40):
    one, _ = seconds("score", "shoot", "agent", "hunter")
    for name, options in DESIGNS.items():
        times, made, worst = [], [], 0
        for seed in range(3):
            sample = random.Random(seed).sample(everyday_verbs(), verbs)
            with tempfile.TemporaryDirectory() as folder:
                times.append(seconds("design", *sample, *options, f"--seed={seed}", "-o", folder))
                items = pl.read_csv(Path(folder, "items.csv"))
            made.append(items["item"].n_unique())
            worst = max(worst, *(standardised(items, each) for each in ("frequency", "length")))
        wall, cpu = map(max, zip(*times, strict=True))
        print(
            f"{name}: at most {wall:.1f} s ({cpu:.1f} s of CPU; {wall / one:.1f}× one triple), "
            f"{min(made)} to {max(made)} items for {verbs} verbs, "
            f"standardised difference at most {worst:.3f}"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
