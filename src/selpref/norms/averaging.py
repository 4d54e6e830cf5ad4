"""Average ratings into norms: a row for each item."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from selpref.errors import InputError, counted, option, some
from selpref.items.columns import headings, listed
from selpref.language.spelling import tidy
from selpref.norms.agreement import judge_raters, split_half
from selpref.norms.answers import PLAIN
from selpref.norms.columns import (
    INCIDENTAL,
    filled,
    ids,
    item_columns,
    present,
    rater_column,
    whole_numbers,
)
from selpref.norms.files import open_files
from selpref.norms.reading import Reading, Scale
from selpref.norms.trials import Trials, read_trials
from selpref.tables import numbers
from selpref.tables.columns import column_list, fold

_MOST_LEVELS = 4  # of a factor


@dataclass(frozen=True, eq=False)
class Norms:
    """What people's ratings come to. Messages name options as `errors.option` does."""

    items: pl.DataFrame  # any item and condition, the sentence or words, n, rating, sd, and more
    raters: pl.DataFrame  # rater, n, mean, sd, agreement, outlier, dropped; empty if none is known
    reliability: float | None  # split-half, of the items' means
    scale: Scale  # its ends, as given or as guessed
    remarks: Sequence[str]  # all that the user should be told, a line each
    cautions: Sequence[str]  # those of the remarks that are about doubtful values and raters


def read_norms(
    sources: Any,
    reading: Reading | None = None,
    *,
    drop_outliers: bool = False,
    drop_raters: str | Sequence[str] = (),
) -> Norms:
    """Norms from the results of PCIbex, jsPsych or Qualtrics, or from plain tables.

    `sources` is one or a list of: a path, a folder, a binary stream, a pair of a name and such a
    stream, a table or a Sheet. A table may have a row for each rating or, as ours do, each item.
    """
    reading = reading or Reading()
    trials = read_trials(open_files(sources, reading), reading)
    with trials.sheet.located():
        stimuli = _stimuli(trials, reading)
        rows = _rows(trials, stimuli, reading)
        raters = judge_raters(rows)
        dropped = pl.col("rater").is_in(_named(raters, drop_raters))
        raters = raters.with_columns(dropped=dropped | (pl.col("outlier") & drop_outliers))
        rows = rows.join(raters.filter("dropped"), on="rater", how="anti", maintain_order="left")
        if rows.is_empty() or trials.scale is None:
            raise InputError(" ".join(["there are no ratings to average.", *trials.cautions]))
    stimuli = pl.DataFrame({c.name: c for c in stimuli if _goes_with(rows, "item", c)})
    others = _other_columns(trials, reading, rows)
    items = _items(rows, stimuli, [c for c in others if _goes_with(rows, "item", c)])
    raw = (rows["n"] == 1).all() and items.height < rows.height
    reliability = split_half(rows) if raw else None
    cautions = [*trials.cautions, *_say_raters(raters)]
    if set(stimuli.columns) <= {"item", "condition"} and not reading.item_by:
        cautions += _say_factors(rows, others)
    remarks = [*_say_counts(trials, rows, items, reliability), *trials.remarks, *cautions]
    return Norms(items, raters, reliability, trials.scale, remarks, cautions)


def _stimuli(trials: Trials, reading: Reading) -> pl.DataFrame:
    """What each row rated."""
    table = trials.sheet.table
    found = item_columns(table, reading)
    if not found.keys() - {"condition"} and not reading.item_by:
        raise InputError(
            f"no column says what was rated; the columns are {column_list(table)}. Name the "
            f"sentences with {option('sentence')}, or an item's columns with {option('item_by')}"
        )
    columns = {name.strip(): whole_numbers(tidy(table[heading])) for name, heading in found.items()}
    return pl.DataFrame({name: cells for name, cells in columns.items() if cells.count()})


