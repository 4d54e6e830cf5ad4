"""Time every scorer through the command, from a cold start, on a ratings file and a large table.

    python benchmarks/scorers.py RATINGS.csv [--model DIR] [--rows 100000] [--scorer NAME]...

The large table draws evenly from the model's 5,000 commonest verbs, the five roles and its 10,000
commonest nouns, so that few rows share work. The ratio is to `frequency`, a plain look-up.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
import psutil

import selpref
from selpref.roles import ROLES
from selpref.scorers import SCORERS


def large_table(model, rows):
    lemmas = model.store.table("lemmas").sort("count", "lemma", descending=True)
    columns = {
        "verb": lemmas.filter(upos="VERB")["lemma"].head(5000),
        "role": pl.Series(ROLES),
        "noun": model.scorer("frequency").vocabulary.familiar_nouns(),
    }
    return pl.DataFrame(
        words.sample(rows, with_replacement=True, seed=seed).alias(name)
        for seed, (name, words) in enumerate(columns.items())
    )


def measure(*arguments):
    """Wall and CPU seconds of a `selpref` command, and its peak memory in MB, sampled."""
    command = [sys.executable, "-m", "selpref", *map(str, arguments)]
    start, cpu, peak = time.perf_counter(), 0, 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                cpu, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
            except psutil.NoSuchProcess:
                break
            time.sleep(0.01)
    if process.wait():
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, cpu, peak / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ratings", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--scorer", action="append")
    arguments = parser.parse_args()
    model = selpref.load(arguments.model)
    print(f"| Scorer | {arguments.ratings.name}: s | CPU s | ratio | MB ", end="")
    print(f"| {arguments.rows:,} rows: s | CPU s | ratio | MB |\n" + "|---" * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        large_table(model, arguments.rows).write_csv(large := Path(folder, "large.csv"))
        lookups = {}
        for name in dict.fromkeys(["frequency", *(arguments.scorer or SCORERS)]):
            cells = [f"`{name}`"]
            for file in (arguments.ratings, large):
                wall, cpu, peak = measure(
                    "score", "--file", file, "--scorer", name, "--model", model.store.path
                )
                ratio = cpu / lookups.setdefault(file, cpu)
                cells += [f"{wall:.1f}", f"{cpu:.1f}", f"{ratio:.1f}", f"{peak:.0f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
