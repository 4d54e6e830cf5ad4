"""Choose a word for each condition of each item: close within items, and level across them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from selpref.errors import option
from selpref.scorers.arrays import Floats
from selpref.stimuli.pool import Pool

Rows = NDArray[np.intp]

_FIRST, _PARTNERS, _KEPT = 80, 10, 800  # first words tried, partners for each, sets kept
_MISMATCH = 0.25  # the cost of a difference as large as the tolerance
_LEVEL = 0.03  # the standardised difference that is aimed for
_SWEEPS = 12


class UnmetError(Exception):
    """An item cannot be made. The message is the constraint that failed."""


@dataclass(frozen=True)
class Options:
    """An item's sets of words (sets × conditions, as rows of the pool), and their costs."""

    words: Rows
    costs: Floats


def as_numbers(values: pl.DataFrame) -> Floats:
    """Words × variables. A category is a number of its own."""
    numbered = values.with_columns(pl.selectors.string().rank("dense"))
    return numbered.cast(pl.Float64).to_numpy()


def matched_sets(
    pool: Pool, costs: Floats, tolerances: Mapping[str, float], animacy: float
) -> Options:
    """The cheapest sets in which every two words are within each tolerance.

    `costs` is conditions × words, and infinite where a word cannot serve a condition. `animacy`
    is the cost of pairing an animate noun with an inanimate one, and may be infinite too.
    """
    values, animate = as_numbers(pool.values), pool.animate
    scarcest_first = np.argsort(np.isfinite(costs).sum(axis=1), kind="stable")
    if np.isinf(animacy):
        for kind in (0, 1):  # so that the first words are not all of a kind that has no partner
            if not np.isfinite(costs[:, animate != 1 - kind]).any(axis=1).all():
                costs = np.where(animate == kind, np.inf, costs)
        if np.isinf(costs).all(axis=1).any():
            raise UnmetError(f"no nouns that fit are alike in animacy; see {option('any_animacy')}")
    first = _cheapest(costs[scarcest_first[0]], _FIRST)
    sets, total = first[:, None], costs[scarcest_first[0], first]
    for condition in scarcest_first[1:]:
        words = np.flatnonzero(np.isfinite(costs[condition]))
        cost = total[:, None] + costs[condition, words]
        cost[(np.abs(animate[sets][:, :, None] - animate[words]) == 1).any(axis=1)] += animacy
        cost[(sets[:, :, None] == words).any(axis=1)] = np.inf
        within = ["animacy"] if np.isinf(animacy) and not np.isnan(animate).all() else []
        for name, column in zip(pool.values.columns, values.T, strict=True):
            gaps = np.abs(column[sets][:, :, None] - column[words]).max(axis=1)
            limit = tolerances[name] + 1e-9
            cost += np.where(gaps <= limit, _MISMATCH * (gaps / limit) ** 2, np.inf)
            within.append(f"{name} (within {tolerances[name]:.2g})")
            if np.isinf(cost).all():
                raise UnmetError(f"no words that fit are matched on {' and '.join(within)}")
        partners = np.argsort(cost, axis=1, kind="stable")[:, :_PARTNERS]
        cost = np.take_along_axis(cost, partners, axis=1).ravel()
        kept = _cheapest(cost, _KEPT)
        sets = np.column_stack([sets[kept // partners.shape[1]], words[partners.ravel()[kept]]])
        total = cost[kept]
    return Options(sets[:, np.argsort(scarcest_first)], total)


def _cheapest(costs: Floats, most: int) -> Rows:
    rows = np.argsort(costs, kind="stable")[:most]
    return rows[np.isfinite(costs[rows])]


def choose(pool: Pool, items: Mapping[int, Options], *, repeats: bool) -> dict[int, Rows]:
    """A set for each item, but for those whose words are all taken.

    Items with few options choose first. Then each in turn may change its set, at an ever higher
    price on the differences between the conditions' means, until those are level.
    """
    values = pool.values.select(pl.selectors.numeric()).cast(pl.Float64).to_numpy()
    uses = np.zeros(len(values), np.intp)
    chosen: dict[int, Rows] = {}

    def pick(item: int, price: Floats | float) -> None:
        options = items[item]
        if item in chosen:
            uses[chosen[item]] -= 1
        taken = uses[options.words].sum(axis=1)
        costs = options.costs + price + (0.1 * taken if repeats else np.where(taken, np.inf, 0))
        if np.isfinite(costs).any():
            chosen[item] = options.words[np.argmin(costs)]
            uses[chosen[item]] += 1

    for item in sorted(items, key=lambda i: min(_variety(items[i]))):
        pick(item, 0.0)
    for sweep in range(_SWEEPS if len(chosen) > 1 else 0):
        now = values[np.array(list(chosen.values()))]  # items × conditions × variables
        scale = len(chosen) * np.maximum(now.std(axis=0, ddof=1).min(axis=0), 1e-6)
        sums = now.sum(axis=0)
        if (np.ptp(sums, axis=0) / scale).max() <= _LEVEL:
            break
        for item in list(chosen):
            sums -= values[chosen[item]]
            differences = np.ptp(sums + values[items[item].words], axis=1) / scale
            excess = np.maximum(differences - _LEVEL / 2, 0).sum(axis=1)
            pick(item, excess * len(chosen) * 0.25 * 1.6**sweep)
            sums += values[chosen[item]]
    return dict(sorted(chosen.items()))


def _variety(options: Options) -> list[int]:
    return [len(np.unique(words)) for words in options.words.T]