def _rows(trials: Trials, stimuli: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Each rating's `row`, `item` and `rater`, and the `n` and `sd` of one that is a mean."""
    table, comma = trials.sheet.table, trials.sheet.dialect.decimal_comma
    if stimuli.is_empty():
        raise InputError("there are no ratings to average")
    key = [table[name] for name in headings(table, reading.item_by, "item_by")]
    rows = pl.DataFrame(
        {"item": ids(key or stimuli.get_columns()), "rater": trials.rater, "rating": trials.rating}
    )
    rows = rows.with_row_index("row").with_columns(n=pl.lit(1.0), sd=pl.lit(None, pl.Float64))
    for name in ("n", "sd"):
        for heading in present(table, name):
            own = pl.lit(numbers(table[heading], decimal_comma=comma))
            rows = rows.with_columns(
                pl.when(pl.col("rater").is_null()).then(own).otherwise(name).alias(name)
            )
    if not present(table, "n") and not trials.rater.count() and rows["item"].is_unique().all():
        rows = rows.with_columns(n=pl.lit(None, pl.Float64))  # means, of who knows how many
    # A row of totals is no item.
    words = [column for column in stimuli if column.name not in ("item", "condition")]
    whole = filled(words or stimuli.get_columns()) >= min(2, len(words) or 1)
    return rows.filter(whole).drop_nulls("rating")


def _named(raters: pl.DataFrame, names: str | Sequence[str]) -> list[str]:
    """The raters that the user means. A file may be named without its folder and suffix."""
    found = []
    for name in map(str, listed(names)):
        same = [r for r in raters["rater"] if r == name]
        same = same or [r for r in raters["rater"] if name in (Path(r).name, Path(r).stem)]
        if not same:
            known = some(raters["rater"].to_list(), 10) or "not known"
            raise InputError(f"there is no rater {name!r} to leave out; the raters are {known}")
        found += same
    return found


def _goes_with(rows: pl.DataFrame, key: str, column: pl.Series) -> bool:
    """Whether one of the user's columns has one value for each item, or for each rater."""
    return ids([rows[key], column.gather(rows["row"])]).n_unique() == rows[key].n_unique()


def _other_columns(trials: Trials, reading: Reading, rows: pl.DataFrame) -> list[pl.Series]:
    """The columns that may say something of the items: those that are not about the raters."""
    table = trials.sheet.table
    used = {rater_column(table, reading), *item_columns(table, reading).values(), *trials.fields}
    # Where each rater saw one item, whatever is said of the item goes with a rater too.
    several = rows["rater"].n_unique() < rows.height
    return [
        column
        for column in table
        if column.name not in used
        and not (fold(column.name) == "rating" or INCIDENTAL.fullmatch(fold(column.name)))
        and not column.dtype.is_nested()
        and not (several and _goes_with(rows, "rater", column))
    ]


def pooled() -> dict[str, pl.Expr]:
    """The `n`, `rating` and `sd` of a group of rows that each have their own."""
    rating, n = pl.col("rating"), pl.col("n").fill_null(1)
    mean = (rating * n).sum() / n.sum()
    within = pl.when(n > 1).then((n - 1) * pl.col("sd") ** 2).otherwise(0)
    variance = (within.sum() + (n * (rating - mean) ** 2).sum()) / (n.sum() - 1)
    alone = pl.len() == 1
    return {
        "n": pl.when(~pl.col("n").has_nulls()).then(n.sum()).cast(pl.Int64),
        "rating": mean.round(12),
        "sd": pl.when(alone)
        .then(pl.col("sd").first())
        .when(~within.has_nulls())
        .then(variance.sqrt().round(12)),
    }


def _items(rows: pl.DataFrame, stimuli: pl.DataFrame, others: Sequence[pl.Series]) -> pl.DataFrame:
    """A row for each item: by their numbers if they have any, and else as they first came."""
    means = rows.group_by("item", maintain_order=True).agg(pl.col("row").first(), **pooled())
    if "item" in stimuli.columns:
        label = stimuli["item"].gather(means["row"])
        parts = [label.str.extract(r"^(\D*)"), label.str.extract(r"(\d+)").cast(pl.Float64), label]
        parts += [stimuli[name].gather(means["row"]) for name in present(stimuli, "condition")]
        means = means.sort([pl.lit(part) for part in parts], nulls_last=True, maintain_order=True)
    own = {column.name: column.gather(means["row"]) for column in stimuli}
    rest = {c.name: c.gather(means["row"]) for c in others if c.name not in own}
    return pl.DataFrame(own | means.select("n", "rating", "sd").to_dict() | rest)


def _say_counts(
    trials: Trials, rows: pl.DataFrame, items: pl.DataFrame, reliability: float | None
) -> list[str]:
    low, high = trials.scale or (0, 0)
    scale, n = f"on a scale of {low:g} to {high:g}", items["n"].drop_nulls().to_list()
    if not (rows["n"] == 1).fill_null(False).all():
        return [f"Mean ratings of {counted(items.height, 'item')}, {scale}."]
    raters = rows["rater"].drop_nulls().n_unique()
    each = f"{min(n)}" if min(n) == max(n) else f"{min(n)} to {max(n)}"
    source = ("" if trials.tool == PLAIN else f"{trials.tool}, ") + some(
        list(map(repr, trials.fields)), 3
    )
    lines = [
        f"{counted(rows.height, 'rating')} of {counted(items.height, 'item')} ({each} each)"
        + f" by {counted(raters, 'rater')}" * bool(raters)
        + f", {scale}. From {source}."
    ]
    if reliability is not None:
        lines.append(f"Split-half reliability: {reliability:.2f}.")
    known = rows.drop_nulls("rater").select("rater", "item")
    if repeats := known.height - known.unique().height:
        lines.append(
            f"In {counted(repeats, 'case')}, a rater rated an item again; every rating counts. "
            f"If those are different items, name their columns with {option('item_by')}."
        )
    return lines


def _say_factors(rows: pl.DataFrame, others: Sequence[pl.Series]) -> list[str]:
    """With no sentence to tell an item's versions apart, a second factor would be averaged over."""
    return [
        f"The column {column.name.strip()!r} differs within items, and was averaged over. If it is "
        f"a factor, name it with the item's other columns in {option('item_by')}."
        for column in others
        if column.n_unique() <= _MOST_LEVELS and not _goes_with(rows, "item", column)
    ]


def _say_raters(raters: pl.DataFrame) -> list[str]:
    def listing(chosen: pl.DataFrame) -> str:
        def why(r: float | None, sd: float | None) -> str:
            return " (one rating throughout)" if sd == 0 else "" if r is None else f" (r = {r:.2f})"

        rows = chosen.select("rater", "agreement", "sd").rows()
        return some([name + why(r, sd) for name, r, sd in rows], 20)

    lines = []
    if len(dropped := raters.filter("dropped")):
        lines.append(f"Left out {counted(len(dropped), 'rater')}: {listing(dropped)}.")
    if len(odd := raters.filter("outlier", ~pl.col("dropped"))):
        lines.append(
            f"At odds with the other raters, but counted: {listing(odd)}. "
            f"Leave such raters out with {option('drop_outliers')}."
        )
    return lines
