"""WordNet's hierarchy in arrays, with many slots' counts summed up its tree at once."""

from typing import NamedTuple

import numpy as np

from selpref.scorers.arrays import Floats, Integers, Lists
from selpref.wordnet import WordNet


class Level(NamedTuple):
    """The nodes of one depth that matter to each slot."""

    slot: Integers
    node: Integers
    counts: Floats  # of the node and all below it
    child_of: Integers  # for each entry of the level below, its parent's place in this level
    inputs: Integers  # the inputs that stand at this depth…
    places: Integers  # …and their places in this level

    def add_children(self, values: Floats) -> Floats:
        """Sum values of the level below by parent."""
        return np.bincount(self.child_of, values, len(self.node)).astype(float, copy=False)


class Tree:
    """Nodes are numbered, and `parents` has each one's parent. A root is its own."""

    def __init__(self, parents: Integers) -> None:
        self.parents = parents
        self._depths = np.zeros(len(parents), np.uint8)
        above: Integers = np.arange(len(parents))
        while (climbing := parents[above] != above).any():
            self._depths += climbing
            above = parents[above]

    def levels(self, slots: Integers, nodes: Integers, counts: Floats) -> list[Level]:
        """Each slot's subtree over its nodes, deepest level first."""
        size, depths = len(self.parents), self._depths[nodes]
        keys = slots.astype(np.int64) * size + nodes
        levels, rising, sums = [], keys[:0], counts[:0]
        for depth in range(depths.max(), -1, -1):
            inputs = np.flatnonzero(depths == depth)
            distinct, places = np.unique(np.append(rising, keys[inputs]), return_inverse=True)
            sums = np.bincount(places, np.append(sums, counts[inputs])).astype(float, copy=False)
            slot, node = np.divmod(distinct, size)
            child_of, own = np.split(places, [len(rising)])
            levels.append(Level(slot, node, sums, child_of, inputs, own))
            rising = slot * size + self.parents[node]
        return levels

    def totals(self, nodes: Integers, counts: Floats) -> Floats:
        """For every node, the sum of the counts at it and below it."""
        totals = np.bincount(nodes, counts, len(self.parents)).astype(float)
        for depth in range(self._depths.max(), 0, -1):
            level = np.flatnonzero(self._depths == depth)
            np.add.at(totals, self.parents[level], totals[level])
        return totals

    def add_children(self, values: Floats) -> Floats:
        """For every node, the sum of its children's values."""
        return np.bincount(self.parents, values * (self._depths > 0), len(values)).astype(float)


def ancestor_lists(wordnet: WordNet) -> Lists:
    """For each synset, itself and all above it."""
    above = wordnet.synsets.select("synset", "ancestors").explode("ancestors")
    return Lists(above["synset"], above["ancestors"])


def main_hypernyms(wordnet: WordNet) -> Integers:
    """Each synset's parent in the tree. Of several hypernyms, that is the deepest."""
    synsets = wordnet.synsets
    return synsets["parents"].list.first().fill_null(synsets["synset"]).to_numpy().astype(np.intp)
