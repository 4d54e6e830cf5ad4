"""Time `selpref design` from a cold start, and measure how well its conditions are matched.

python benchmarks/design.py [--verbs 40]
python benchmarks/design.py --sample FILE [--seed 0] [--verbs 100] [--everyday]

For timing, the verbs are drawn from the everyday verbs, once for each of three seeds. `--sample`
instead writes the items and the reversals of random transitive verbs, for a reader to judge. These
are the corpus's 1,500 commonest verbs that mostly have an object, or else the everyday verbs.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

import selpref
from selpref.stimuli.english import everyday_verbs
from selpref.store.counts import scan_lemmas

TEMPLATE = ["--template", "The {agent} {verb:past} the {patient}."]
PASSIVE = "The {patient} was {verb:participle} by the {agent}."
DESIGNS = {
    "two nouns": TEMPLATE,
    "two nouns × voice": [*TEMPLATE, "--template", PASSIVE],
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


def transitive_verbs(model):
    common = scan_lemmas(model.store, "VERB").sort("count", "lemma", descending=True).head(1500)
    bias = model.verb_bias(common.collect()["lemma"].to_list())
    return sorted(bias.filter(pl.col("direct_object") + pl.col("passive") >= 0.6)["verb"])


def write_sample(file, seed, count, everyday):
    """A row for each verb and design: its two sentences, or the reason that it has none."""
    model = selpref.load()
    verbs = everyday_verbs() if everyday else transitive_verbs(model)
    verbs, rows = random.Random(seed).sample(verbs, count), []
    for name, vary in (("item", "noun"), ("reversal", "roles")):
        made = model.design(verbs, vary=vary, seed=seed)
        for item in made.items.partition_by("item"):
            rows.append((name, item["verb"][0], *item["sentence"], None))
        rows += [(name, verb, None, None, why) for verb, why in made.failed.rows()]
        print(f"{made.items.height // 2} {name}s for {count} verbs")
    columns = dict.fromkeys(["design", "verb", "plausible", "implausible", "failure"], pl.String)
    pl.DataFrame(rows, columns, orient="row").write_csv(file)


def time_designs(verbs):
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
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--verbs", type=int)
    parser.add_argument("--sample", metavar="FILE")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--everyday", action="store_true")
    asked = parser.parse_args()
    if asked.sample:
        write_sample(asked.sample, asked.seed, asked.verbs or 100, asked.everyday)
    else:
        time_designs(asked.verbs or 40)
