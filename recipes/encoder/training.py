"""Teach an adapter from families. A lesson can be stopped at any time, and carries on."""

import difflib
import itertools
import random
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recipes.encoder.families import Family
from recipes.encoder.muon import Muon
from recipes.encoder.network import Network
from selpref.encoder.pieces import Pieces, Splitter
from selpref.encoder.ratings import BLAME, PLAUSIBILITY, TYPICALITY

BATCH_PIECES = 480
_WARM_UP = 40  # steps
_PAIR_WEIGHT, _BLAME_WEIGHT = 0.3, 1.0
_SAVE_SECONDS = 120


@dataclass(frozen=True)
class Lesson:
    """One pass over some families, while the learning rate goes from one value to another."""

    name: str
    families: Sequence[Family]
    rates: tuple[float, float]


def learn(network: Network, splitter: Splitter, lesson: Lesson, work: Path) -> None:
    """Take the lesson, or what is left of it."""
    optimisers = [
        Muon([*network.down.values(), *network.up.values()]),
        torch.optim.Adam(network.head.parameters(), betas=(0.9, 0.98)),
    ]
    path, done = work / f"{lesson.name}.pt", 0
    if path.exists():
        saved = torch.load(path)
        network.load_state_dict(saved["network"])
        if saved["finished"]:
            return
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["steps"]
    batches = _batches(lesson.families, splitter)
    saved_at, losses = time.monotonic(), []
    for step, batch in enumerate(batches[done:], done + 1):
        loss = _loss(network, splitter, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        pace = float(np.interp(step, (0, len(batches)), lesson.rates)) * min(1, step / _WARM_UP)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = pace
            optimiser.step()
        network.zero_grad()
        losses.append(loss.item())
        finished = step == len(batches)
        if finished or time.monotonic() - saved_at > _SAVE_SECONDS:
            state = {"network": network.state_dict(), "steps": step, "finished": finished}
            state["optimisers"] = [optimiser.state_dict() for optimiser in optimisers]
            torch.save(state, path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
            print(f"{lesson.name} {step}/{len(batches)}: {np.mean(losses):.4f}", file=sys.stderr)
            saved_at, losses = time.monotonic(), []


@torch.no_grad()
def rate(network: Network, splitter: Splitter, texts: Sequence[str], output: int) -> np.ndarray:
    """The network's rating of each text, from 1 to 7."""
    pieces = [splitter.split(text) for text in texts]
    order = np.argsort([len(text.ids) for text in pieces])
    ratings = np.empty(len(texts))
    for start in range(0, len(order), 32):
        rows = order[start : start + 32]
        logits = _pooled(*network([pieces[row] for row in rows]))[:, output]
        ratings[rows] = 1 + 6 * logits.sigmoid().numpy()
    return ratings


def _batches(families: Sequence[Family], splitter: Splitter) -> list[list[Family]]:
    """Shuffled batches of about equally many pieces. Each mixes lengths, and so kinds."""
    shuffled = random.Random(len(families)).sample(families, len(families))
    sizes = (sum(len(splitter.split(text).ids) for text in family.texts) for family in shuffled)
    numbered = zip(itertools.accumulate(sizes), shuffled, strict=True)
    groups = itertools.groupby(numbered, lambda pair: pair[0] // BATCH_PIECES)
    return [[family for _, family in group] for _, group in groups]


def _pooled(outputs: Tensor, present: Tensor) -> Tensor:
    return outputs.sum(1) / present.sum(1, keepdim=True)


def _loss(network: Network, splitter: Splitter, batch: Sequence[Family]) -> Tensor:
    """Cross-entropy of each rating, each difference within a family, and each word's blame."""
    rows = [(number, family, text) for number, family in enumerate(batch) for text in family.texts]
    pieces = [splitter.split(text) for _, _, text in rows]
    outputs, present = network(pieces)
    which = torch.tensor(
        [TYPICALITY if family.typicality else PLAUSIBILITY for _, family, _ in rows]
    )
    logits = _pooled(outputs, present)[torch.arange(len(rows)), which]
    ratings = torch.tensor([rating for family in batch for rating in family.ratings])
    entropy = functional.binary_cross_entropy_with_logits
    loss = entropy(logits, (ratings - 1) / 6)

    numbers = torch.tensor([number for number, _, _ in rows])
    first, second = (numbers[:, None] == numbers).triu(1).nonzero().T
    if len(first):
        better = (ratings[first] - ratings[second]).sigmoid()
        loss = loss + _PAIR_WEIGHT * entropy(logits[first] - logits[second], better)

    blames = torch.full(present.shape, torch.nan)
    for row, (_, family, text) in enumerate(rows):
        if (blame := _blame(family, text, pieces[row])) is not None:
            blames[row, : len(blame)] = torch.tensor(blame)
    known = ~blames.isnan()
    if known.any():
        loss = loss + _BLAME_WEIGHT * entropy(outputs[..., BLAME][known], blames[known])
    return loss


def _blame(family: Family, text: str, pieces: Pieces) -> list[float] | None:
    """What each piece costs the rating: the text's shortfall, on the words in which it differs
    from the best of its family. None if that is poor too, or differs in more than a few words.
    """
    top, best = max(zip(family.ratings, family.texts, strict=True))
    if family.typicality or top < 5.5:
        return None
    edits = difflib.SequenceMatcher(None, text.split(), best.split()).get_opcodes()
    changed = {at for kind, start, end, *_ in edits if kind != "equal" for at in range(start, end)}
    if len(changed) > 3:
        return None
    shortfall = (top - family.ratings[family.texts.index(text)]) / 6
    return [shortfall * (word in changed) for word in pieces.words]
