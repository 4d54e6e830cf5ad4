"""Learn how a given noun shifts the fillers of another role, from the teacher's answers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from recipes.default import answers
from recipes.default.evidence import Sources
from recipes.default.prompts import EVENT_PROMPTS
from recipes.default.questions import event_items
from recipes.default.vectors import Matrix
from selpref.roles import ROLES
from selpref.scorers.default import Default
from selpref.scorers.default.events import LEARNT
from selpref.store.writer import Draft

_RANK = 256
_EPOCHS = 8
_BATCH = 512
_DROPOUT = 0.1


@dataclass
class _Examples:
    rows: NDArray[np.intp]  # the given noun, the slot, and the place in LEARNT of the two roles
    shifts: Matrix


def add_pairs(draft: Draft, sources: Sources, work: Path) -> None:
    """Add G, S, F and the gates b of the scorer's term Σ gG ⊙ (b + sS) ⊙ fF."""
    scorer = Default(draft)
    nouns = scorer.events.nouns(np.arange(sources.nouns.height)).astype(np.float32)
    slots = scorer.slots.slot_vectors[:]
    # In these coordinates of the fillers, squared error is that of the teacher's logits.
    fillers = nouns[sources.lexicon.rows]
    to_filler = _evened(fillers - fillers.mean(axis=0), 1)
    projection = sources.lexicon.embeddings.T @ (fillers @ to_filler) / len(fillers)
    examples = _examples(draft, sources, work, projection)
    to_given = _evened(nouns[np.unique(examples.rows[:, 0])], 0.5)
    to_slot = _evened(slots[np.unique(examples.rows[:, 1])], 0.5)
    given, slot, filler, gates = _learn(nouns @ to_given, slots @ to_slot, examples)
    maps = {"given": to_given @ given, "slot": to_slot @ slot, "filler": to_filler @ filler}
    for name, matrix in (maps | {"gates": gates}).items():
        draft.put_array(f"default_pair_{name}", matrix.astype(np.float16))


def _examples(draft: Draft, sources: Sources, work: Path, projection: Matrix) -> _Examples:
    """Each answer, less what its verb gets with any noun: the verb's own slot has that."""
    noun_rows = {noun: row for row, noun in enumerate(sources.nouns["noun"])}
    verb_rows = {verb: row for row, verb in enumerate(sources.verbs)}
    rows, shifts = [], []
    for pair, items in event_items(draft, sources.verbs, sources.nouns).items():
        answered, states = answers.load(work, EVENT_PROMPTS[pair], items)
        words = [items[place].split() for place in answered]
        slots = np.array([verb_rows[verb] * len(ROLES) + ROLES.index(pair[1]) for _, verb in words])
        given = [noun_rows[noun] for noun, _ in words]
        rows.append(np.column_stack([given, slots, np.full_like(slots, LEARNT.index(pair))]))
        shifts.append(states @ projection)
        for slot in np.unique(slots):
            shifts[-1][slots == slot] -= shifts[-1][slots == slot].mean(axis=0)
    return _Examples(np.vstack(rows), np.vstack(shifts))


def _evened(rows: Matrix, power: float) -> Matrix:
    """A map after which the rows' mean square is 1 and, at power 1, so is each direction's."""
    squares, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    squares += 1e-3 * squares.mean()
    return axes / squares ** (power / 2) / np.sqrt(np.mean(squares ** (1 - power)))


def _learn(nouns: Matrix, slots: Matrix, examples: _Examples) -> list[Matrix]:
    torch.manual_seed(0)
    inputs, wanted = (torch.tensor(nouns), torch.tensor(slots)), torch.tensor(examples.shifts)
    sizes = (nouns.shape[1], slots.shape[1], wanted.shape[1])
    maps = [(0.1 * torch.randn(size, _RANK) / size**0.5).requires_grad_() for size in sizes]
    gates = torch.ones(len(LEARNT), _RANK, requires_grad=True)
    optimiser = torch.optim.AdamW([*maps, gates], weight_decay=0.1)
    batches = [b for _ in range(_EPOCHS) for b in torch.randperm(len(wanted)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, len(batches), pct_start=0.1)
    for batch in batches:
        rows = torch.tensor(examples.rows[batch.numpy()]).T
        given, slot = (
            torch.dropout(inputs[side][rows[side]], _DROPOUT, train=True) @ maps[side]
            for side in (0, 1)
        )
        errors = (given * (gates[rows[2]] + slot)) @ maps[2].T - wanted[batch]
        optimiser.zero_grad()
        errors.square().mean(dim=0).sum().backward()
        optimiser.step()
        schedule.step()
    return [matrix.detach().numpy() for matrix in (*maps, gates)]
