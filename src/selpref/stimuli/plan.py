"""What a design holds fixed and what it varies, and the table of items that results."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from selpref.errors import InputError, option
from selpref.items import score_events
from selpref.language.spelling import tidy
from selpref.roles import ROLES
from selpref.scorers import Scorer
from selpref.stimuli.candidates import role_fit
from selpref.stimuli.matching import Rows
from selpref.stimuli.measures import Measures
from selpref.stimuli.pool import Pool, open_pool
from selpref.stimuli.template import Template, slot_name
from selpref.store.lemmas import spaced
from selpref.tables import to_polars
from selpref.tables.columns import column_list


def _is_role(name: str) -> bool:
    return name in ROLES or name.startswith("pp:")


class Plan:
    """`events` has each item's fixed words. `slots` are varied; `unfilled` roles need a noun."""

    def __init__(
        self,
        scorer: Scorer,
        items: Any,
        vary: str,
        role: str,
        template: str | None,
        given: Mapping[str, str] | None,
    ) -> None:
        role = scorer.read_role(role)
        slots = {"noun": [role], "verb": ["verb"], "roles": ["agent", "patient"]}
        if vary not in slots:
            raise InputError(f"cannot vary {vary!r}; vary the noun, the verb or the roles")
        self.scorer, self.slots = scorer, slots[vary]
        self._written = _read_items(items, role if vary == "verb" else "verb", role, given)
        self._typed = pl.DataFrame({column.name: tidy(column) for column in self._written})
        for slot in set(self.slots) & set(self._typed.columns):
            raise InputError(f"the {slot} is to be chosen, so leave out the one that you gave")
        fixed = [name for name in self._typed.columns if name == "verb" or _is_role(name)]
        if not fixed or (vary != "verb" and "verb" not in fixed):
            wanted = "agent or patient" if vary == "verb" else "verb"
            there = column_list(self._typed)
            raise InputError(f"there is no column {wanted}; the columns are {there}")
        self.events = self._typed.select(fixed)
        if "verb" in fixed:
            self.fix("verb", scorer.vocabulary.verbs(self.events["verb"])["word"])
        self.failed: dict[int, str] = {}
        self._own = set(fixed)

        self._template, self.unfilled = None, []
        if template is not None:
            self._template = Template(template, role, english=scorer.store.language == "en")
            self.unfilled = self._lacking(self._template)
        shown = self._template.names if self._template else []
        for name in self._own | (set(shown) & set(self._typed.columns)):
            if name in shown or name == "verb":
                for row in self._typed[name].is_null().arg_true():
                    self.failed[row] = f"the {name} is empty"

    def _lacking(self, template: Template) -> list[str]:
        for slot in self.slots:
            if slot not in template.names:
                raise InputError(f"the template has no {{{slot}}}, which is what varies")
        if len(self.slots) == 2 and template.form("agent") != template.form("patient"):
            raise InputError("swapped nouns are matched in one form; make both plural, or neither")
        lacking = [n for n in template.names if n not in (*self.slots, *self._typed.columns)]
        for name in lacking:
            if not _is_role(name):
                raise InputError(f"the template's {{{name}}} is no role and none of your columns")
            if "verb" in self.slots:
                fixed = option("given", f"{name}=NOUN")
                raise InputError(f"give the template's {{{name}}} a column, or {fixed}")
        return lacking

    def fix(self, slot: str, lemmas: pl.Series) -> None:
        self.events = self.events.with_columns(lemmas.alias(slot))

    def pool(self, measures: Measures, slots: list[str], own: Sequence[str] | None) -> Pool:
        """The words for some slots, in the form that the template displays."""
        template = self._template
        form = template.form(slots[0]) if template else ""
        countable = template is not None and any(map(template.counts, slots))
        return open_pool(self.scorer, measures, slots[0], form, own, countable=countable)

    def without_fixed(self, pool: Pool) -> Pool:
        """A pool without the nouns that any item already has."""
        if "verb" in self.slots or self.events.width == 1:
            return pool
        fixed = self.scorer.vocabulary.nouns(pl.concat(self.events.drop("verb").get_columns()))
        free = ~pool.words["lemma"].is_in(fixed["word"].drop_nulls().implode())
        return pool.where(free) if free.any() else pool

    def items(
        self, measures: Measures, pool: Pool, chosen: Mapping[int, Rows], conditions: list[str]
    ) -> pl.DataFrame:
        """A row for each item and condition, then any other columns that the user gave."""
        sets = np.array(list(chosen.values()), np.intp).reshape(-1, len(conditions))
        sources = np.repeat(np.array(list(chosen), np.intp), len(conditions))
        rows = dict(zip(self.slots, (sets.ravel(), sets[:, ::-1].ravel()), strict=False))
        events = self.events[sources].with_columns(
            pool.words["lemma"].gather(places).alias(slot) for slot, places in rows.items()
        )
        order = dict.fromkeys(n for n in ("verb", *ROLES, *events.columns) if n in events.columns)
        events, typed = events.select(*order), self._typed[sources]
        shown = self._template.names if self._template else self.slots
        critical = max(self.slots, key=shown.index)  # of swapped nouns, the second tells
        table = pl.DataFrame(
            {
                "item": np.repeat(np.arange(len(sets)) + 1, len(conditions)),
                "condition": pl.Series(conditions * len(sets), dtype=pl.String),
            }
        )
        sentences = self._sentences(measures, pool, typed.with_columns(events), rows, critical)
        scored = score_events(self.scorer, events, inflected=False)
        table = table.with_columns(
            *sentences.select(pl.selectors.by_name("sentence", require_all=False)),
            *events.with_columns(spaced(pl.all())),
            pool.words["word"].gather(rows[critical]),
            *sentences.drop("sentence", strict=False),
            scored["fit"],
            *([role_fit(scored, critical)] if events.width > 2 else []),
            *pool.values[rows[critical]],
        )
        if "item" in typed.columns:
            table = table.with_columns(typed["item"])
        ours = {"list", *table.columns}
        return table.with_columns(
            column.alias(f"own_{column.name}" if column.name in ours else column.name)
            for column in self._written[sources].drop(*events.columns, "item", strict=False)
        )

    def _sentences(
        self,
        measures: Measures,
        pool: Pool,
        words: pl.DataFrame,
        rows: Mapping[str, Rows],
        critical: str,
    ) -> pl.DataFrame:
        """`sentence`, the critical word's `position`, and that of each word of the event."""
        if self._template is None:
            return pl.DataFrame()
        texts = {}
        for field in self._template.fields:
            name, form = field.name, field.form
            if name in rows and form == self._template.form(name):
                texts[name, form] = pool.words["word"].gather(rows[name])
            elif form or name in self.events.columns:
                texts[name, form] = measures.displayed(words[name].to_list(), form)
            else:
                texts[name, form] = words[name]
        filled = [
            self._template.fill(dict(zip(texts, row, strict=True)))
            for row in zip(*texts.values(), strict=True)
        ]
        slots = [name for name in self._template.names if name == "verb" or _is_role(name)]
        positions = {"position": critical} | {f"{slot}_position": slot for slot in slots}
        return pl.DataFrame(
            [pl.Series("sentence", [text for text, _ in filled], pl.String)]
            + [
                pl.Series(n, [at[slot] for _, at in filled], pl.Int64)
                for n, slot in positions.items()
            ]
        )

    def failures(self, constraints: Mapping[int, str]) -> pl.DataFrame:
        """The words that the user gave for each item that failed, and the `constraint`."""
        rows = sorted(constraints)
        typed = self._typed.select(name for name in self._typed.columns if name in self._own)
        reasons = pl.Series([constraints[row] for row in rows], dtype=pl.String)
        return typed[rows].with_columns(constraint=reasons)


