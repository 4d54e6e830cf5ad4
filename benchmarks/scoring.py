"""Speed of the default scorer. Usage: python benchmarks/scoring.py [--model DIR] [--roberta]

Each figure is a ratio within one run. --roberta needs torch and transformers.
"""

import argparse
import multiprocessing
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec

import numpy as np
import polars as pl

import selpref
from selpref.roles import ROLES
from selpref.store import SHIPPED

ROWS = 1_000_000
TEMPLATES = {
    "agent": "The <mask> will {} it.",
    "patient": "They {} the <mask>.",
    "recipient": "They {} it to the <mask>.",
    "instrument": "They {} it with the <mask>.",
    "location": "They {} in the <mask>.",
}


def varied_triples(model):
    """Drawn evenly from all the verbs, roles and nouns that the scorer knows."""
    slots, random = model.scorer().slots, np.random.default_rng(0)
    words = {"verb": slots.verbs["verb"], "role": pl.Series(ROLES), "noun": slots.nouns["noun"]}
    return pl.DataFrame(
        {
            name: known.gather(random.integers(len(known), size=ROWS))
            for name, known in words.items()
        }
    )


def seconds(work, repeats=3):
    """The least wall time and the least processor time of this process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    return np.min(times, axis=0)


def floor(triples):
    """Join the words to ids, then gather and multiply at 128 dimensions, in cache-sized chunks."""
    slots = triples.select("verb", "role").unique().with_row_index("slot")
    nouns = triples.select("noun").unique().with_row_index("row")
    random = np.random.default_rng(0)
    left, right = (random.random((ids.height, 128), np.float32) for ids in (slots, nouns))

    def work():
        ids = triples.join(slots, on=["verb", "role"], maintain_order="left")
        ids = ids.join(nouns, on="noun", maintain_order="left")
        return [
            np.einsum("ij,ij->i", left[part["slot"].to_numpy()], right[part["row"].to_numpy()])
            for part in ids.select("slot", "row").iter_slices(4096)
        ]

    return seconds(work)


def peak_gigabytes(path):
    import resource

    model = selpref.load(path)
    model.score_table(varied_triples(model))
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def roberta_seconds(triples, sample=256):
    """At best one prompt a slot, each noun as one token: timed on a sample and scaled up."""
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    name = "FacebookAI/roberta-base"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForMaskedLM.from_pretrained(name).eval()
    slots = triples.select("verb", "role").unique(maintain_order=True)
    prompts = [TEMPLATES[role].format(verb) for verb, role in slots.head(sample).rows()]

    @torch.inference_mode()
    def work():
        for start in range(0, sample, 64):
            batch = tokenizer(prompts[start : start + 64], return_tensors="pt", padding=True)
            states = model.roberta(**batch).last_hidden_state
            model.lm_head(states[batch["input_ids"] == tokenizer.mask_token_id]).log_softmax(-1)

    return seconds(work, 1) * slots.height / sample


def cold(*arguments):
    command = [sys.executable, *arguments]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), 7)[0]


def compare(name, ours, other, theirs):
    for kind, one, two in zip(("wall", "processor"), ours, theirs, strict=False):
        print(f"{name}, {kind} time: {one:.2f} s, {one / two:.3g}× {other} ({two:.2f} s)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SHIPPED)  # by its path, a model is opened anew each time
    parser.add_argument("--roberta", action="store_true")
    options = parser.parse_args()
    if find_spec("resource"):  # first, since a new process inherits its parent's peak
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            print(f"Peak memory: {fresh.submit(peak_gigabytes, options.model).result():.2f} GB")
    triples = varied_triples(selpref.load(options.model))
    ours = seconds(lambda: selpref.load(options.model).score_table(triples))
    least = floor(triples)
    compare("1M triples, with loading", ours, "the floor", least)
    events = triples.with_columns(given_agent=pl.col("noun").shuffle(0), role=pl.lit("patient"))
    given = seconds(lambda: selpref.load(options.model).score_table(events), 1)
    compare("1M triples with a given agent", given, "the floor", least)
    if options.roberta:
        compare("RoBERTa-base", roberta_seconds(triples), "the default scorer", ours)
    query = cold("-m", "selpref", "score", "shoot", "agent", "hunter", "--model", options.model)
    compare("One cold query", [query], "the imports", [cold("-c", "import polars, numpy")])


if __name__ == "__main__":
    main()
