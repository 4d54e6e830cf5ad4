"""The slow stage: ask the teachers. It can be stopped at any time, and goes on where it was.

python -m recipes.default.teach COUNTS_MODEL WORK_DIR VECTORS_PIPELINE
"""

import argparse
import sys
from functools import cache
from pathlib import Path

from recipes.default import answers
from recipes.default.prompts import EVENT_PROMPTS, SIZE_PROMPT, SLOT_PROMPTS, SMOL
from recipes.default.questions import event_items, things_to_size
from recipes.default.teachers import Teacher
from recipes.default.vectors import WordVectors
from recipes.default.words import choose_nouns, choose_verbs
from selpref.store import Store


def teach(counts: Store, work: Path, vectors: Path) -> None:
    """Put every question that has no answer in `work` yet."""
    verbs = choose_verbs(counts)
    nouns = choose_nouns(counts, WordVectors(vectors).words())
    events = event_items(counts, verbs, nouns)
    questions = {prompt: verbs[: prompt.limit] for prompt in SLOT_PROMPTS}
    questions |= {prompt: events[roles] for roles, prompt in EVENT_PROMPTS.items()}
    questions[SIZE_PROMPT] = things_to_size(nouns)
    teacher = cache(lambda name: Teacher(name, causal=name == SMOL))
    for prompt, items in questions.items():
        print(f"Asking {prompt.name} about {len(items):,} items", file=sys.stderr)
        for batch in answers.unanswered(work, prompt, items):
            states = teacher(prompt.teacher).states(list(map(prompt.text, batch)), prompt.prefix)
            answers.save(work, prompt, batch, states)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Store, help="a model folder with the corpus's counts")
    parser.add_argument("work", type=Path, help="the folder for the teachers' answers")
    parser.add_argument("vectors", type=Path, help="the folder of en_core_web_lg")
    teach(**vars(parser.parse_args()))
