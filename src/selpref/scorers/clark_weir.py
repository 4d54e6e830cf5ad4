"""Clark & Weir's (2002) class-based probability estimate."""

import math
from functools import cache

import numpy as np

from selpref.errors import InputError
from selpref.scorers.arrays import Floats, Integers, Lists, best
from selpref.scorers.trees import Tree, main_hypernyms
from selpref.scorers.wordnet_scorer import ClassScorer
from selpref.store import Store


class ClarkWeir(ClassScorer):
    """From a concept c, climb while a G² test finds that the parent's children do not differ in
    p(v | child, r). The class reached, top(c), stands in for the concept:

        p(c|v,r) = p(v | top(c), r) p(c|r) / Z

    Z makes the concepts sum to 1. A noun's count is divided equally among its concepts, and it
    fits as well as its likeliest one. A larger `alpha` finds more differences, so it climbs less.
    """

    name = "clark-weir"
    undefined = "neither '{}' nor a synonym was seen as any verb's {}"

    def __init__(self, store: Store, *, alpha: float = 0.05) -> None:
        super().__init__(store)
        if not 0 < alpha < 1:
            raise InputError(f"alpha is {alpha}; a significance level is between 0 and 1")
        self.alpha = alpha
        self._concepts = Lists(self.wordnet.senses["noun"], self.wordnet.senses["synset"])
        self._tree = Tree(main_hypernyms(self.wordnet))

    def preferences(self, role: str, slots: Integers, nouns: Integers, counts: Floats) -> Floats:
        own, totals, critical = self.store.keep((self, role), lambda: self._role(role))
        owner, concepts, shares = self._concepts.share(nouns, counts)
        levels = self._tree.levels(slots[owner], concepts, shares)

        # Going up, test each class's children, and sum the counts of the concepts that reach it.
        differ, stopped = [], [np.zeros(0)]
        verb, any_verb = np.zeros(0), np.zeros(0)
        for level in levels:
            children = totals[level.node] - own[level.node]
            apart = level.add_children(_likelihood(verb, any_verb))
            g2 = 2 * (apart - _likelihood(level.add_children(verb), children))
            differ.append(g2 > critical[level.node])
            stopped.append(np.where(differ[-1], children, level.add_children(stopped[-1])))
            verb, any_verb = level.counts, totals[level.node]

        # Going down, a class is a top if its parent's children differ.
        found, z = np.empty(len(concepts)), np.zeros(slots.max() + 1)
        top, inherited = np.ones(len(verb), bool), verb
        for level, differs, below in zip(levels[::-1], differ[::-1], stopped[:0:-1], strict=True):
            any_verb = totals[level.node]
            held = np.where(top, level.counts / np.where(any_verb > 0, any_verb, 1), inherited)
            z += np.bincount(level.slot, top * held * (any_verb - below), len(z))
            found[level.inputs] = held[level.places]
            top, inherited = differs[level.child_of], held[level.child_of]

        fits = best(owner, found * own[concepts]) / z[slots]
        return np.where(best(owner, own[concepts]) > 0, fits, np.nan)

    def _role(self, role: str) -> tuple[Floats, Floats, Floats]:
        """For each class: its count with any verb, that with all below it, and its critical G²."""
        _, concepts, shares = self._concepts.share(*self.seen_with_any_verb(role))
        own = np.bincount(concepts, shares, len(self._tree.parents)).astype(float)
        totals = self._tree.totals(concepts, shares)
        children, place = np.unique(self._tree.add_children(np.sign(totals)), return_inverse=True)
        critical = np.array([critical_value(int(k) - 1, self.alpha) for k in children])
        return own, totals, critical[place]


def _likelihood(hits: Floats, trials: Floats) -> Floats:
    """The log-likelihood of k hits in n trials at the rate k / n. G² is twice a gain in it."""

    def x_log_x(x: Floats) -> Floats:
        return np.asarray(x * np.log(np.maximum(x, 1e-300)))

    return x_log_x(hits) + x_log_x(np.maximum(trials - hits, 0)) - x_log_x(trials)


@cache
def critical_value(freedom: int, alpha: float) -> float:
    """The χ² that is exceeded with probability alpha, by bisection on its tail's finite series."""
    if freedom < 1:
        return math.inf
    powers = np.arange(freedom % 2 / 2, freedom / 2)
    factorials = np.array([math.lgamma(power + 1) for power in powers])
    low, high = 0.0, freedom - 2 * math.log(alpha)  # of χ² / 2
    for _ in range(32):
        half = (low + high) / 2
        tail = np.exp(powers * math.log(half) - half - factorials).sum()
        tail += math.erfc(math.sqrt(half)) * (freedom % 2)
        low, high = (half, high) if tail > alpha else (low, half)
    return low + high