def _read_items(
    items: Any, listed: str, role: str, given: Mapping[str, str] | None
) -> pl.DataFrame:
    """The user's cells as text, with each role's column under that role's name."""
    items = [items] if isinstance(items, str) else items
    if not hasattr(items, "columns") and not isinstance(items, Mapping):
        items = list(items)
        if not any(isinstance(item, Mapping) for item in items):
            items = pl.DataFrame({listed: items}, {listed: pl.String})
    table = to_polars(items)
    if table.is_empty():
        raise InputError(f"there is nothing to design for; give at least one {listed}")
    columns: dict[str, pl.Series] = {}
    for heading in table.columns:
        name = slot_name(heading.strip().lower().removeprefix("given_"))
        name = {"noun": role, "nouns": role, "verbs": "verb"}.get(name, name).lstrip("^*")
        if name in columns:
            raise InputError(f"two columns give the {name}; rename one")
        columns[name] = table[heading].alias("cell").cast(pl.String)
    if "item" in columns and tidy(columns["item"]).drop_nulls().n_unique() < table.height:
        raise InputError("each row makes one item, so give each its own `item`, or drop the column")
    fixed = {slot_name(name): noun for name, noun in (given or {}).items()}
    for name in fixed:
        if not _is_role(name) or name in columns:
            raise InputError(f"cannot give every item the {name}: it is no role, or has a column")
    return pl.DataFrame(columns).with_columns(pl.lit(n).alias(name) for name, n in fixed.items())
