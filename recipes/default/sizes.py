"""How big things are, and how big a slot's usual filler is, from 0 (tiny) to 4 (huge)."""

from pathlib import Path

import numpy as np
from scipy.special import softmax

from recipes.default import answers
from recipes.default.distil import output_layer
from recipes.default.evidence import Sources
from recipes.default.prompts import SIZE_PROMPT, SIZES, SMOL
from recipes.default.questions import things_to_size
from recipes.default.vectors import THINGS, kind_shares, place
from selpref.store.writer import Draft


def add_sizes(draft: Draft, sources: Sources, work: Path) -> None:
    """A noun counts as less big the less of its use is for a physical thing."""
    words = sources.nouns["noun"].to_list()
    things = things_to_size(sources.nouns)
    answered, states = answers.load(work, SIZE_PROMPT, things)
    rows = np.flatnonzero(sources.nouns["noun"].is_in([things[place] for place in answered]))
    tokens, embeddings, _ = output_layer(SMOL)
    logits = states @ embeddings[[tokens[size] for size in SIZES]].float().numpy().T
    told = softmax(logits, axis=1) @ np.arange(len(SIZES), dtype=np.float32)
    sizes = place(sources.word_vectors, rows, told[:, None], 0.2)[:, 0]
    sizes[rows] = (sizes[rows] + 2 * told) / 3
    student = sources.students[SMOL]
    odds = student.slots.reshape(-1, student.nouns.shape[1]) @ student.nouns[rows].T
    draft.put_array("default_slot_sizes", (softmax(odds, axis=1) @ sizes[rows]).astype(np.float16))
    physical = np.minimum(1.5 * kind_shares(words, *THINGS), 1)
    draft.put_array("default_noun_sizes", (physical * sizes).astype(np.float16))
