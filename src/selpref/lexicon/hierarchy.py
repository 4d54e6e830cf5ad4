"""An is-a hierarchy of semantic types with its lexicon entries, from the files that hold them."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from selpref.errors import InputError, RowError
from selpref.language.spelling import spelling

ENGLISH = Path(__file__).parents[1] / "data" / "types.toml"
ROOT = "entity"
# Every hierarchy has these beside its root, for fillers that have no semantic type.
UNTYPED = ("unknown", "clause", "adjective")
GENDERS = ("male", "female")

_SECTIONS = {"nouns": "common", "names": "name", "pronouns": "pronoun"}
_KEYS = ("extends", "super", "unlisted_names", "types", *_SECTIONS, "gender")
_KINDS = {
    "": ("common", "name"),
    "noun": ("common",),
    **{kind: (kind,) for kind in _SECTIONS.values()},
}


@dataclass
class Hierarchy:
    """Each `read_…` method lays a file over what is there."""

    parents: dict[str, str | None] = field(default_factory=lambda: dict.fromkeys((ROOT, *UNTYPED)))
    anchors: dict[str, str] = field(default_factory=dict)  # synset name: type
    supers: list[str] = field(default_factory=list)
    unlisted_names: list[str] = field(default_factory=list)
    entries: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # by word and kind
    genders: dict[str, str] = field(default_factory=dict)

    def named(self, typed: str) -> str:
        """The type that a user's spelling names."""
        name = spelling(typed)
        if name not in self.parents:
            close = get_close_matches(name, self.parents, 3) or self.supers or self.parents
            raise InputError(f"there is no semantic type {typed!r}; try {', '.join(close)}")
        return name

    def above(self, name: str) -> list[str]:
        """A type and all that it is, from the bottom up: artist, person, human, animate, entity."""
        path = [name]
        while (parent := self.parents[path[-1]]) is not None:
            if parent in path:
                raise InputError(f"the type {parent!r} is below itself")
            path.append(parent)
        return path

    def below(self, name: str) -> list[str]:
        """A type and all types under it."""
        name = self.named(name)
        return [other for other in self.parents if name in self.above(other)]

    def raised(self, name: str) -> str:
        """The nearest super type at or above a type; the type itself if there is none."""
        return next((other for other in self.above(name) if other in self.supers), name)

    def read_types(self, path: str | os.PathLike[str], *, english: bool) -> None:
        """Read a file like `data/types.toml`. Its own types replace those that are there,
        unless it says `extends = "english"`."""
        try:
            content = tomllib.loads(Path(path).expanduser().read_text("utf-8-sig"))
            if odd := [key for key in content if key not in _KEYS]:
                raise InputError(f"unknown key {odd[0]!r}; use {', '.join(_KEYS)}")
            if "extends" not in content:
                if "types" in content:
                    vars(self).update(vars(Hierarchy(genders=self.genders)))
            elif str(content["extends"]).lower() != "english" or not english:
                raise InputError('`extends` can only be "english", for an English model')
            self._add_types(_section(content, "types"))
            self._add_words(content)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8; save it as UTF-8") from error
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not a TOML file: {error}") from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def read_entries(self, path: str | os.PathLike[str], encoding: str = "utf-8") -> None:
        """Read a table of `word` and `type`, with an optional `kind` and `gender`."""
        from selpref.tables import find_column, read_table
        from selpref.tables.columns import column_list

        sheet = read_table(path, expect=("word", "type", "kind", "gender"), encoding=encoding)
        table, entries = sheet.table, dict[tuple[str, str], list[str]]()
        with sheet.located():
            names = [
                find_column(table, name, required=False)
                for name in ("word", "type", "kind", "gender")
            ]
            if None in names[:2]:
                there = column_list(table)
                raise InputError(f"the columns are {there}; the header must name `word` and `type`")
            columns = [table[name].to_list() if name else [None] * table.height for name in names]
            for row, cells in enumerate(zip(*columns, strict=True)):
                word, name, kind, gender = (spelling(cell or "") for cell in cells)
                try:
                    if not word or not name:
                        raise InputError(f"the {'type' if word else 'word'} is empty")
                    if kind not in _KINDS:
                        raise InputError(f"the kind is {kind!r}; use noun, name or pronoun")
                    for each in _KINDS[kind]:
                        entries.setdefault((word, each), []).append(self._entry_type(name))
                    if gender:
                        self._add_gender(word, gender)
                except InputError as error:
                    raise RowError(row, str(error)) from None
        self.entries |= entries

    def _entry_type(self, name: str) -> str:
        """With no WordNet anchors to misspell, entries alone make a flat hierarchy."""
        if not self.anchors and not self.supers and re.fullmatch(r"\w+", name):
            self.parents.setdefault(name, ROOT)
        return self.named(name)

    def _add_types(self, types: dict[str, Any]) -> None:
        placed = set()
        for parent in types:
            children = _section(types, parent)
            for child in children:
                name = _type_name(child)
                if name in placed or name in (ROOT, *UNTYPED):
                    raise InputError(f"the type {name!r} has a place already; list it once")
                placed.add(name)
                self.parents[name] = _type_name(parent)
                self.anchors |= dict.fromkeys(map(spelling, _list(children, child)), name)
        for parent in types:
            self.parents.setdefault(_type_name(parent), ROOT)
        for name in self.parents:
            self.above(name)

    def _add_words(self, content: dict[str, Any]) -> None:
        entries: dict[tuple[str, str], list[str]] = {}
        for key, kind in _SECTIONS.items():
            for name in (section := _section(content, key)):
                for word in _list(section, name):
                    entries.setdefault((spelling(word), kind), []).append(
                        self._entry_type(spelling(name))
                    )
        self.entries |= entries
        for gender in (section := _section(content, "gender")):
            for word in _list(section, gender):
                self._add_gender(spelling(word), gender)
        if "super" in content:
            self.supers = [self.named(name) for name in _list(content, "super")]
        if "unlisted_names" in content:
            self.unlisted_names = [self.named(name) for name in _list(content, "unlisted_names")]

    def _add_gender(self, word: str, gender: str) -> None:
        if gender not in GENDERS:
            raise InputError(f"the gender is {gender!r}; use male or female")
        self.genders[word] = gender


def _type_name(typed: str) -> str:
    if not re.fullmatch(r"\w+", name := spelling(typed)):
        raise InputError(f"the type {typed!r} needs a name of letters, digits and underscores")
    return name


def _section(content: dict[str, Any], key: str) -> dict[str, Any]:
    section = content.get(key, {})
    if not isinstance(section, dict):
        raise InputError(f"{key!r} is {section!r}; make it a section, under a heading in brackets")
    return section


def _list(content: dict[str, Any], key: str) -> list[str]:
    words = content[key]
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError(f'{key!r} is {words!r}; make it a list of quoted words, like ["a", "b"]')
    return words
