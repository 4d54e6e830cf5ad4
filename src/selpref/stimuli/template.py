"""Sentence templates: "The {agent} {verb:past} a {patient}."."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from selpref.errors import InputError
from selpref.language.inflection import NOUN_FORMS, VERB_FORMS, article
from selpref.roles import canonical_role
from selpref.tables.columns import fold

_FIELD = re.compile(r"\{([^{}]*)\}")
_INDEFINITE = r"(?<![\w'’/-])(a/an|a\(n\)|an?)"
_OPEN_ARTICLE = re.compile(rf"(?i){_INDEFINITE}(\W*\s\W*)$")
_COUNTING = re.compile(
    rf"(?i)({_INDEFINITE}|\b(each|every|one|another))\s+((?!of\b|the\b)\w+\s+)?$"
)


def slot_name(typed: str) -> str:
    """A role under its own name, and any other name without its case and spacing."""
    with suppress(InputError):
        return canonical_role(typed)
    return fold(typed)


@dataclass(frozen=True)
class Field:
    before: str  # the text since the last field
    name: str
    form: str


class Template:
    """Text with fields: the verb, roles and the user's columns. `{noun}` is the role `noun`."""

    def __init__(self, text: str, noun: str, *, english: bool = True) -> None:
        *parts, self._end = _FIELD.split(text)
        if re.search("[{}]", _FIELD.sub("", text)):
            raise InputError(f"a brace of the template {text!r} is not paired; write {{noun}}")
        self._english = english
        self.fields = []
        for before, field in zip(parts[::2], parts[1::2], strict=True):
            name, form = re.findall(r"(?s)^((?:pp:)?[^:]*):?(.*)$", field.strip().lower())[0]
            name, form = noun if name.strip() == "noun" else slot_name(name), form.strip()
            forms = VERB_FORMS if name == "verb" else NOUN_FORMS
            if form and not english:
                raise InputError(f"{{{field}}}: only English is inflected; list words as displayed")
            if form and form not in forms:
                there = ", ".join(f"{{{name}:{each}}}" for each in forms)
                raise InputError(f"the template's {{{field}}} names no form; use {there}")
            self.fields.append(Field(before, name, form))
        self.names = list(dict.fromkeys(field.name for field in self.fields))

    def form(self, name: str) -> str:
        """The form in which a word is first displayed."""
        return next((field.form for field in self.fields if field.name == name), "")

    def counts(self, name: str) -> bool:
        """Whether a noun must be countable, as after "a" or "every"."""
        return any(field.name == name and _COUNTING.search(field.before) for field in self.fields)

    def fill(self, words: Mapping[tuple[str, str], str]) -> tuple[str, dict[str, int]]:
        """The sentence, from each (name, form)'s text, and each name's word position from 1."""
        text = ""
        places: dict[str, int] = {}
        for field in self.fields:
            word = words[field.name, field.form]
            text += field.before
            if self._english and (found := _OPEN_ARTICLE.search(text)):
                right = article(word).capitalize() if found[1][0] == "A" else article(word)
                text = text[: found.start()] + right + found[2]
            places.setdefault(field.name, len(f"{text}x".split()))
            text += word
        text = " ".join((text + self._end).split())
        return text[:1].upper() + text[1:], places
