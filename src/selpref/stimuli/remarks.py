"""What else the author of a draft should know: confounds, and what was not compared."""

from collections.abc import Sequence

import polars as pl

from selpref.errors import counted, option, some
from selpref.stimuli.contrasts import ROWS, SIDES
from selpref.stimuli.critical import Critical

_CONFOUNDED = 0.2  # the share of items by which one condition may have more animate words


def on_animacy(contrasts: pl.DataFrame, higher: pl.Series, lower: pl.Series) -> list[str]:
    """A line for each two conditions whose critical nouns, animate or not, differ one way."""
    known = contrasts.select("item", *SIDES, first=higher, second=lower).drop_nulls()
    lines = []
    for (one, other), part in known.group_by(SIDES, maintain_order=True):
        first, second = int(part["first"].sum()), int(part["second"].sum())
        if abs(first - second) >= max(min(2, part.height), _CONFOUNDED * part.height):
            items = part.filter(pl.col("first") != pl.col("second"))["item"].to_list()
            lines.append(
                f"Animacy is confounded with condition: of {counted(part.height, 'item')}, the "
                f"critical noun is animate in {first} for {one!r} and in {second} for {other!r}. "
                f"It differs in {_items(items)}."
            )
    return lines


def on_words(contrasts: pl.DataFrame, found: Sequence[tuple[Critical, Critical]]) -> list[str]:
    """Lines on the items that are no minimal pairs."""
    same, scattered = [], []
    for (item, *rows), both in zip(contrasts.select("item", *ROWS).rows(), found, strict=True):
        places = max(len(each.parts) for each in both)
        if None not in rows and not places:
            same.append(item)
        elif places > 1 and not both[0].swapped:
            scattered.append(item)
    lines = {
        "Two conditions have the same words in {}.": same,
        "The conditions differ in more than one place in {}.": scattered,
    }
    return [line.format(_items(items)) for line, items in lines.items() if items]


def on_left_out(rows: pl.DataFrame, contrasts: pl.DataFrame) -> list[str]:
    """Lines on the fillers, and on other rows that are in no contrast."""
    lines = []
    if fillers := int(rows["is_filler"].sum()):
        lines.append(f"Left out of the contrasts and the matching: {counted(fillers, 'filler')}.")
    compared = {*contrasts["higher"], *contrasts["lower"]}
    conditions = rows.filter(~pl.col("is_filler"))["condition"].unique(maintain_order=True)
    if apart := [repr(name) for name in conditions if name not in compared]:
        lines.append(
            f"Compared with no other condition: {some(apart)}. "
            f"Say what should be compared with {option('expect')}."
        )
    return lines


def _items(items: list[str]) -> str:
    distinct = list(dict.fromkeys(items))
    return f"item{'s' * (len(distinct) > 1)} {some(distinct, 10)}"
