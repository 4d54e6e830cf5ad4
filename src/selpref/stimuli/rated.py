"""People's ratings of a draft: which row each belongs to, and what difference they can show."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from selpref.errors import InputError, counted, some
from selpref.items.columns import cells
from selpref.items.text import plain_sentences
from selpref.norms import Norms
from selpref.norms.averaging import pooled
from selpref.norms.reading import Scale
from selpref.scorers.arrays import Floats
from selpref.stimuli.draft import Draft
from selpref.tables.columns import fold

Key = tuple[str, ...]  # the words and numbers that say what was rated; empty if nothing does

_LEAST = 1 / 6  # of the scale: one point in 1 to 7. A smaller difference is weak, however sure.
_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Rated:
    values: pl.DataFrame  # rating, rating_n and rating_sd, for each row of the draft
    unmatched: pl.DataFrame  # the norms' items that belong to no row
    remarks: list[str]
    scale: Scale


def match_ratings(draft: Draft, norms: Norms) -> Rated:
    """Give each row the ratings of its sentence or words, or else of its item and condition."""
    items, rows = norms.items, draft.rows
    own_words, their_words = _words(draft, items)
    own_labels, their_labels = _labels(draft, items)
    by_words, by_label = _places(their_words), _places(their_labels)
    taken = {place for key in own_words for place in by_words.get(key, ())}
    found, changed = [], []
    for row, key in enumerate(own_words):
        named = next((by_label[k[row]] for k in own_labels if k[row] in by_label), [])
        same = by_words.get(key, [])
        free = [place for place in named if place not in taken and _alike(key, their_words[place])]
        found.append([place for place in same if place in named] or same or free[: len(free) == 1])
        if found[-1] and key and not same and their_words[found[-1][0]]:
            changed.append(row)
    if not any(found):
        raise InputError(
            f"no rating belongs to the draft, by its sentence or by its item and condition: the "
            f"draft starts with {_named(rows)[0]}, and the ratings with {_named(items)[0]}"
        )
    values = _pooled(items, found)
    used = {place for places in found for place in places}
    unmatched = items.filter(pl.Series([place not in used for place in range(items.height)]))
    unrated = rows.filter(values["rating"].is_null(), ~pl.col("is_filler"))
    lists = {
        "No ratings for {} of the draft: {}.": unrated,
        "Nothing in the draft matches {} of the ratings: {}.": unmatched,
        "People rated other words than the draft now has in {}, matched by item and condition; "
        "if you have edited them, norm them again: {}.": rows[changed],
    }
    remarks = [
        line.format(counted(table.height, "row"), some(_named(table), 3))
        for line, table in lists.items()
        if table.height
    ]
    return Rated(values, unmatched, remarks, norms.scale)


def _alike(one: Key, other: Key) -> bool:
    """Whether one text could be an edit of the other. Another study has its own item 1."""
    return not (one and other) or 2 * len({*one} & {*other}) > min(len({*one}), len({*other}))


def _keys(columns: Sequence[pl.Series], height: int) -> list[Key]:
    """Case, punctuation and leading zeros make no difference; "1a" is item 1 and condition a."""
    rows = zip(*columns, strict=True) if columns else [()] * height
    texts = (" ".join(filter(None, row)).casefold() for row in rows)
    return [tuple(re.findall(r"[1-9]\d*|0(?!\d)|[^\W\d_]+", text)) for text in texts]


def _words(draft: Draft, items: pl.DataFrame) -> tuple[list[Key], list[Key]]:
    """What each row of the draft says, and what each rated item does."""
    own, theirs = [], []
    if "sentence" in draft.rows and "sentence" in items:
        own, theirs = [draft.rows["sentence"]], [plain_sentences([cells(items, "sentence")])]
    elif "sentence" not in draft.rows:
        shared = _shared(draft, items.columns[: items.columns.index("n")])
        words = [name for name in shared if name not in ("item", "condition")]
        if words[1:]:
            own, theirs = [shared[n] for n in words], [cells(items, n) for n in words]
    return _keys(own, draft.rows.height), _keys(theirs, items.height)


def _shared(draft: Draft, names: Sequence[str]) -> dict[str, pl.Series]:
    """The draft's own cells, under those of the norms' headings that it has too."""
    own = {fold(heading): heading for heading in draft.source.columns}
    return {name: cells(draft.source, own[fold(name)]) for name in names if fold(name) in own}


def _labels(draft: Draft, items: pl.DataFrame) -> tuple[list[list[Key]], list[Key]]:
    """The ways to name each row of the draft, and the name of each rated item."""
    if "item" not in items:
        return [], []
    rows = draft.rows
    factors = {fold(level.name): level for level in draft.factors}
    named = [name for name in items.columns if fold(name) in factors and name != "condition"]
    levels = [factors[fold(name)] for name in named]
    others = [level for name, level in factors.items() if name not in map(fold, named)]
    theirs = [cells(items, name) for name in ("item", "condition", *named) if name in items]
    endings = [[rows["condition"]], [*others, *levels], [rows["condition"], *levels], []]
    ways = []
    for number in (rows["item"], draft.numbers):
        for ending in endings:
            keys = _keys([number, *ending], rows.height)
            uses = Counter(keys)
            ways.append([key if uses[key] == 1 else () for key in keys])
    return ways, _keys(theirs, items.height)


def _places(keys: Sequence[Key]) -> dict[Key, list[int]]:
    places: dict[Key, list[int]] = {}
    for place, key in enumerate(keys):
        if key:
            places.setdefault(key, []).append(place)
    return places


def _pooled(items: pl.DataFrame, found: list[list[int]]) -> pl.DataFrame:
    """The ratings of each row. A sentence that was rated under two numbers has those of both."""
    places = pl.select(row=pl.int_range(len(found)))
    pairs = [(row, place) for row, each in enumerate(found) for place in each]
    own, theirs = zip(*pairs, strict=True)
    rated = items[list(theirs)].select("n", "rating", "sd", row=pl.Series(own))
    means = rated.group_by("row").agg(**pooled())
    joined = places.join(means, on="row", how="left", maintain_order="left")
    return joined.select("rating", rating_n="n", rating_sd="sd")


def _named(table: pl.DataFrame) -> list[str]:
    """Each row as a message names it."""
    labels = [name for name in ("item", "condition") if name in table] or table.columns[:3]
    if "sentence" in table:
        return [repr((text or "")[:80]) for text in table["sentence"]]
    return [" ".join(str(cell) for cell in row if cell) for row in table.select(labels).rows()]


def least_difference(
    scale: Scale, in_fits: float | None = None, fit_scale: Scale | None = None
) -> float:
    """The least difference of mean ratings that makes a contrast. A user may set it `in_fits`."""
    share = _LEAST if in_fits is None or fit_scale is None else in_fits / np.ptp(fit_scale)
    return float(share * np.ptp(scale))


def sure_difference(rows: pl.DataFrame, higher: pl.Series, lower: pl.Series) -> Floats:
    """For pairs of rows, half the 95% confidence interval of their difference, by Welch's t.

    A single rating is given the usual spread of the others. It is 0 where no spread is known.
    """
    from scipy.special import stdtrit

    n, sd = pl.col("rating_n"), pl.col("rating_sd")
    variance = (sd**2).fill_null(pl.when(n == 1).then((sd**2).mean())) / n
    errors = rows.select(variance.alias("variance"), (n - 1).clip(1).alias("df"))
    (one, one_df), (other, other_df) = (
        errors.select(pl.all().gather(side)).to_numpy().astype(float).T for side in (higher, lower)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        df = (one + other) ** 2 / (one**2 / one_df + other**2 / other_df)
    return np.asarray(np.nan_to_num(stdtrit(df, (1 + _CONFIDENCE) / 2) * np.sqrt(one + other)))
