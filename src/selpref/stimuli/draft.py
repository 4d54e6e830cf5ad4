"""Read a draft of any shape as a row for each item and condition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from selpref.errors import InputError, RowError, option
from selpref.items import Shape
from selpref.items.columns import cells, headings
from selpref.items.conditions import Condition, conditions
from selpref.items.events import read_lemmas
from selpref.items.scoring import is_rated, score_condition
from selpref.items.sentences import EVENT
from selpref.items.uses import label_column
from selpref.scorers import Scorer
from selpref.scorers.queries import GIVEN, read_queries
from selpref.store.lemmas import spaced
from selpref.tables import find_column

_WORD = re.compile(r"\w+(?:-\w+)*")


@dataclass(frozen=True)
class Draft:
    """Each row of these tables is one condition of one item."""

    rows: pl.DataFrame  # item, condition, fit, note and any sentence
    typed: pl.DataFrame  # the event: a verb, and a column for each role
    lemmas: pl.DataFrame  # the same, in the words that are scored
    rated: bool  # whether the fits are ratings of whole sentences

    def displayed(self, scorer: Scorer, slot: str) -> list[str | None]:
        """Each event's word in a slot as the reader sees it: "dogs" in "the old man's dogs"."""
        typed = spaced(self.typed[slot])
        tokens = [
            _WORD.findall(text or "") for text in self.rows.get_column("sentence", default=typed)
        ]
        flat = pl.Series([token for row in tokens for token in row], dtype=pl.String).unique()
        if slot == "verb":
            bases = scorer.vocabulary.verbs(flat, inflected=True)
        else:
            bases = scorer.vocabulary.nouns(flat, names=False)
        base = dict(zip(flat, bases["word"], strict=True))
        shown = []
        for row, lemma, cell in zip(tokens, self.lemmas[slot], typed, strict=True):
            parts = (lemma or "").split("_")
            key = parts[0] if slot == "verb" else parts[-1]
            found = [token for token in row if key in (base[token], token.lower())]
            if found:
                words = [found[0], *parts[1:]] if slot == "verb" else [*parts[:-1], found[-1]]
                cell = " ".join(words)
            shown.append(cell and re.sub("(?i)^(the|an?) ", "", cell.strip()))
        return shown


def read_draft(scorer: Scorer, table: pl.DataFrame, shape: Shape, parser: str | None) -> Draft:
    """Score a draft. Columns may stand for conditions, and so do several roles for one column."""
    found = [each for whole in conditions(scorer, table, shape) for each in _one_role_each(whole)]
    source = pl.concat([pl.int_range(table.height, eager=True)] * len(found))
    order = source.to_frame("row").select(pl.arg_sort_by("row", maintain_order=True)).to_series()
    names = pl.Series([" ".join(each.name) for each in found]).gather(order // table.height)
    labels = _labels(table, shape, source[order], names if found[1:] else None)
    scored = (_scored(scorer, each, parser) for each in found)
    typed, fits = (pl.concat(parts, how="diagonal")[order] for parts in zip(*scored, strict=True))
    lemmas, _ = read_lemmas(scorer, typed, inflected=shape.kind == "wide")
    return Draft(labels.hstack(fits), typed, lemmas, is_rated(scorer, found[0]))


def _one_role_each(condition: Condition) -> Iterator[Condition]:
    """A noun that is named for two roles is a condition in each."""
    used = list(condition.headings.values())
    shared = [role for role, heading in condition.headings.items() if used.count(heading) > 1]
    if condition.events is None or not shared:
        yield condition
        return
    for role in shared:
        kept = {r: h for r, h in condition.headings.items() if r == role or r not in shared}
        name = [*condition.name, f"as {role}"]
        yield replace(condition, name=name, headings=kept, events=condition.events[list(kept)])


def _scored(
    scorer: Scorer, condition: Condition, parser: str | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A condition's events as typed, and their `fit`, `note` and any `sentence`."""
    events, texts = condition.events, condition.texts
    scored = score_condition(scorer, condition, parser)
    if condition.queries is not None:
        events = _as_events(scorer, condition.queries)
    fits = scored.select("fit", "note", *([] if texts is None else [texts.alias("sentence")]))
    return scored.select(EVENT) if events is None else events, fits


def _as_events(scorer: Scorer, queries: pl.DataFrame) -> pl.DataFrame:
    typed = pl.DataFrame({name: cells(queries, name) for name in queries.columns})
    roles = read_queries(typed, scorer.vocabulary, scorer.read_role, given=False)["role"]
    others = typed.select(pl.selectors.starts_with(GIVEN) if scorer.uses_given else [])
    nouns = {column.name.removeprefix(GIVEN): column for column in others}
    for name in roles.drop_nulls().unique(maintain_order=True):
        other = nouns.pop(name, typed["noun"].clear(typed.height))
        nouns[name] = typed["noun"].zip_with(roles.eq_missing(name), other)
    if not nouns:
        raise InputError(f"no row has a role; give one with {option('role')}")
    return pl.DataFrame({"verb": typed["verb"], **nouns})


def _labels(
    table: pl.DataFrame, shape: Shape, source: pl.Series, names: pl.Series | None
) -> pl.DataFrame:
    """`item` and `condition`. Where columns are the conditions, neither needs a column."""

    def usual(name: str) -> str | None:
        found = label_column(table, name)
        return found or find_column(table, name, required=names is None, option=name)

    def filled(name: str, heading: str) -> pl.Series:
        column = cells(table, heading).str.normalize("NFKC")
        if name == "item":  # a sheet may number only the first row of each item
            column = column.fill_null(strategy="forward")
        if column.has_nulls():
            raise RowError(column.is_null().arg_true()[0], f"the {name} is empty; fill it in")
        return column.gather(source)

    heading = find_column(table, shape.item, option="item") if shape.item else usual("item")
    items = filled("item", heading) if heading else (source + 1).cast(pl.String)
    factors = headings(table, shape.condition or usual("condition") or [], "condition")
    parts = [filled("condition", factor) for factor in factors] + ([] if names is None else [names])
    levels = pl.select(pl.concat_str(map(pl.lit, parts), separator=" ")).to_series()
    # "Plausible." and "plausible" are one condition, spelt as it first is.
    key = pl.col("condition").str.to_lowercase().str.strip_chars_end(".")
    first = pl.col("condition").first().over(key)
    found = pl.DataFrame({"item": items, "condition": levels}).with_columns(first)
    again = found.select(~pl.struct(pl.all()).is_first_distinct()).to_series().arg_true()
    if len(again):
        name, level = found.row(again[0])
        raise RowError(
            source[again[0]],
            f"item {name} has the condition {level!r} twice; remove one row or, if there are "
            f"several factors, name them all: {option('condition', 'plausibility,voice')}",
        )
    return found
