"""Accuracy and speed of pronoun resolution.

Usage: python benchmarks/pronouns.py CASES... [--scorer NAME]... [--speed TEXT]

Each of CASES has a JSON object a line: a `text` with a `pronoun` and its `antecedent` (or null),
or with a list of `pronouns`, each with its `pronoun` and all its `antecedents`. Words are
[start, end] offsets. TEXT is prose of 400,000 words or more, which may be compressed.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
import polars as pl
import spacy
from scipy.optimize import minimize
from xopen import xopen

import selpref
from selpref.anaphora import Resolver
from selpref.anaphora.weighing import WEIGHTS
from selpref.arguments import extract_arguments
from selpref.corpus.download import default_pipeline
from selpref.parsing.tokens import text_tokens

FOLDS = 5


class Cases:
    """A file's texts, parsed, and the right answers by the row of each pronoun."""

    def __init__(self, path, parse=text_tokens):
        texts = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        self.name = path.name
        self.tokens = parse([text["text"] for text in texts])
        self.arguments = extract_arguments(self.tokens)
        places = self.tokens.select(pl.col("document").cast(int) - 1, "start", "end").rows()
        rows = {place: row for row, place in enumerate(places)}
        self.cases = []  # fold, kind, the pronoun's row, and its antecedents' (-1 if it has none)
        for number, text in enumerate(texts):
            for case in text.get("pronouns", [text]):
                spans = case.get("antecedents") or [case["antecedent"]]
                right = {rows.get((number, *span)) if span else -1 for span in spans}
                # Short texts come in pairs that differ in a word, which stay in one fold.
                fold = (number if "pronouns" in text else number // 2) % FOLDS
                self.cases.append((fold, case.get("kind"), rows[number, *case["pronoun"]], right))

    def resolve(self, model, scorer):
        return Resolver(model.store, scorer).resolve(self.tokens, self.arguments)

    def hits(self, resolved, weights=WEIGHTS):
        found = resolved.head_words[resolved.evidence.referents(weights)]
        return np.array([found[row] in right for _, _, row, right in self.cases])

    def choices(self, resolved):
        """Each case's fold, its allowed candidates' features, and which of them are right."""
        evidence = resolved.evidence
        table = evidence.features(evidence.referents(WEIGHTS)).filter("allowed")
        groups = table.partition_by("row", as_dict=True)
        for fold, _, row, right in self.cases:
            if (group := groups.get((row,))) is not None:
                good = np.array([word in right for word in resolved.head_words[group["noun"]]])
                if good.any():
                    yield fold, group.select(list(WEIGHTS)).to_numpy(), good


def fit_weights(choices):
    """The weights that make the right candidates likeliest. A reflexive's binder is a rule."""
    features, good = (np.concatenate(part) for part in list(zip(*choices, strict=True))[1:])
    case = np.repeat(np.arange(len(choices)), [len(choice[2]) for choice in choices])
    prior = np.array([weight if name == "binder" else 0 for name, weight in WEIGHTS.items()])

    def loss(weights):
        odds = np.exp(features @ weights)
        every, right = np.bincount(case, odds), np.bincount(case, odds * good)
        slope = (odds / every[case] - odds * good / right[case]) @ features
        shift = weights - prior
        return np.log(every / right).sum() + shift @ shift / 2, slope + shift

    return dict(zip(WEIGHTS, minimize(loss, prior, jac=True, method="L-BFGS-B").x, strict=True))


def cross_validate(sets, resolved):
    """Accuracy with weights that were fitted to the other documents of all the sets."""
    choices = [c for cases, found in zip(sets, resolved, strict=True) for c in cases.choices(found)]
    weights = [fit_weights([c for c in choices if c[0] != fold]) for fold in range(FOLDS)]
    for cases, found in zip(sets, resolved, strict=True):
        hits = np.array([cases.hits(found, each) for each in weights])
        own = hits[[case[0] for case in cases.cases], np.arange(hits.shape[1])]
        print(f"{cases.name}, cross-validated: {own.mean():.3f}")
    print("Fitted to all:", *(f"{k} {w:.2f};" for k, w in fit_weights(choices).items()))


def check_accuracy(sets, model, scorers):
    for scorer in [None, *scorers]:
        resolved = [cases.resolve(model, scorer) for cases in sets]
        for cases, found in zip(sets, resolved, strict=True):
            table = pl.DataFrame({"kind": [c[1] for c in cases.cases], "hit": cases.hits(found)})
            kinds = table.drop_nulls().group_by("kind", maintain_order=True)
            print(
                f"{cases.name}, {scorer or 'no preferences'}: {table['hit'].mean():.3f}",
                f"({table['hit'].sum()}/{table.height})",
                *(
                    f"{kind} {hits}/{n}"
                    for kind, hits, n in kinds.agg(pl.sum("hit"), pl.len()).rows()
                ),
            )
        if scorer == "default":
            cross_validate(sets, resolved)


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def check_speed(path):
    """CPU time of `selpref.resolve`, parse included, against that of the parse alone."""
    with xopen(path, encoding="utf-8") as file:
        lines = [line for line in file.read(3_000_000).splitlines() if line]
    words = np.cumsum([len(line.split()) for line in lines])

    def text(size):
        return "\n\n".join(lines[: np.searchsorted(words, size) + 1])

    selpref.resolve("\n\n".join(lines[-20:]))
    for size in 25_000, 100_000, 400_000:
        parse, whole = (seconds(work, text(size)) for work in (text_tokens, selpref.resolve))
        print(f"{size:,} words: parse {parse:.2f} s, resolve {whole:.2f} s, {whole / parse:.2f}×")
        if size == 100_000:
            nlp = spacy.load(default_pipeline(), exclude=["ner"])
            stock = seconds(list, nlp.pipe(text(size).split("\n\n"), batch_size=64))
            print(f"  stock en_core_web_sm with no NER {stock:.2f} s, {whole / stock:.2f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="*")
    parser.add_argument("--scorer", action="append", default=["default"])
    parser.add_argument("--speed", type=Path)
    options = parser.parse_args()
    if options.cases:
        check_accuracy([Cases(path) for path in options.cases], selpref.load(), options.scorer)
    if options.speed:
        check_speed(options.speed)
