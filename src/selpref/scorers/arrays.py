"""What the scorers do with arrays: many lists, or many pairs of rows, at a time."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Matrix = NDArray[np.float32]

_CELLS = 200_000  # of the rows that are multiplied at once, which stay in the processor's cache


def row_products(
    left: NDArray[Any], rows: Integers, right: NDArray[Any], others: Integers
) -> Matrix:
    """left[row] · right[other] for each of `rows` and its fellow among the `others`."""
    products, step = np.empty(len(rows), np.float32), _CELLS // (left.shape[1] or 1)
    for start in range(0, len(rows), step):
        part = slice(start, start + step)
        ours = left.take(rows[part], 0).astype(np.float32, copy=False)
        theirs = right.take(others[part], 0).astype(np.float32, copy=False)
        products[part] = np.einsum("ij,ij->i", ours, theirs)
    return products


def best(owner: Integers, values: Floats) -> Floats:
    """The highest value of each owner, where owners count up from 0."""
    return np.maximum.reduceat(values, np.flatnonzero(np.diff(owner, prepend=-1)))


class Lists:
    """A list of numbers for each noun (or synset), from two columns that are sorted by it."""

    def __init__(self, nouns: ArrayLike, values: ArrayLike) -> None:
        self.lengths = np.bincount(np.asarray(nouns))
        self._starts = np.cumsum(self.lengths) - self.lengths
        self.values = np.asarray(values, np.intp)

    def of(self, nouns: Integers) -> tuple[Integers, Integers]:
        """All items of some nouns' lists: the place of each one's noun in `nouns`, and itself."""
        owner, places = self.places(nouns)
        return owner, self.values[places]

    def places(self, nouns: Integers) -> tuple[Integers, Integers]:
        """The same, with each item's row in the two columns in place of the item."""
        lengths = self.lengths[nouns]
        places = np.repeat(self._starts[nouns] - np.cumsum(lengths) + lengths, lengths)
        places += np.arange(len(places))
        return np.repeat(np.arange(len(nouns)), lengths), places

    def share(self, nouns: Integers, counts: Floats) -> tuple[Integers, Integers, Floats]:
        """The same, with each noun's count divided equally among its items."""
        owner, items = self.of(nouns)
        return owner, items, (counts / self.lengths[nouns])[owner]
