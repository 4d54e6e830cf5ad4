"""Read a draft of any shape that can be scored as one event for each item and condition."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import polars as pl

from selpref.errors import InputError, RowError
from selpref.items import read_sentences, score_events
from selpref.items.columns import Columns, cells, headings
from selpref.items.sentences import EVENT, own_heading
from selpref.items.text import plain_sentences
from selpref.items.wide import named_columns
from selpref.scorers import Scorer
from selpref.scorers.queries import (
    GIVEN,
    distinct_notes,
    query_columns,
    read_queries,
)
from selpref.stimuli.attestation import leaves_out
from selpref.store.lemmas import spaced
from selpref.tables import find_column

_WORD = re.compile(r"\w+(?:-\w+)*")
LABELS = {
    "item": ("item_id", "itemid", "item_number", "item_no", "set"),
    "condition": ("cond", "plausibility"),
}


@dataclass(frozen=True)
class Reading:
    """Events as typed, each from the `source` row of the user's table."""

    events: pl.DataFrame
    source: pl.Series
    inflected: bool = False
    texts: pl.Series | None = None  # the sentences
    conditions: pl.Series | None = None  # where columns stand for conditions
    notes: pl.Series | None = None


def _every_row(table: pl.DataFrame) -> pl.Series:
    return pl.int_range(table.height, eager=True)


def from_triples(
    scorer: Scorer,
    table: pl.DataFrame,
    columns: Mapping[str, str] | None,
    role: str | None,
    given: Mapping[str, str] | None,
) -> Reading:
    picked = query_columns(table, columns, role, given)
    typed = pl.DataFrame({name: cells(picked, name) for name in picked.columns})
    roles = read_queries(typed, scorer.vocabulary, scorer.read_role, given=False)["role"]
    others = typed.select(pl.selectors.starts_with(GIVEN))
    nouns = {column.name.removeprefix(GIVEN): column for column in others}
    for name in roles.drop_nulls().unique(maintain_order=True):
        other = nouns.pop(name, typed["noun"].clear(table.height))
        nouns[name] = typed["noun"].zip_with(roles.eq_missing(name), other)
    if not nouns:
        raise InputError("no row has a role; give one with --role")
    return Reading(pl.DataFrame({"verb": typed["verb"], **nouns}), _every_row(table))


def from_sentences(
    scorer: Scorer, table: pl.DataFrame, column: Columns, verb: str | None, parser: str | None
) -> Reading:
    read = read_sentences(scorer, table, column, verb=verb, parser=parser)
    texts = plain_sentences([cells(table, name) for name in headings(table, column, "sentence")])
    return Reading(read.select(EVENT), _every_row(table), texts=texts, notes=read["note"])


def from_corrected(table: pl.DataFrame) -> Reading:
    """A result of scoring sentences. Its words are displayed as its `sentence` has them, if any."""
    events = pl.DataFrame({name: cells(table, own_heading(table, name)) for name in EVENT})
    column = find_column(table, "sentence", required=False)
    texts = None if column is None else plain_sentences([cells(table, column)])
    return Reading(events, _every_row(table), texts=texts)


def from_wide(
    scorer: Scorer,
    table: pl.DataFrame,
    roles: Mapping[str, Columns],
    verb: Columns,
    preposition: Columns | None,
) -> Reading:
    """Several columns for a role are conditions. So are several roles for one column."""
    named = named_columns(scorer, table, roles, verb, preposition)
    events, conditions = [], []
    for combination in product(*named.values()):
        columns = dict(zip(named, combination, strict=True))
        label = [columns[name].strip() for name in named if len(named[name]) > 1]
        shared = [name for name in columns if combination.count(columns[name]) > 1]
        for role in shared or [""]:
            kept = [name for name in columns if name == role or name not in shared]
            events.append(pl.DataFrame({name: cells(table, columns[name]) for name in kept}))
            conditions += [" ".join(filter(None, [*label, role and f"as {role}"]))] * table.height
    source = pl.concat([_every_row(table)] * len(events))
    order = source.to_frame("row").select(pl.arg_sort_by("row", maintain_order=True)).to_series()
    return Reading(
        pl.concat(events, how="diagonal")[order],
        source[order],
        inflected=True,
        conditions=pl.Series(conditions, dtype=pl.String)[order] if len(events) > 1 else None,
    )


