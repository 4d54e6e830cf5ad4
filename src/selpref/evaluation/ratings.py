"""What people's ratings are to be compared with: the words rated, the items, and their pairs."""

from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from selpref.errors import InputError, RowError, option
from selpref.items.columns import Columns, listed
from selpref.items.uses import VERSION, guess_uses
from selpref.language.spelling import tidy
from selpref.norms import Reading
from selpref.norms.columns import ids, item_columns, plain, present
from selpref.norms.files import open_files
from selpref.norms.trials import Trials, read_trials
from selpref.scorers.queries import query_columns
from selpref.tables import Sheet, find_column, numbers

_YES = dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "typical", "plausible"], 1.0)
_NO = dict.fromkeys(["0", "0.0", "0,0", "false", "no", "atypical", "implausible"], 0.0)


@dataclass(frozen=True)
class Layout:
    """How ratings are read, and what else their tables hold."""

    reading: Reading = field(default_factory=Reading)
    role: str | None = None  # of every row
    predictions: Columns = ()  # the user's own, to evaluate beside the scorers
    typical: str | None = None  # COLUMN, or COLUMN=VALUE: marks the better rows of a pair
    pair_by: Columns = ()  # rows that agree in these are compared with each other


@dataclass(frozen=True, eq=False)
class Ratings:
    """A user's table, and what each of its rows says."""

    sheet: Sheet
    rows: pl.DataFrame  # item, rating, typical, pair, rater; null where the table has none
    queries: pl.DataFrame | None  # verb, role, noun and given_<role>, as typed
    sentences: pl.Series | None  # only where there are no queries
    raw: bool  # whether a row is one person's rating, not an item's mean

    def numbers(self, name: str, option: str) -> pl.Series:
        """One of the user's columns, as numbers."""
        column = self.sheet.table[find_column(self.sheet.table, name, option=option)]
        return numbers(column, decimal_comma=self.sheet.dialect.decimal_comma)


def read_data_sets(sources: Any, layout: Layout) -> list[Trials]:
    """Each file is a data set, unless each is one rater's. See `open_files` for the sources."""
    marker = (layout.typical or "typical").partition("=")[0]
    reading = replace(layout.reading, besides=[*listed(layout.predictions), marker])
    files = open_files(sources, reading, unless=marker)
    personal = all(file.rows["rater"].drop_nulls().n_unique() == 1 for file in files)
    return [read_trials(some, reading) for some in ([files] if personal else [[f] for f in files])]


def read_ratings(trials: Trials, layout: Layout) -> Ratings:
    """Find the items and pairs of a data set."""
    sheet, table, item_by = trials.sheet, trials.sheet.table, layout.reading.item_by
    queries, sentences = _stimuli(table, layout)
    rating, typical = trials.rating, _typical(table, layout.typical)
    rows = pl.DataFrame({"item": pl.int_range(table.height, eager=True)})
    rows = rows.with_columns(rating=pl.lit(rating, pl.Float64), typical=pl.lit(typical, pl.Float64))
    if queries is not None:  # a row of totals, or a footnote, is no item
        worded = tidy(queries["verb"]).is_not_null() & tidy(queries["noun"]).is_not_null()
        rows = rows.with_columns(pl.when(worded).then(pl.col("rating", "typical")))
    if rows["rating"].is_null().all() and rows["typical"].is_null().all():
        raise InputError("the table has no rated items in it")
    rows = rows.with_columns(pair=pl.lit(_pairs(table, rows, queries, layout), pl.Int64))

    words = [] if sentences is None else [sentences]
    words = words if queries is None else queries.get_columns()
    keys = _named(table, item_by, "item_by") or words or _present(table, "item")
    rater = ids([trials.rater]) if trials.rater.count() else None
    if not keys:
        if rater is not None:
            raise InputError(
                f"the table has raters; name an item's columns with {option('item_by')}"
            )
        return Ratings(sheet, rows.with_columns(rater=None), queries, sentences, raw=False)
    item = ids([*keys, rows["typical"], rows["pair"]])
    # Published means repeat an item now and then, and the literature counts each of those rows.
    repeats = table.height / item.n_unique()
    raw = repeats >= 2 or (repeats > 1 and (rater is not None or bool(item_by)))
    rows = rows.with_columns(
        item=item if raw else ids([item, rows["rating"]], method="ordinal"),
        rater=pl.lit(rater, pl.Int64),
    )
    return Ratings(sheet, rows, queries, sentences, raw)


