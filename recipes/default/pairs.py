"""Learn how an agent shifts a verb's patients, from the teacher's answers to "agent verb"."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from recipes.default import answers
from recipes.default.evidence import Sources
from recipes.default.prompts import EVENT_PROMPT
from recipes.default.teach import event_items
from recipes.default.vectors import Matrix
from selpref.scorers.default import Default
from selpref.scorers.roles import ROLES
from selpref.store.writer import Draft

_RANK = 192
_EPOCHS = 8
_BATCH = 512
_DROPOUT = 0.1


def add_pairs(draft: Draft, sources: Sources, work: Path) -> None:
    """Add the matrices A, V and P of the scorer's term Σ (aA) ⊙ (1 + vV) ⊙ (pP)."""
    scorer = Default(draft)
    lists = event_items(draft, sources.verbs, sources.nouns)
    items = [item for items in lists for item in items]
    answered, states = answers.load(work, EVENT_PROMPT, items)
    noun_rows = {noun: row for row, noun in enumerate(sources.nouns["noun"])}
    verb_rows = {verb: row for row, verb in enumerate(sources.verbs)}
    words = (items[place].split() for place in answered)
    pairs = np.array([(noun_rows[agent], verb_rows[verb]) for agent, verb in words])
    nouns = scorer.events.nouns(np.arange(len(noun_rows))).astype(np.float32)
    verbs = scorer.slots.slot_vectors[ROLES.index("patient") :: len(ROLES)]

    # In these coordinates of the patients, squared error is that of the teacher's logits.
    patients = nouns[sources.lexicon.rows]
    whiten = _evened(patients - patients.mean(axis=0), 1)
    targets = states @ (sources.lexicon.embeddings.T @ (patients @ whiten) / len(patients))
    to_agent, to_verb = _evened(nouns[pairs[:, 0]], 0.5), _evened(verbs[pairs[:, 1]], 0.5)
    agent, verb, patient = _learn(nouns @ to_agent, verbs @ to_verb, pairs, targets)
    maps = {"agent": to_agent @ agent, "verb": to_verb @ verb, "patient": whiten @ patient}
    for name, matrix in maps.items():
        draft.put_array(f"default_pair_{name}", matrix.astype(np.float16))


def _evened(rows: Matrix, power: float) -> Matrix:
    """A map after which the rows' mean square is 1 and, at power 1, so is each direction's."""
    squares, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    squares += 1e-3 * squares.mean()
    return axes / squares ** (power / 2) / np.sqrt(np.mean(squares ** (1 - power)))


def _learn(agents: Matrix, verbs: Matrix, pairs: NDArray[np.intp], targets: Matrix) -> list[Matrix]:
    """What a verb gets with any agent is taken off the targets: the verb's own slot has that."""
    means = np.zeros((len(verbs), targets.shape[1]), np.float32)
    np.add.at(means, pairs[:, 1], targets)
    means /= np.maximum(np.bincount(pairs[:, 1], minlength=len(verbs)), 1)[:, None]
    wanted = torch.tensor(targets - means[pairs[:, 1]])
    sides = torch.tensor(agents), torch.tensor(verbs)
    torch.manual_seed(0)
    sizes = (agents.shape[1], verbs.shape[1], targets.shape[1])
    maps = [(0.1 * torch.randn(size, _RANK) / size**0.5).requires_grad_() for size in sizes]
    optimiser = torch.optim.AdamW(maps, weight_decay=0.5)
    batches = [b for _ in range(_EPOCHS) for b in torch.randperm(len(pairs)).split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, len(batches), pct_start=0.1)
    for batch in batches:
        agent, verb = (
            torch.dropout(side[rows], _DROPOUT, train=True) @ matrix
            for side, rows, matrix in zip(sides, pairs[batch.numpy()].T, maps, strict=False)
        )
        optimiser.zero_grad()
        ((agent * (1 + verb)) @ maps[2].T - wanted[batch]).square().mean(dim=0).sum().backward()
        optimiser.step()
        schedule.step()
    return [matrix.detach().numpy() for matrix in maps]
