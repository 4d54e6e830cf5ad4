"""The teachers' answers on disk: for each prompt, the words asked about and a state for each."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recipes.default.prompts import Prompt


def _parts(work: Path, prompt: Prompt) -> list[Path]:
    return sorted((work / prompt.name).glob("*.npz"))


def unanswered(work: Path, prompt: Prompt, items: Sequence[str]) -> Iterator[list[str]]:
    """The items that have no answer yet, in batches of half a minute's work or less."""
    done = {item for part in _parts(work, prompt) for item in np.load(part)["items"].tolist()}
    left = [item for item in items if item not in done]
    for start in range(0, len(left), 500):
        yield left[start : start + 500]


def save(work: Path, prompt: Prompt, items: list[str], states: NDArray[np.float16]) -> None:
    """Add a batch of answers. It appears whole or not at all."""
    part = work / prompt.name / f"{len(_parts(work, prompt)):04}.partial"
    part.parent.mkdir(parents=True, exist_ok=True)
    with part.open("wb") as stream:
        np.savez(stream, items=items, states=states)
    part.replace(part.with_suffix(".npz"))


def load(
    work: Path, prompt: Prompt, items: Sequence[str]
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The positions in `items` of those that have an answer, and their states."""
    answers: dict[str, NDArray[np.float16]] = {}
    for part in map(np.load, _parts(work, prompt)):
        answers.update(zip(part["items"].tolist(), part["states"], strict=True))
    rows = [row for row, item in enumerate(items) if item in answers]
    return np.array(rows, np.intp), np.array([answers[items[row]] for row in rows], np.float32)