def _stimuli(table: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame | None, pl.Series | None]:
    """What was rated: words in roles, or sentences, or neither if there are own predictions."""
    columns = layout.reading.columns
    named = {key: name for key, name in columns.items() if key not in ("rating", "sentence")}
    if "sentence" in columns:
        return None, table[find_column(table, columns["sentence"], option="sentence")]
    uses = guess_uses(table)
    triples = {"verb", "noun"} <= set(uses) or (layout.role and present(table, "noun"))
    if not named and not triples:
        if layout.predictions and ("sentence" not in uses or VERSION in uses):
            return None, None
        if VERSION not in uses and (name := item_columns(table, layout.reading).get("sentence")):
            return None, table[name]
    return query_columns(table, named, layout.role), None


def _typical(table: pl.DataFrame, spec: str | None) -> pl.Series | None:
    """1 for the rows that should win, and 0 for those that should lose."""
    name, _, winner = (spec or "typical").partition("=")
    column = find_column(table, name, required=spec is not None, option="typical")
    if column is None:
        return None
    cells = plain(table[column])
    if winner:
        wins = cells == str(plain(pl.Series([winner])).fill_null("").item())
        if not wins.any():
            raise InputError(f"no row has {winner!r} in the column {column!r}")
        return wins.cast(pl.Float64)
    cells = cells.replace("na", None)
    marks = cells.replace_strict(_YES | _NO, default=None, return_dtype=pl.Float64)
    for row in (marks.is_null() & cells.is_not_null()).arg_true().head(1):
        raise RowError(
            row,
            f"{table[column][row]!r} in the column {column!r} is neither 1 nor 0; "
            f"say which value marks the better rows with {option('typical', 'COLUMN=VALUE')}",
        )
    return marks


def _pairs(
    table: pl.DataFrame, rows: pl.DataFrame, queries: pl.DataFrame | None, layout: Layout
) -> pl.Series | None:
    """The set in which each row is compared: the first likely key under which there are pairs."""
    marked = rows["typical"].is_not_null().any()
    if layout.pair_by:
        keys = [_named(table, layout.pair_by, "pair_by")]
    elif marked:
        keys = [_present(table, name) for name in ("pair", "item")]
        keys = [key + _present(table, "voice") for key in keys if key]
        keys += [] if queries is None else [queries.drop("noun").get_columns()]
    else:
        return None
    for key in keys:
        keyed = pl.select(
            pl.any_horizontal(
                plain(column).is_not_null().alias(str(i)) for i, column in enumerate(key)
            )
        )
        sets = ids(key).set(~keyed.to_series(), None)
        levels = pl.DataFrame({"set": sets, "level": rows["typical" if marked else "rating"]})
        if levels.drop_nulls().unique()["set"].is_duplicated().any():
            return sets
    if layout.pair_by:
        raise InputError(
            f"no two rows with the same {' and '.join(listed(layout.pair_by))} differ in "
            f"{'being typical' if marked else 'their rating'}; give other columns to "
            + option("pair_by")
        )
    return None


def _named(table: pl.DataFrame, names: Columns, keyword: str) -> list[pl.Series]:
    return [table[find_column(table, name, option=keyword)] for name in listed(names)]


def _present(table: pl.DataFrame, name: str) -> list[pl.Series]:
    return [table[heading] for heading in present(table, name)]
