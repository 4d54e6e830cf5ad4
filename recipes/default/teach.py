"""The slow stage: ask the teachers. It can be stopped at any time, and goes on where it was.

python -m recipes.default.teach COUNTS_MODEL WORK_DIR VECTORS_PIPELINE
"""

import argparse
import sys
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from nltk.corpus import wordnet

from recipes.default import answers
from recipes.default.prompts import COMMON, EVENT_PROMPT, SLOT_PROMPTS, SMOL, Prompt
from recipes.default.vectors import WordVectors
from recipes.default.words import choose_nouns, choose_verbs
from selpref.store import Store

# How many agents of each of WordNet's kinds are paired with verbs.
_AGENTS = {"person": 1500, "animal": 250, "group": 150, "artifact": 300} | dict.fromkeys(
    ["body", "substance", "object", "phenomenon", "plant", "food"], 40
)
_EVENT_VERBS = 1200
_VERBS_AN_AGENT = 12


def event_items(counts: Store, verbs: list[str], nouns: pl.DataFrame) -> list[list[str]]:
    """Two lists of "agent verb": with verbs drawn by lot, and with the agent's own verbs."""
    left, agents = dict(_AGENTS), []
    for noun in nouns.filter(~pl.col("noun").str.contains("_"))["noun"]:
        for sense in wordnet.lemmas(noun, "n")[:1]:
            kind = sense.synset().lexname().removeprefix("noun.")
            if left.get(kind) and sense.name() == noun and len(noun) > 2:
                left[kind] -= 1
                agents.append(noun)
    transitive = [verb for verb in verbs if verb.isalpha() and _takes_object(verb)][:_EVENT_VERBS]
    frames = counts.scan("frames").filter(pos="VERB", subj_kind="common", obj_kind="common")
    pairs = frames.filter(pl.col("verb").is_in(transitive)).group_by("subj", "verb").len()
    telling = pl.col("len") / pl.sum("len").over("verb").sqrt()
    own = pairs.sort(telling, "verb", descending=True).group_by("subj").agg("verb").collect()
    own_verbs = dict(own.iter_rows())
    drawn, attested = [], []
    for agent in agents:
        lots = np.array(
            [zlib.crc32(f"{verb[::-1]} {agent} {verb}".encode()) for verb in transitive]
        )
        order = np.argsort(lots * (np.arange(len(lots)) + 50.0) ** 0.7, kind="stable")
        by_lot = [transitive[place] for place in order[: 2 * _VERBS_AN_AGENT]]
        first = by_lot[:_VERBS_AN_AGENT]
        rest = [
            verb for verb in dict.fromkeys(own_verbs.get(agent, []) + by_lot) if verb not in first
        ]
        drawn += [f"{agent} {verb}" for verb in first]
        attested += [f"{agent} {verb}" for verb in rest[:_VERBS_AN_AGENT]]
    return [drawn, attested]


def _takes_object(verb: str) -> bool:
    frames = {frame for lemma in wordnet.lemmas(verb, "v")[:2] for frame in lemma.frame_ids()}
    return bool(frames & {8, 9, 10, 11})  # "Somebody ----s something", and the like


def plan(verbs: list[str], events: list[list[str]]) -> Iterator[tuple[Prompt, list[str]]]:
    """All that is to be asked, the most useful first."""

    def slots(top: int, least: int) -> Iterator[tuple[Prompt, list[str]]]:
        for prompt in SLOT_PROMPTS:
            if (limit := prompt.limit or len(verbs)) >= least:
                yield prompt, verbs[: min(top, limit)]

    yield from slots(COMMON // 2, 0)
    yield from slots(COMMON, COMMON + 1)
    yield EVENT_PROMPT, events[0]
    yield from slots(len(verbs), len(verbs))
    yield from slots(COMMON, 0)
    yield EVENT_PROMPT, events[1]
    yield from slots(len(verbs), 0)


def teach(counts: Store, work: Path, vectors: Path) -> None:
    from recipes.default.teachers import Teacher

    teacher = cache(lambda name: Teacher(name, causal=name == SMOL))
    verbs = choose_verbs(counts)
    nouns = choose_nouns(counts, WordVectors(vectors).words())
    for prompt, items in plan(verbs, event_items(counts, verbs, nouns)):
        for batch in answers.unanswered(work, prompt, items):
            states = teacher(prompt.teacher).states(list(map(prompt.text, batch)), prompt.prefix)
            answers.save(work, prompt, batch, states)
        print(f"{prompt.name}: {len(items)} answered", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Store, help="a model folder with the corpus's counts")
    parser.add_argument("work", type=Path, help="the folder for the teachers' answers")
    parser.add_argument("vectors", type=Path, help="the folder of en_core_web_lg")
    teach(**vars(parser.parse_args()))