def labels(
    table: pl.DataFrame, reading: Reading, item: str | None, condition: Columns | None
) -> pl.DataFrame:
    """`item` and `condition`. Where columns are the conditions, neither needs a column."""

    def usual(name: str) -> str | None:
        required = reading.conditions is None
        return find_column(table, name, aliases=LABELS[name], required=required, option=name)

    def filled(name: str, heading: str) -> pl.Series:
        column = cells(table, heading).str.normalize("NFKC")
        if name == "item":  # a sheet may number only the first row of each item
            column = column.fill_null(strategy="forward")
        if column.has_nulls():
            raise RowError(column.is_null().arg_true()[0], f"the {name} is empty; fill it in")
        return column.gather(reading.source)

    heading = find_column(table, item, option="item") if item else usual("item")
    items = filled("item", heading) if heading else (reading.source + 1).cast(pl.String)
    factors = headings(table, condition or usual("condition") or [], "condition")
    parts = [filled("condition", factor) for factor in factors]
    parts += [] if reading.conditions is None else [reading.conditions]
    conditions = pl.select(pl.concat_str(map(pl.lit, parts), separator=" ")).to_series()
    # "Plausible." and "plausible" are one condition, spelt as it first is.
    key = pl.col("condition").str.to_lowercase().str.strip_chars_end(".")
    first = pl.col("condition").first().over(key)
    found = pl.DataFrame({"item": items, "condition": conditions}).with_columns(first)
    again = found.select(~pl.struct(pl.all()).is_first_distinct()).to_series().arg_true()
    if len(again):
        name, level = found.row(again[0])
        raise RowError(
            reading.source[again[0]],
            f"item {name} has the condition {level!r} twice; remove one row or, if there are "
            "several factors, name them all: --condition-column plausibility,voice",
        )
    return found


def fits(scorer: Scorer, reading: Reading) -> pl.DataFrame:
    """Each event's `fit` and `note`, and whether the fit is `partial`: it leaves out a noun."""
    scored = score_events(scorer, reading.events, inflected=reading.inflected)
    notes = [scored["note"]]
    if reading.notes is not None:
        notes = [reading.notes, scored["note"].set(reading.events["verb"].is_null(), None)]
    return scored.select("fit", leaves_out(reading.events, scored), note=distinct_notes(*notes))


def lemmas(scorer: Scorer, reading: Reading) -> pl.DataFrame:
    """The events in the words that are scored."""
    verbs = scorer.vocabulary.verbs(reading.events["verb"], inflected=reading.inflected)["word"]
    nouns = reading.events.drop("verb", "preposition", strict=False)
    read = [scorer.vocabulary.nouns(column)["word"].alias(column.name) for column in nouns]
    return reading.events.with_columns(*read, verb=verbs)


def as_displayed(
    scorer: Scorer, reading: Reading, read: pl.DataFrame, slot: str
) -> list[str | None]:
    """Each event's word in a slot as the reader sees it: "dogs" in "the old man's dogs"."""
    typed = spaced(reading.events[slot])
    texts = typed if reading.texts is None else reading.texts
    tokens = [_WORD.findall(text or "") for text in texts]
    flat = pl.Series([token for row in tokens for token in row], dtype=pl.String).unique()
    vocabulary = scorer.vocabulary
    bases = (
        vocabulary.verbs(flat, inflected=True)
        if slot == "verb"
        else vocabulary.nouns(flat, names=False)
    )
    base = dict(zip(flat, bases["word"], strict=True))
    shown = []
    for row, lemma, cell in zip(tokens, read[slot], typed, strict=True):
        parts = (lemma or "").split("_")
        key = parts[0] if slot == "verb" else parts[-1]
        found = [token for token in row if key in (base[token], token.lower())]
        if found:
            words = [found[0], *parts[1:]] if slot == "verb" else [*parts[:-1], found[-1]]
            cell = " ".join(words)
        shown.append(cell and re.sub("(?i)^(the|an?) ", "", cell.strip()))
    return shown
