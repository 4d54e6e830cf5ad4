"""Deal items into lists: a Latin square, with the fillers in each, in a constrained order."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from selpref.errors import InputError, option
from selpref.items.conditions import MOST_CONDITIONS
from selpref.tables import add_columns

MAX_RUN = 3
MOST_ROWS = 200_000  # of all lists together
_NAMED = 5  # items that a note names


@dataclass(frozen=True)
class Trials:
    """Everything that can be shown. Both tables have a row for each."""

    table: pl.DataFrame  # the items' own columns
    labels: pl.DataFrame  # item, condition, filler, practice
    item: str = "item"  # the headings of those two in `table`
    condition: str = "condition"


@dataclass(frozen=True, eq=False)
class Lists:
    table: pl.DataFrame  # list, position, and the items' own columns
    counts: pl.DataFrame  # list, condition, filler, n
    notes: list[str]  # where the lists fall short: in balance, or in the limit on runs

    def tables(self) -> dict[str, pl.DataFrame]:
        """The whole table and each list, by the name of its file."""
        return {"lists": self.table, **each_list(self.table)}


def each_list(lists: pl.DataFrame) -> dict[str, pl.DataFrame]:
    return {f"list_{table['list'][0]}": table for table in lists.partition_by("list")}


def check_order(max_run: int, seed: int) -> None:
    if max_run < 1:
        raise InputError(f"{option('max_run')} is {max_run}; give 1 or more")
    if seed < 0:
        raise InputError(f"the seed is {seed}; give 0 or more")


def deal(trials: Trials, *, max_run: int = MAX_RUN, seed: int = 0, shuffle: bool = True) -> Lists:
    """Each list gets every item once, the conditions in turn, and every filler.

    Practice trials come first. The rest are shuffled, with at most `max_run` of one condition in
    a row. If the items have a `position` of their own, the place in the list is `trial`.
    """
    check_order(max_run, seed)
    labels = trials.labels.with_row_index("row")
    square, notes = _latin_square(labels.filter(~pl.col("filler")))
    fillers = labels.filter("filler")["row"].to_list()
    if (size := sum(map(len, square)) + len(square) * len(fillers)) > MOST_ROWS:
        raise InputError(f"the lists would have {size:,} rows; the limit is {MOST_ROWS:,}")
    kinds = labels.select(pl.when(~pl.col("filler")).then("condition")).to_series().to_list()
    practice, chance = labels["practice"].to_list(), random.Random(seed)
    dealt, longest = [], max_run
    for number, own in enumerate(square, 1):
        rows = sorted(own + fillers)
        rest = [row for row in rows if not practice[row]]
        if shuffle:
            run = max(max_run, _shortest_run([kinds[row] for row in rest]))
            rest, longest = _shuffled(rest, kinds, run, chance), max(longest, run)
        rows = [row for row in rows if practice[row]] + rest
        dealt += [(number, place, row) for place, row in enumerate(rows, 1)]
    if longest > max_run:
        notes.append(
            f"The limit of {max_run} in a row from one condition cannot be met, so there are up "
            f"to {longest}. Add fillers, or raise {option('max_run')}."
        )
    place = "trial" if "position" in trials.table.columns else "position"
    ours = pl.DataFrame(dealt, dict.fromkeys(["list", place, "row"], pl.Int64), orient="row")
    source = ours.drop_in_place("row")
    table = add_columns(trials.table[source], ours)
    table = pl.DataFrame([*table.get_columns()[-2:], *table.get_columns()[:-2]])
    counts = labels[source].with_columns(ours["list"]).sort("list", "row")
    return Lists(
        table, counts.group_by("list", "condition", "filler", maintain_order=True).len("n"), notes
    )


def _latin_square(labels: pl.DataFrame) -> tuple[list[list[int]], list[str]]:
    """Each list's rows, and notes on any imbalance.

    Items with the same conditions rotate together, so experiments can share the lists. There are
    as many lists as the least common multiple of their numbers of conditions.
    """
    order = labels["condition"].unique(maintain_order=True).to_list()
    if len(order) > MOST_CONDITIONS:
        raise InputError(
            f"there are {len(order)} conditions, and the limit is {MOST_CONDITIONS}; "
            f"name the right column with {option('condition')}"
        )
    items: dict[str, dict[str, int]] = {}
    for item, condition, row in labels.select("item", "condition", "row").rows():
        items.setdefault(item, {})[condition] = row
    sets = Counter(frozenset(rows) for rows in items.values())
    designs: dict[frozenset[str], list[str]] = {}
    for item, rows in items.items():  # an item that lacks a condition goes with those that have it
        own = frozenset(rows)
        whole = max((s for s in sets if s >= own and sets[s] >= sets[own]), key=len)
        designs.setdefault(whole, []).append(item)
    count = math.lcm(*map(len, designs))
    if count > MOST_CONDITIONS:
        raise InputError(
            f"the items have such different conditions that they need {count} lists, and the "
            f"limit is {MOST_CONDITIONS}; check the conditions' names"
        )
    square: list[list[int]] = [[] for _ in range(count)]
    notes = []
    for whole, members in designs.items():
        conditions = [condition for condition in order if condition in whole]
        for turn, item in enumerate(members):
            for number, shown in enumerate(square):
                if (row := items[item].get(conditions[(turn + number) % len(whole)])) is not None:
                    shown.append(row)
        lacking = [item for item in members if len(items[item]) < len(whole)]
        notes += _imbalances(members, conditions, lacking)
    if items and count == 1:
        notes.append("No item has two conditions, so there is just one list.")
    return square, notes


def _imbalances(items: list[str], conditions: list[str], lacking: list[str]) -> list[str]:
    notes = []
    each, over = divmod(len(items), len(conditions))
    if over:
        which = f"{len(items)} items do" if items[1:] else f"item {items[0]} alone does"
        notes.append(
            f"The lists cannot be balanced: {which} not divide among the {len(conditions)} "
            f"conditions ({', '.join(conditions)}), so a list has {each} or {each + 1} of each. "
            f"Add {len(conditions) - over}{f' or drop {over}' if each else ''}."
        )
    if lacking:
        more = f" and {len(lacking) - _NAMED} more" if lacking[_NAMED:] else ""
        which = "items {} lack" if lacking[1:] else "item {} lacks"
        notes.append(
            f"The lists cannot be balanced: {which.format(', '.join(lacking[:_NAMED]) + more)} "
            "a condition, so some lists are shorter. Add the missing rows, or mark any fillers."
        )
    return notes


def _shortest_run(kinds: Sequence[str | None]) -> int:
    """The lowest limit on runs that can be met: n of a kind go into the gaps between the rest."""
    most = max(Counter(filter(None, kinds)).values(), default=0)
    return math.ceil(most / (len(kinds) - most + 1))


def _shuffled(
    rows: list[int], kinds: Sequence[str | None], limit: int, chance: random.Random
) -> list[int]:
    """Rows in a random order with at most `limit` of a kind together. None is unlimited.

    Each is drawn from those that leave the rest an order, so no draw is ever taken back.
    """
    piles: dict[str | None, list[int]] = {}
    for row in chance.sample(rows, len(rows)):
        piles.setdefault(kinds[row], []).append(row)
    order: list[int] = []
    last, run = None, 0
    for left in range(len(rows), 0, -1):
        free = [k for k, pile in piles.items() if pile and not (k and k == last and run == limit)]
        pressing: list[str | None] = [
            k for k in free if k and len(piles[k]) > limit * (left - len(piles[k]))
        ]
        free = pressing or free
        (kind,) = chance.choices(free, [len(piles[k]) for k in free])
        order.append(piles[kind].pop())
        last, run = kind, run + 1 if kind == last else 1
    return order
