"""The results of scoring sentences: found again in a table, corrected, and rescored.

Where columns stand for conditions, the names of each one's results have a prefix.
"""

import re
from collections.abc import Mapping

import polars as pl

from selpref.items import Shape, score_items
from selpref.items.columns import own_heading
from selpref.items.conditions import BAND
from selpref.items.events import OBLIQUE
from selpref.items.sentences import EVENT
from selpref.items.uses import is_scored
from selpref.roles import ROLES
from selpref.scorers import Scorer
from selpref.scorers.queries import distinct_notes, note_where
from selpref.tables import Sheet, numbers

Corrections = Mapping[tuple[int, str], str | None]  # a word, by its row and its column

_FITS = (*(f"{role}_fit" for role in (*ROLES, OBLIQUE, "event")), "fit", *BAND)
_RESULTS = (*EVENT, "voice", *_FITS, "weakest_word")
_DIFFERENCE = "condition_difference"


def prefixes(results: pl.DataFrame) -> list[str]:
    """One for each condition whose sentences were read."""
    starts = (name.removesuffix("voice") for name in results.columns if name.endswith("voice"))
    return [start for start in starts if f"{start}{OBLIQUE}_fit" in results.columns]


def take_apart(sheet: Sheet) -> tuple[pl.DataFrame, pl.DataFrame | None]:
    """The user's own columns, and any earlier results under the names that scoring gives them."""
    table, found = sheet.table, {}
    for prefix in [""] if is_scored(table) else prefixes(table):
        own = {name: h for name in _RESULTS if (h := own_heading(table, re.escape(prefix + name)))}
        first = table.columns.index(own["verb"]) if "verb" in own else 0
        for name, heading in own.items():
            if name not in BAND or table.columns.index(heading) > first:  # or it is the user's
                found[heading] = (prefix + name, name in _FITS)
    if not found:
        return table, None
    for name in (_DIFFERENCE, "note"):
        if last := own_heading(table, name):
            found[last] = (name, name != "note")
    results = {}
    with sheet.located():
        for column in (column for column in table if column.name in found):
            name, numeric = found[column.name]
            comma = sheet.dialect.decimal_comma
            results[name] = numbers(column, decimal_comma=comma) if numeric else column
    return pl.DataFrame([c for c in table if c.name not in found]), pl.DataFrame(results)


def rescore(scorer: Scorer, results: pl.DataFrame) -> pl.DataFrame:
    """New fits and notes for the readings as they stand. Nothing is parsed."""
    columns, notes, starts = results.to_dict(), [], prefixes(results)
    for prefix in starts:
        names = {name: prefix + name for name in _RESULTS} | {"note": "note"}
        part = pl.DataFrame({name: results[own] for name, own in names.items() if own in results})
        part = score_items(scorer, part, Shape(rescore=True))
        notes.append(part.drop_in_place("note"))
        columns |= {prefix + column.name: column for column in part}
    if len(starts) == 2:
        columns[_DIFFERENCE] = columns[f"{starts[0]}fit"] - columns[f"{starts[1]}fit"]
    return pl.DataFrame(columns | {"note": distinct_notes(*notes)})


def correct(scorer: Scorer, results: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """The results with some words replaced. Only the rows that change are rescored."""
    words = {prefix + name for prefix in prefixes(results) for name in EVENT} & set(results.columns)
    changes = {
        (row, name): word
        for (row, name), word in corrections.items()
        if name in words and row < results.height and results[name][row] != word
    }
    if not (rows := sorted({row for row, _ in changes})):
        return results
    part = results[rows]
    part = part.with_columns(
        pl.Series(name, [changes.get((r, name), results[name][r]) for r in rows], pl.String)
        for name in words
    )
    part = rescore(scorer, part)
    said = note_where(pl.repeat(True, len(rows), eager=True), "the reading was corrected")
    part = part.with_columns(note=distinct_notes(part["note"], said))
    return pl.DataFrame([c.clone().scatter(rows, part[c.name].cast(c.dtype)) for c in results])
