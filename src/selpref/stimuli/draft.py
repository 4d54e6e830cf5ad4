"""Read a draft of any shape as a row for each item and condition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl

from selpref.errors import InputError, option
from selpref.items import Shape
from selpref.items.columns import cells
from selpref.items.conditions import Condition, conditions
from selpref.items.events import read_lemmas
from selpref.items.labels import read_labels
from selpref.items.scoring import is_rated, score_condition
from selpref.items.sentences import EVENT
from selpref.language.spelling import tidy
from selpref.scorers import Scorer
from selpref.scorers.queries import GIVEN, read_queries
from selpref.store.lemmas import spaced

_WORD = re.compile(r"\w+(?:-\w+)*")


@dataclass(frozen=True)
class Draft:
    """Each row of these tables is one condition of one item."""

    rows: pl.DataFrame  # item, condition, is_filler, fit, note and any sentence
    typed: pl.DataFrame  # the event: a verb, and a column for each role
    lemmas: pl.DataFrame  # the same, in the words that are scored
    factors: pl.DataFrame  # each factor's level
    source: pl.DataFrame  # the user's own columns
    numbers: pl.Series  # the items as the user numbered them: "1a"
    rated: bool  # whether the fits are ratings of whole sentences

    def where(self, kept: pl.Series) -> "Draft":
        """Some of the rows."""
        rows, typed, lemmas, factors, source = (
            table.filter(kept) if table.width else table
            for table in (self.rows, self.typed, self.lemmas, self.factors, self.source)
        )
        return Draft(rows, typed, lemmas, factors, source, self.numbers.filter(kept), self.rated)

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
    labels = read_labels(table, shape.item, shape.condition, [each.name for each in found])
    source = labels.rows["row"]
    order = pl.int_range(len(source), eager=True) % len(found) * table.height + source
    scored = (_scored(scorer, each, parser) for each in found)
    typed, fits = (pl.concat(parts, how="diagonal")[order] for parts in zip(*scored, strict=True))
    lemmas, _ = read_lemmas(scorer, typed, inflected=shape.kind == "wide")
    rows = labels.rows.select("item", "condition", is_filler="filler").hstack(fits)
    numbers = table[labels.item_columns[0]].gather(source) if labels.item_columns else rows["item"]
    rated = is_rated(scorer, found[0])
    draft = Draft(rows, typed, lemmas, labels.factors, table[source], tidy(numbers), rated)
    return draft.where(~rows["is_filler"] | _is_own(rows, typed))


def _is_own(rows: pl.DataFrame, typed: pl.DataFrame) -> pl.Series:
    """Where columns are conditions, a filler leaves some empty, or has the same in each."""
    words = rows.select("sentence") if "sentence" in rows else typed
    again = (
        ~words.with_columns(rows["item"])
        .select(pl.struct(pl.all()).is_first_distinct())
        .to_series()
    )
    empty = rows.select(pl.col("fit").is_null() & (pl.col("fit").count().over("item") > 0))
    return ~again & ~empty.to_series()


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
