"""The options that say which shape a table of items has, for `score` and `check` alike."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import typer

from selpref.cli import options
from selpref.errors import InputError
from selpref.tables.columns import MissingColumnError

Names = list[str] | None


def _sentences(name: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Sentences")


def _wide(name: str, what: str) -> Any:
    panel = "A column for each role (repeat an option for several conditions)"
    return typer.Option(name, metavar="COLUMN", help=f"The {what}.", rich_help_panel=panel)


Sentence = Annotated[
    Names, _sentences("--sentence", "The column of sentences, or regions: r1,r2,r3.", "COLUMN")
]
Rescore = Annotated[  # = False
    bool, _sentences("--rescore", "Score a corrected result of --sentence, with no parse.")
]
Agent = Annotated[Names, _wide("--agent", "agents")]
Patient = Annotated[Names, _wide("--patient", "patients")]
Recipient = Annotated[Names, _wide("--recipient", "recipients")]
Instrument = Annotated[Names, _wide("--instrument", "instruments")]
Location = Annotated[Names, _wide("--location", "locations")]
Preposition = Annotated[Names, _wide("--preposition", "prepositions")]
Oblique = Annotated[Names, _wide("--oblique", "nouns that follow the prepositions")]
Roles = Annotated[
    Names, options.reading("--role", "ROLE", "The role of every row; or two, to compare them.")
]
VerbColumns = Annotated[
    Names, options.reading("--verb-column", "COLUMN", "The column of (critical) verbs.")
]
NounColumns = Annotated[Names, options.reading("--noun-column", "COLUMN", "The column of nouns.")]


@dataclass(frozen=True)
class Shape:
    """A table's shape, the library's arguments for it, and the headings to look for."""

    kind: Literal["sentences", "corrected", "wide", "triples"]
    arguments: dict[str, Any]
    headings: Sequence[str]

    @property
    def expect(self) -> list[str]:
        return [*self.headings, *(part for name in self.headings for part in name.split(","))]

    @contextmanager
    def hinted(self) -> Iterator[None]:
        """A table that lacks the columns of triples may well have another shape."""
        try:
            yield
        except MissingColumnError as error:
            if self.kind != "triples":
                raise
            raise InputError(
                f"{error}. For sentences, give --sentence COLUMN; for a column a role, give "
                "--agent COLUMN, --patient COLUMN and so on"
            ) from None


def refuse(kind: str, others: Mapping[str, object]) -> None:
    """Refuse any of some options, by parameter name, that was given."""
    for name, value in others.items():
        if value:
            option = name if "--" in name else "--" + name.replace("_", "-")
            raise InputError(f"{option} does not go with {kind}; leave one of them out")


_ROLES = ("agent", "patient", "recipient", "instrument", "location", "oblique")
_WIDE, _LONG = (*_ROLES, "preposition"), ("role", "noun_column")
_ONLY_TRIPLES = ("given", "explain", "role_column")
TABULAR = ("sentence", "role_column", *_WIDE, *_LONG, "rescore", "verb_column")


def shape_of(typed: Mapping[str, Any]) -> Shape:
    """The shape that a command's parameters describe."""

    def among(*names: str) -> dict[str, Any]:
        return {name: typed.get(name) for name in names}

    role, verb_column, noun_column = (typed[n] for n in ("role", "verb_column", "noun_column"))
    verbs, nouns = verb_column or ["verb"], noun_column or ["noun"]
    verb = verb_column[0] if verb_column else None
    every_role = [name for each in role or () for name in each.split(",")]
    conditions = len(verbs) > 1 or len(nouns) > 1 or (role and "," in verbs[0] + nouns[0])
    if sentence := typed["sentence"]:
        refuse("--sentence", among(*_WIDE, *_LONG, *_ONLY_TRIPLES, "rescore"))
        refuse("--sentence", {"a second --verb-column": verbs[1:]})
        arguments = {"verb": verb, "parser": typed["parser"]}
        return Shape("sentences", arguments, [*sentence, *(verb_column or ())])
    if typed["rescore"]:
        refuse("--rescore", among(*_WIDE, *_LONG, *_ONLY_TRIPLES, "verb_column"))
        return Shape("corrected", {}, ["agent_fit", "patient_fit"])
    if any(among(*_WIDE).values()) or conditions or len(every_role) > 1:
        refuse("a column for each role or condition", among(*_ONLY_TRIPLES))
        named = _role_columns(among(*_ROLES), every_role, noun_column, typed["preposition"])
        arguments = {"roles": named, "verb": verbs, "preposition": typed["preposition"] or None}
        return Shape("wide", arguments, [*verbs, *(n for names in named.values() for n in names)])
    columns = options.named_columns(
        verb=verb, role=typed["role_column"], noun=noun_column[0] if noun_column else None
    )
    arguments = {"columns": columns, "role": role[0] if role else None}
    arguments["given"] = options.parse_given(typed["given"])
    return Shape("triples", arguments, ["verb", "role", "noun", *columns.values()])


def _role_columns(
    roles: Mapping[str, Names], every_role: list[str], noun_column: Names, preposition: Names
) -> dict[str, list[str]]:
    """Each role's columns. The column of nouns serves each `--role`, or else the prepositions."""
    named = {role: list(columns) for role, columns in roles.items() if columns}
    takers = every_role or (["oblique"] if preposition and "oblique" not in named else [])
    if not takers and (noun_column or not named):
        raise InputError("say which role the nouns have, such as --role patient")
    for role in takers:
        named[role] = [*named.get(role, ()), *(noun_column or ["noun"])]
    return named
