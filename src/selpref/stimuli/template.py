"""Sentence templates: "The {agent} {verb:past} a {patient}."."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from string import ascii_lowercase

from selpref.errors import InputError
from selpref.language import word_lists
from selpref.language.inflection import NOUN_FORMS, VERB_FORMS, article
from selpref.roles import ROLES, canonical_role
from selpref.tables.columns import fold

Templates = str | Sequence[str] | Mapping[str, str]

_NAMED = re.compile(r"(?s)\s*([\w-]+)=(.*)")
_MOST = 8
_FIELD = re.compile(r"\{([^{}]*)\}")
_INDEFINITE = r"(?<![\w'’/-])(a/an|a\(n\)|an?)"
_OPEN_ARTICLE = re.compile(rf"(?i){_INDEFINITE}(\W*\s\W*)$")
_OWNER = re.compile(r"(?i)(\b(my|your|his|her|its|our|their)|['’]s|s['’])\s+(\w+\s+)?$")
_COUNTING = re.compile(
    rf"(?i)({_INDEFINITE}|\b(each|every|one|another))\s+((?!of\b|the\b)\w+\s+)?$"
)


def slot_name(typed: str) -> str:
    """A role under its own name, and any other name without its case and spacing."""
    with suppress(InputError):
        return canonical_role(typed)
    return fold(typed)


def is_role(name: str) -> bool:
    return name in ROLES or name.startswith("pp:")


def named_templates(templates: Templates) -> dict[str, str]:
    """Each text under its name: a key, the "passive" of "passive=The …", or else a letter."""
    if isinstance(templates, Mapping):
        pairs = list(templates.items())
    else:
        texts = [templates] if isinstance(templates, str) else list(templates)
        pairs = [(m[1], m[2]) if (m := _NAMED.fullmatch(text)) else ("", text) for text in texts]
    if len(pairs) > _MOST:
        raise InputError(f"there are {len(pairs)} templates; the limit is {_MOST}")
    named = {
        name or letter: text for (name, text), letter in zip(pairs, ascii_lowercase, strict=False)
    }
    if len(named) < len(pairs):
        raise InputError("two templates have the same name; give each its own")
    return named


def plain_template(nouns: Mapping[str, str | None], place: str = "in") -> str:
    """The simplest English sentence for some roles, each with any noun that is fixed.

    >>> plain_template({"agent": "Sam", "patient": None, "instrument": "a spoon"})
    '{agent} {verb:past} the {patient} with {instrument}.'
    """
    determiners = word_lists("en")["lookup"]["determiners"]
    marks = {"recipient": "to", "instrument": "with", "location": place}
    pronouns = ("he", "she", "it", "they", "we", "you", "him", "them", "us", "me", "someone")

    def phrase(role: str) -> str:
        first = (nouns[role] or "noun").split()[0]
        bare = first[0].isupper() or first in determiners or first in pronouns
        mark = marks.get(role, role[3:].replace("_", " ") if role.startswith("pp:") else "")
        return f"{mark} {'' if bare else 'the '}{{{role}}}".strip()

    others = [role for role in dict.fromkeys([*ROLES, *nouns]) if role in nouns and role != "agent"]
    subject = phrase("agent") if "agent" in nouns else "they"
    return " ".join([subject, "{verb:past}", *map(phrase, others)]) + "."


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

    def owns(self, name: str) -> bool:
        """Whether a noun has an owner, as after "her" or "the boy's"."""
        return any(field.name == name and _OWNER.search(field.before) for field in self.fields)

    def ends_with(self, name: str) -> bool:
        """Whether no word follows a field."""
        return self.fields[-1].name == name and not re.search(r"\w", self._end)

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
