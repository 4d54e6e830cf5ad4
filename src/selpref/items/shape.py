"""The shape of an item table: what its columns hold. The shell, the page and Python share it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from selpref.errors import InputError, option
from selpref.items.columns import Columns, Regions, listed
from selpref.items.events import OBLIQUE
from selpref.items.uses import EXPECTED, VERSION, guess_uses, is_scored
from selpref.roles import ROLES


@dataclass(frozen=True)
class Shape:
    """Names of columns, for one of four kinds of table.

    Sentences have `sentence`, and perhaps a critical `verb`. Corrected readings have `rescore`. A
    wide table has `roles`, `verb` and perhaps `preposition`. Triples may have `columns`, and a
    `role` and `given` nouns for every row. Any kind may have `item` and `condition`.
    """

    sentence: Regions | None = None
    rescore: bool = False
    roles: Mapping[str, Columns] | None = None
    verb: Columns | None = None
    preposition: Columns | None = None
    columns: Mapping[str, str] | None = None
    role: str | None = None
    given: Mapping[str, str] | None = None
    item: str | None = None
    condition: Columns | None = None

    def __post_init__(self) -> None:
        kinds = {
            option("sentence"): self.sentence is not None,
            option("rescore"): self.rescore,
            "a column for each role": self.roles is not None,
            "the options for triples": bool(self.columns or self.role or self.given),
        }
        named = [kind for kind, there in kinds.items() if there]
        if len(named) > 1:
            raise InputError(f"{named[0]} does not go with {named[1]}; leave one of them out")
        if self.rescore and self.verb:
            raise InputError(f"{option('rescore')} does not go with {option('verb')}; leave it out")
        if (self.preposition is None) == (OBLIQUE in (self.roles or ())):
            raise InputError(
                "a column of prepositions goes with the column of their nouns; "
                f"give both {option('preposition')} and {option(OBLIQUE)}"
            )

    @property
    def kind(self) -> Literal["sentences", "corrected", "wide", "triples"]:
        if self.sentence is not None:
            return "sentences"
        return "corrected" if self.rescore else "triples" if self.roles is None else "wide"

    @property
    def expected(self) -> list[str]:
        """Headings that mark the table's header row."""
        regions = (name for region in listed(self.sentence) for name in listed(region))
        others = [self.verb, self.preposition, self.item, self.condition]
        others += [*(self.roles or {}).values(), *(self.columns or {}).values()]
        names = [*regions, *(name for columns in others for name in listed(columns))]
        return [*names, *(part for name in names for part in re.split("[,/]", name)), *EXPECTED]

    def or_guessed(self, table: pl.DataFrame) -> "Shape":
        """This shape or, if it names no words, the one that the table's headings show."""
        if self != Shape(item=self.item, condition=self.condition):
            return self
        if is_scored(table):
            return replace(self, rescore=True)
        uses = guess_uses(table)
        whole = "sentence" in uses or VERSION in uses
        if not whole and ("noun" in uses or "verb" not in uses or set(uses).isdisjoint(ROLES)):
            return self
        guessed = Shape.of_uses(table.columns, uses)
        return replace(guessed, item=self.item, condition=self.condition)

    @staticmethod
    def of_uses(headings: Sequence[str], uses: Sequence[str], role: str = "") -> "Shape":
        """The shape of a table with a use, or two, for each column. See `guess_uses`.

        `role` is that of a column of nouns with no column of roles.
        """
        named: dict[str, list[str]] = {}
        regions: list[list[str]] = []
        in_versions = False
        for heading, use in zip(headings, uses, strict=True):
            for name in use.split():
                named.setdefault(name, []).append(heading)
            if VERSION in use or "sentence" in use:
                if not (in_versions and VERSION in use):
                    regions.append([])
                regions[-1].append(heading)
                in_versions = VERSION in use

        def one(use: str) -> str | None:
            if len(found := named.pop(use, [])) > 1:
                raise InputError(f"{len(found)} columns are marked as the {use}; choose one")
            return found[0] if found else None

        shape = Shape(item=one("item"), condition=named.pop("condition", None))
        if regions:
            if named.keys() - {"sentence", VERSION, "verb"}:
                raise InputError(
                    "choose either sentences or columns of nouns, and ignore the other"
                )
            return replace(shape, sentence=regions, verb=named.get("verb"))
        if "noun" in named and "role" not in named:
            if not role:
                raise InputError(f"say which role the nouns have, with {option('role')}")
            named.setdefault(role, []).extend(named.pop("noun"))
        if "verb" not in named or not named.keys() - {"verb", "role", "preposition"}:
            raise InputError(
                "say what the columns hold: sentences, or else a verb and at least one noun"
            )
        if "noun" in named:
            return replace(shape, columns={use: one(use) or "" for use in list(named)})
        verb, preposition, _ = (named.pop(use, None) for use in ("verb", "preposition", "role"))
        return replace(shape, roles=named, verb=verb, preposition=preposition)
