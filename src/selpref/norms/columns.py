"""Find who rated, what was rated and the rating, among a table's columns."""

import re
from collections.abc import Sequence
from typing import Literal

import polars as pl

from selpref.errors import InputError, option
from selpref.items.columns import headings, listed
from selpref.items.uses import EXPECTED as ITEM_HEADINGS
from selpref.items.uses import LABELS, VERSION, guess_uses
from selpref.language.spelling import tidy
from selpref.norms.reading import Reading
from selpref.norms.values import are_numbers
from selpref.tables import find_column
from selpref.tables.columns import fold

_RATING = (
    *("score", "plausibility", "judgement", "judgment", "mean_rating", "response", "label"),
    *("ratings", "acceptability", "naturalness", "typicality", "answer", "mean"),
)
_RATER = (
    *("rater", "participant", "annotator", "rater_id", "participant_id", "subject_id", "workerid"),
    *("worker_id", "prolific_pid", "prolific_id", "responseid", "participantid", "subjectid"),
    *("subj_id", "respondent", "ppt", "pid", "run_id"),
)
_SUBJECT = ("subject", "subj")  # a participant, or a sentence's subject
EXPECTED = ["rating", "typical", *_RATING, *_RATER, *ITEM_HEADINGS]
# What is recorded about a showing of an item, and says nothing of the item.
INCIDENTAL = re.compile(
    r"list|group|position|order|block|session|age|trial(_?(index|number|no|id))?|n|sd|"
    r"rt(_ms)?|(.*_)?time(_.*|stamp)?|date|duration.*|(unnamed:_\d+)?"
)


def plain(column: pl.Series) -> pl.Series:
    """Cells as they are compared: as text, with no padding or capitals, and null if empty."""
    return tidy(column).str.to_lowercase()


def ids(key: Sequence[pl.Series], method: Literal["dense", "ordinal"] = "dense") -> pl.Series:
    """A number from 0 for each combination of cells, whatever the order of the rows."""
    cells = pl.DataFrame({str(i): _key(column) for i, column in enumerate(key)})
    return cells.to_struct().rank(method).cast(pl.Int64) - 1


def _key(column: pl.Series) -> pl.Series:
    """Cells without what differs between two typings: spacing, a full stop, a kind of quote."""
    cells = whole_numbers(plain(column).fill_null("").str.normalize("NFKC"))
    cells = cells.str.replace_many(["‘", "’", "“", "”"], ["'", "'", '"', '"'])
    return cells.str.replace_all(r"\s+", " ").str.strip_chars_end(". ")


def whole_numbers(cells: pl.Series) -> pl.Series:
    """Item "1.0", as pandas writes it in a column with gaps, is item "1"."""
    return cells.str.replace(r"^(\d+)\.0+$", "${1}")


def filled(columns: Sequence[pl.Series]) -> pl.Series:
    """How many of some columns have a value, in each row."""
    cells = pl.DataFrame({str(i): column.is_not_null() for i, column in enumerate(columns)})
    return cells.sum_horizontal()


def present(table: pl.DataFrame, *names: str) -> list[str]:
    """The table's headings for those of some names that it has, in the order of the names."""
    there = set(map(fold, table.columns))
    return [find_column(table, name) for name in names if fold(name) in there]


def rater_column(table: pl.DataFrame, reading: Reading) -> str | None:
    """The heading over who gave each rating. A `subject` is a person if it is a code, like s1."""
    if reading.rater is not None:
        return find_column(table, reading.rater, option="rater")
    coded = (s for s in present(table, *_SUBJECT) if tidy(table[s]).str.contains(r"\d").all())
    return next(iter([*present(table, *_RATER), *coded]), None)


def rating_column(table: pl.DataFrame, reading: Reading, *, required: bool) -> str | None:
    """The heading over a plain table's ratings: by its name, or else the one column of numbers."""
    if "rating" in reading.columns:
        return find_column(table, reading.columns["rating"], option="rating")
    taken, rater = present(table, *reading.named), rater_column(table, reading)
    named = [name for name in present(table, "rating", *_RATING) if name not in taken]
    if named and fold(named[0]) == "rating":
        return named[0]
    found = [name for name in named if are_numbers(table[name])]
    if rater is None:  # among means, other numbers are as likely to be frequencies or predictions
        found = found[:1]
    elif not named or (not found and fold(named[0]) in LABELS["condition"]):
        others = {*taken, rater, *item_columns(table, reading).values()}
        found = [
            column.name
            for column in table
            if column.name not in others
            and not INCIDENTAL.fullmatch(fold(column.name))
            and are_numbers(column)
            and ids([table[rater], column]).n_unique() > table[rater].n_unique()
        ]
    found = [name for name in found if plain(table[name]).drop_nulls().n_unique() > 2] or found
    if len(found) > 1:
        raise several_fields(found)
    if found or named:
        return (found or named)[0]
    return find_column(table, "rating", required=required)


def several_fields(names: Sequence[str]) -> InputError:
    return InputError(
        f"there are {len(names)} fields that may be the ratings: "
        f"{', '.join(repr(name.strip()) for name in names[:30])}; name one with {option('rating')}"
    )


def item_columns(table: pl.DataFrame, reading: Reading) -> dict[str, str]:
    """The headings that say what was rated, under the names that they have in the result."""
    rater, rating = rater_column(table, reading), reading.columns.get("rating")
    named = {
        use: find_column(table, name, option="role_column" if use == "role" else use)
        for use, name in reading.columns.items()
        if use != "rating"
    }
    taken = {rater, *named.values(), *present(table, *listed(rating))}
    rest = pl.DataFrame({column.name: column for column in table if column.name not in taken})
    found = dict(named)
    for heading, use in zip(rest.columns, guess_uses(rest), strict=True):
        if not use or (fold(heading) in _RATING and are_numbers(table[heading])):
            continue
        if use in (*LABELS, "sentence"):
            found.setdefault(use, next(iter(present(rest, use)), heading))
        elif use not in (*named, VERSION) and "sentence" not in named:
            found[heading] = heading
    if found.keys() <= LABELS.keys():
        prose = [c.name for c in rest if c.name not in found.values() and _is_prose(c)]
        if len(prose) == 1:
            found["sentence"] = prose[0]
        else:
            found |= {name: name for name in present(rest, "word", "target")}
    for heading in headings(table, reading.item_by, "item_by"):
        if heading not in found.values():
            found[heading] = heading
    return {name: found[name] for name in (*LABELS, *found) if name in found}


def _is_prose(column: pl.Series) -> bool:
    """Whether most of a column's cells have three words or more, and are not all the same."""
    cells = tidy(column)
    worded = cells.str.contains(r"\p{L}\S*\s+\S+\s+\p{L}").sum()
    return worded > len(cells) / 2 and cells.n_unique() > 1 and not are_numbers(column)
