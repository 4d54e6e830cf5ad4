"""Read a table of people's ratings: what was rated, by whom, and which rows are to be compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from selpref.errors import InputError, RowError, option
from selpref.items.columns import Columns, listed
from selpref.items.uses import VERSION, guess_uses
from selpref.language.spelling import tidy
from selpref.scorers.queries import query_columns
from selpref.tables import Sheet, find_column, numbers

_RATING = ("score", "plausibility", "judgement", "judgment", "mean_rating", "response", "label")
_RATER = ("participant", "annotator", "rater_id", "participant_id", "subject_id", "workerid")
_YES = dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "typical", "plausible"], 1.0)
_NO = dict.fromkeys(["0", "0.0", "0,0", "false", "no", "atypical", "implausible"], 0.0)


@dataclass(frozen=True)
class Layout:
    """Which column is which, where their names do not say."""

    columns: Mapping[str, str] | None = None  # verb, role, noun, rating, sentence
    role: str | None = None  # of every row
    predictions: Columns = ()  # the user's own, to evaluate beside the scorers
    typical: str | None = None  # COLUMN, or COLUMN=VALUE: marks the better rows of a pair
    pair_by: Columns = ()  # rows that agree in these are compared with each other
    rater: str | None = None
    item_by: Columns = ()  # rows that agree in these are ratings of one item

    @property
    def named(self) -> Mapping[str, str]:
        return self.columns or {}

    @property
    def expected(self) -> list[str]:
        """The column names that mark a header."""
        usual = ["verb", "role", "noun", "rating", "sentence", "typical", *_RATING]
        return [*usual, *self.named.values(), *listed(self.predictions)]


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


def read_ratings(sheet: Sheet, layout: Layout) -> Ratings:
    """Find the ratings, items, raters and pairs of a table."""
    table = sheet.table
    queries, sentences = _stimuli(table, layout)
    typical = _typical(table, layout.typical)
    rating = _rating(sheet, layout, required=typical is None)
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
    keys = _named(table, layout.item_by, "item_by") or words or _present(table, "item")
    aliases = () if layout.rater else _RATER
    named = layout.rater is not None
    rater = find_column(table, layout.rater or "rater", aliases=aliases, required=named)
    if not keys:
        if rater is not None:
            raise InputError(
                f"the table has raters; name an item's columns with {option('item_by')}"
            )
        return Ratings(sheet, rows.with_columns(rater=None), queries, sentences, raw=False)
    item = _ids([*keys, rows["typical"], rows["pair"]])
    # Published means repeat an item now and then, and the literature counts each of those rows.
    repeats = table.height / item.n_unique()
    raw = repeats >= 2 or (repeats > 1 and (rater is not None or bool(layout.item_by)))
    rows = rows.with_columns(
        item=item if raw else _ids([item, rows["rating"]], method="ordinal"),
        rater=pl.lit(None if rater is None else _ids([table[rater]]), pl.Int64),
    )
    return Ratings(sheet, rows, queries, sentences, raw)


def _stimuli(table: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame | None, pl.Series | None]:
    """What was rated: words in roles, or sentences, or neither if there are own predictions."""
    named = {key: name for key, name in layout.named.items() if key not in ("rating", "sentence")}
    if "sentence" in layout.named:
        return None, table[find_column(table, layout.named["sentence"], option="sentence")]
    uses = guess_uses(table)
    triples = {"verb", "noun"} <= set(uses) or (layout.role and _present(table, "noun"))
    if not named and not triples:
        if "sentence" in uses and VERSION not in uses:
            return None, table[:, uses.index("sentence")]
        if layout.predictions:
            return None, None
    return query_columns(table, named, layout.role), None


def _rating(sheet: Sheet, layout: Layout, *, required: bool) -> pl.Series | None:
    table, named = sheet.table, layout.named.get("rating")
    if named is None:
        own = [column.name for column in _named(table, layout.predictions, "predictions")]
        marker = (layout.typical or "typical").partition("=")[0]
        own += [column.name for column in _present(table, marker)]
        aliases = [
            alias for alias in _RATING if not any(c.name in own for c in _present(table, alias))
        ]
        name = find_column(table, "rating", aliases=aliases, required=required)
    else:
        name = find_column(table, named, option="rating")
    return None if name is None else numbers(table[name], decimal_comma=sheet.dialect.decimal_comma)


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
        sets = _ids(key).set(~keyed.to_series(), None)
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


def plain(column: pl.Series) -> pl.Series:
    """Cells as they are compared: as text, with no padding or capitals, and null if empty."""
    return tidy(column).str.to_lowercase()


def _ids(key: Sequence[pl.Series], method: Literal["dense", "ordinal"] = "dense") -> pl.Series:
    """A number from 0 for each combination of cells, whatever the order of the rows."""
    cells = pl.DataFrame({str(i): plain(column).fill_null("") for i, column in enumerate(key)})
    return cells.to_struct().rank(method).cast(pl.Int64) - 1


def _named(table: pl.DataFrame, names: Columns, keyword: str) -> list[pl.Series]:
    return [table[find_column(table, name, option=keyword)] for name in listed(names)]


def _present(table: pl.DataFrame, name: str) -> list[pl.Series]:
    column = find_column(table, name, required=False)
    return [] if column is None else [table[column]]
