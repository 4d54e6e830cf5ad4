"""Li & Abe's (1998) tree cut model, chosen by minimum description length."""

from functools import cached_property

import numpy as np

from selpref.scorers.arrays import Floats, Integers, Lists
from selpref.scorers.trees import Tree, main_hypernyms
from selpref.scorers.wordnet_scorer import ClassScorer


def description_length(counts: Floats, sizes: Floats, total: Floats | float) -> Floats:
    """The bits that each class adds to a cut: ½ log₂|S| for its parameter, and its nouns' code.

    A cut has one free parameter fewer than classes, so it costs their sum less ½ log₂|S|.
    """
    probability = np.where(counts > 0, counts / (total * sizes), 1)
    return np.asarray(np.log2(total) / 2 - counts * np.log2(probability))


class TreeCut(ClassScorer):
    """A slot is described by the cut through WordNet that minimises

        (k / 2) log₂|S| − Σ log₂ P(n)    over the sample S,    P(n) = f(C) / (|S| |C|)

    where the cut has k + 1 classes, and n is in the class C of |C| word senses. A noun's count is
    divided equally among its senses, and its fit is the sum of their P(n).

    If 8 of 10 subjects of "fly" are among 4 birds, and the cut is [BIRD, INSECT], then a swallow
    has the fit 8 / (10 × 4), seen or not.
    """

    name = "treecut"
    undefined = "'{}' has no probability as {}"

    def preferences(self, role: str, slots: Integers, nouns: Integers, counts: Floats) -> Floats:
        owner, leaves, shares = self._senses.share(nouns, counts)
        levels = self._tree.levels(slots[owner], leaves, shares)
        totals = np.bincount(slots, counts).astype(float)

        # Going up, keep a class whole unless the best cuts of its children are shorter.
        shortest, whole = np.zeros(0), []
        for level in levels:
            total, children = totals[level.slot], self._children[level.node]
            unseen = children - level.add_children(np.ones(len(shortest)))
            split = level.add_children(shortest) + unseen * np.log2(total) / 2
            own = description_length(level.counts, self._sizes[level.node], total)
            whole.append((own <= split + 1e-9) | (children == 0))
            shortest = np.where(whole[-1], own, split)

        # Going down, the first whole class is the one in the cut.
        found, inherited = np.empty(len(leaves)), np.full(len(levels[-1].node), np.nan)
        for level, kept in zip(reversed(levels), reversed(whole), strict=True):
            own = level.counts / (totals[level.slot] * self._sizes[level.node])
            held = np.where(np.isnan(inherited) & kept, own, inherited)
            found[level.inputs], inherited = held[level.places], held[level.child_of]
        return np.asarray(np.bincount(owner, found))

    @cached_property
    def _tree(self) -> Tree:
        """The synsets, then a leaf below its synset for each sense."""
        return Tree(np.append(main_hypernyms(self.wordnet), self.wordnet.senses["synset"]))

    @cached_property
    def _sizes(self) -> Floats:
        """|C|"""
        leaves = self._senses.values
        return self._tree.totals(leaves, np.ones(len(leaves)))

    @cached_property
    def _senses(self) -> Lists:
        """Each noun's leaves."""
        nouns = self.wordnet.senses["noun"]
        return Lists(nouns, self.wordnet.synsets.height + np.arange(len(nouns)))

    @cached_property
    def _children(self) -> Floats:
        return self._tree.add_children(np.sign(self._sizes))
