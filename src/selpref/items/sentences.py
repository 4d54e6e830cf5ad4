"""Score a table of sentences, and score it again once its readings have been corrected."""

import re
from pathlib import Path

import polars as pl

from selpref.errors import InputError
from selpref.items.columns import Columns, cells, headings
from selpref.items.events import OBLIQUE, score_events
from selpref.items.text import plain_sentences
from selpref.roles import ROLES
from selpref.scorers import Scorer
from selpref.scorers.queries import distinct_notes
from selpref.tables import add_columns, find_column

EVENT = ("verb", *ROLES, "preposition", OBLIQUE)


def read_sentences(
    scorer: Scorer,
    table: pl.DataFrame,
    column: Columns = "sentence",
    *,
    verb: str | None = None,
    parser: str | Path | None = None,
) -> pl.DataFrame:
    """The event of each row: `verb`, `voice`, the five roles, `preposition`, `oblique`, `note`.

    `column` holds the sentence, or several hold its regions. The column `verb` names the verb to
    read, in any form; otherwise the main verb is read. Words are lemmas that the scorer knows.
    """
    from selpref.items.reading import read_events

    regions = [cells(table, heading) for heading in headings(table, column, "sentence")]
    if not regions:
        raise InputError("name the column that holds the sentences")
    texts = plain_sentences(regions)
    verbs = texts.clear(table.height)
    if verb is not None:
        verbs = cells(table, find_column(table, verb, option="verb"))
        verbs = plain_sentences([verbs]).str.strip_chars_end(".").str.to_lowercase()
    items = pl.DataFrame({"text": texts, "named": verbs})
    distinct = items.unique(maintain_order=True)
    events = distinct.hstack(read_events(scorer, distinct["text"], distinct["named"], parser))
    joined = items.join(events, on=items.columns, nulls_equal=True, maintain_order="left")
    return joined.drop(items.columns)


def score_sentences(
    scorer: Scorer,
    table: pl.DataFrame,
    column: Columns = "sentence",
    *,
    verb: str | None = None,
    parser: str | Path | None = None,
) -> pl.DataFrame:
    """The same rows, plus what `read_sentences` reads, each `<role>_fit`, `fit` and `note`."""
    events = read_sentences(scorer, table, column, verb=verb, parser=parser)
    fits = score_events(scorer, events.select(EVENT), inflected=False)
    said = fits["note"].set(events["verb"].is_null(), None)
    fits = fits.with_columns(note=distinct_notes(events["note"], said))
    return add_columns(table, events.drop("note").hstack(fits))


def rescore(scorer: Scorer, table: pl.DataFrame) -> pl.DataFrame:
    """A result of `score_sentences` with new fits and notes for the words that it now holds."""
    own_heading(table, f"{OBLIQUE}_fit")
    events = pl.DataFrame({name: cells(table, own_heading(table, name)) for name in EVENT})
    fits = score_events(scorer, events, inflected=False)
    return pl.DataFrame(table.to_dict() | {own_heading(table, fit.name): fit for fit in fits})


def own_heading(table: pl.DataFrame, name: str) -> str:
    """The heading that a result was last added under: `selpref_fit` if the user had a `fit`."""
    pattern = re.compile(f"{name}|selpref_{name}(_[0-9]+)?")
    found = [heading for heading in table.columns if pattern.fullmatch(heading)]
    if not found:
        raise InputError(
            f"there is no column {name!r}; score again a table that --sentence wrote, with all "
            "its columns, or name your own columns with --agent and --patient"
        )
    return max(found, key=lambda heading: (len(heading), heading))
