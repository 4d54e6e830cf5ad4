"""Lists of unequal length, held in flat arrays and read many at a time."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]


class Lists:
    """A list of numbers for each noun (or synset), from two columns that are sorted by it."""

    def __init__(self, nouns: ArrayLike, values: ArrayLike) -> None:
        self.lengths = np.bincount(np.asarray(nouns))
        self._starts = np.cumsum(self.lengths) - self.lengths
        self._values = np.asarray(values, np.intp)

    def of(self, nouns: Integers) -> tuple[Integers, Integers]:
        """All items of some nouns' lists: the place of each one's noun in `nouns`, and itself."""
        owner, places = self.places(nouns)
        return owner, self._values[places]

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
