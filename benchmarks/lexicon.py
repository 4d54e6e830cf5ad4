"""The frame lexicon beside Bernth & McCord's. Usage: python benchmarks/lexicon.py [--model DIR]"""

import argparse
import time

import polars as pl

import selpref
from selpref.lexicon.hierarchy import ROOT, UNTYPED
from selpref.wordnet import WordNet

# The top frame of each verb in their Table 1: the object's class and its preference. The subject
# is human, but for "measure" (st_document).
PAPER = {
    "eat": ("st_food", 0.746),
    "drink": ("st_liquid", 0.882),
    "read": ("st_document", 0.624),
    "write": ("st_document", 0.950),
    "warn": ("human", 1.0),
    "urge": ("human", 0.938),
    "kill": ("human", 0.869),
    "see": ("human", 0.468),
    "hear": ("human", 0.249),
    "judge": ("human", 0.524),
    "teach": ("human", 0.417),
    "expect": ("human", 0.366),
    "repeat": ("speech_act", 0.582),
    "understand": ("st_interaction", 0.238),
    "measure": ("st_outcome", 0.464),
    "love": ("human", 0.855),
    "throw": ("st_event", 0.576),
    "describe": ("human", 0.722),
    "study": ("st_document", 0.534),
    "attack": ("human", 0.671),
}
VAGUE = [ROOT, "nonhuman", *UNTYPED]  # the paper leaves out frames with no semantic type


def coverage(model):
    known = WordNet.of(model.store).verbs
    frames = model.frames(slots=["subj", "obj", "iobj"])
    typed = frames.filter(
        pl.col("verb").is_in(known.implode()),
        pl.any_horizontal(~pl.col("subj", "obj", "iobj").is_in(VAGUE)),
    )
    for least in (1, 2, 5):
        verbs = typed.filter(pl.col("count") >= least)["verb"].unique()
        print(
            f"WordNet verbs with a typed frame seen {least}+ times: {len(verbs):,} of "
            f"{len(known):,} ({verbs.str.contains('_').sum():,} phrasal); the paper has 6,760"
        )


def table_1(model):
    print("| Verb | Their object | Share | Our subject | Our object | Share | Count |")
    print("|---|---|--:|---|---|--:|--:|")
    for verb, (theirs, share) in PAPER.items():
        frames = model.frames(verb, pos="verb", slots=["subj", "obj"], filled=["subj", "obj"])
        frames = frames.filter(~pl.any_horizontal(pl.col("subj", "obj").is_in(VAGUE)))
        (subj, obj, count), total = frames["subj", "obj", "count"].row(0), frames["count"].sum()
        cells = (
            verb,
            theirs,
            f"{share:.2f}",
            subj,
            obj,
            f"{count / total:.2f}",
            f"{count:,} of {total:,}",
        )
        print(f"| {' | '.join(cells)} |")


def speed(model):
    """A verb's frames, against only reading its rows of counts."""
    for verb in ("warn", "eat", "take", "be"):
        rows = model.store.scan("frames").filter(pl.col("verb") == verb)
        floor, ours = map(_seconds, (rows.collect, lambda verb=verb: model.frames(verb, top=20)))
        print(f"frames of {verb}: {ours * 1000:.0f} ms, {ours / floor:.0f}× reading its counts")


def _seconds(work):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    model = selpref.load(parser.parse_args().model)
    for report in (coverage, table_1, speed):
        report(model)


if __name__ == "__main__":
    main()
