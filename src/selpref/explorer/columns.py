"""From what a user says each column holds, to the library's call for a table of that shape."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from selpref.api import Model
from selpref.errors import InputError
from selpref.roles import ROLES
from selpref.scorers.queries import ALIASES
from selpref.stimuli.draft import LABELS
from selpref.tables.columns import add_columns, fold

_WIDE = (*ROLES, "oblique")

# The choices, as the page groups them. A column with two uses has both names.
USES = {
    "Design": {"item": "item", "condition": "condition"},
    "Words": {"verb": "verb", "role": "role", "noun": "noun"},
    "Sentences": {"sentence": "sentence or region", "sentence verb": "region with the verb"},
    "A column a role": {
        **{role: role for role in ROLES},
        "agent patient": "agent versus patient",
        "preposition": "preposition",
        "oblique": "preposition's noun",
    },
}
_HEADINGS = {
    **{use: (use, *aliases) for use, aliases in (LABELS | ALIASES).items()},
    "sentence": ("sentence", "sentences", "stimulus"),
    **{role: (role, f"given_{role}") for role in ROLES},
    "agent": ("agent", "given_agent", "subject"),
    "patient": ("patient", "given_patient", "object", "plausible", "implausible"),
}
EXPECTED = [heading for headings in _HEADINGS.values() for heading in headings]


def guess(headings: Sequence[str]) -> list[str]:
    """Each column's use, from its heading. Where there are sentences, they are what is read."""
    known = {heading: use for use, names in _HEADINGS.items() for heading in names}
    uses = [known.get(fold(heading), "") for heading in headings]
    if "sentence" in uses:
        return [use if use in ("item", "condition", "sentence", "verb") else "" for use in uses]
    if "noun" in uses:  # beside a triple, "subject" is likelier to be a participant
        given = (fold(heading).startswith("given_") for heading in headings)
        return [use if use not in ROLES or ok else "" for use, ok in zip(uses, given, strict=True)]
    return uses


class Columns:
    """A table with a use for each column. `role` is that of a noun column with no role column."""

    def __init__(self, table: pl.DataFrame, uses: Sequence[str], role: str) -> None:
        self._named: dict[str, list[str]] = {}
        for heading, use in zip(table.columns, uses, strict=True):
            for name in use.split():
                self._named.setdefault(name, []).append(heading)
        self._whole = table
        used = zip(table, uses, strict=True)
        self.table = pl.DataFrame({column.name: column for column, use in used if use})
        if "noun" in self._named and "role" not in self._named and role:
            self._named.setdefault(role, []).extend(self._named.pop("noun"))
        self.conditions = self._named.get("condition", [])
        self.has_sentences = "sentence" in self._named
        self._roles = {name: self._named[name] for name in _WIDE if name in self._named}
        self._shape = self._options()

    @property
    def has_conditions(self) -> bool:
        """Whether rows or columns stand for conditions."""
        nouns = [heading for headings in self._roles.values() for heading in headings]
        several = any(len(self._named.get(name, ())) > 1 for name in ("verb", *_WIDE))
        return bool(self.conditions) or several or len(set(nouns)) < len(nouns)

    def score(self, model: Model, scorer: str, parser: str | None) -> pl.DataFrame:
        """The whole table, plus the fits of the columns that have a use."""
        shape: dict[str, Any] = self._shape | {"scorer": scorer}
        if self.has_sentences:
            regions = shape.pop("sentence")
            scored = model.score_sentences(self.table, regions, parser=parser, **shape)
        else:
            scoring = model.score_wide if "roles" in shape else model.score_table
            scored = scoring(self.table, **shape)
        return add_columns(self._whole, scored[:, self.table.width :])

    def for_check(self) -> dict[str, Any]:
        """The arguments of `check` that describe the table."""
        return self._shape | {"item": self._one("item"), "condition": self.conditions or None}

    def _options(self) -> dict[str, Any]:
        nouns = self._roles or "noun" in self._named
        if self.has_sentences:
            if nouns:
                raise InputError(
                    "choose either sentences or columns of nouns, and ignore the other"
                )
            return {"sentence": self._named["sentence"], "verb": self._one("verb")}
        if "verb" not in self._named or not nouns:
            raise InputError(
                "say what the columns hold: sentences, or else a verb and at least one noun"
            )
        if "noun" not in self._named:
            if ("preposition" in self._named) != ("oblique" in self._named):
                raise InputError("a column of prepositions goes with a column of their nouns")
            preposition = self._named.get("preposition")
            return {"roles": self._roles, "verb": self._named["verb"], "preposition": preposition}
        if "role" not in self._named:
            raise InputError("say which role the nouns have, under “Role of the nouns”")
        names = ("verb", "role", "noun", *(role for role in ROLES if role in self._roles))
        return {"columns": {name: self._one(name) for name in names}}

    def _one(self, use: str) -> str | None:
        headings = self._named.get(use, [])
        if len(headings) > 1:
            raise InputError(f"{len(headings)} columns are marked as the {use}; choose one")
        return headings[0] if headings else None
