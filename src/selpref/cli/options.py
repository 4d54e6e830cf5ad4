"""Options that several commands share. Each command gives the default: None, or as noted."""

import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from selpref.errors import InputError
from selpref.tables import Sheet, read_table
from selpref.tables.header import header_names

_READING = "Reading tables"


class OutputFormat(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    xlsx = "xlsx"
    json = "json"
    jsonl = "jsonl"
    latex = "latex"


def reading(name: str, metavar: str, help: str) -> Any:
    """An option about how a table is read; the help lists these together."""
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=_READING)


Model = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A model folder, in place of the English model."),
]
Scorer = Annotated[  # = "default"
    str,
    typer.Option(
        "--scorer",
        metavar="NAME",
        help="The method, with any settings: resnik, similarity:measure=jaccard.",
    ),
]
Given = Annotated[
    list[str] | None,
    typer.Option(
        "--given", metavar="ROLE=NOUN", help="Another participant, such as agent=cow. Repeatable."
    ),
]
Format = Annotated[
    OutputFormat | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="By default, a table on a terminal, CSV in a pipe, and a file as its suffix says.",
    ),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the result to a file.")
]
Overwrite = Annotated[  # = False
    bool, typer.Option("--overwrite", help="Let the output replace a file that is there.")
]
Encoding = Annotated[  # = "utf-8"
    str, reading("--encoding", "NAME", "A text file's encoding, such as cp1252 or utf-16.")
]
Delimiter = Annotated[
    str | None, reading("--delimiter", "MARK", "What parts the cells, if not found: ; or tab.")
]
SheetName = Annotated[str | None, reading("--sheet", "NAME", "A workbook's sheet, or its number.")]
Header = Annotated[
    str | None,
    reading("--header", "NAMES", "The columns of a file with no header: verb,noun,rating."),
]
HeaderRow = Annotated[
    int | None, reading("--header-row", "N", "The line or row with the headings, counted from 1.")
]
Role = Annotated[
    str | None, reading("--role", "ROLE", "The role of every row, if there is no role column.")
]
VerbColumn = Annotated[str | None, reading("--verb-column", "COLUMN", "The column of verbs.")]
RoleColumn = Annotated[str | None, reading("--role-column", "COLUMN", "The column of roles.")]
NounColumn = Annotated[str | None, reading("--noun-column", "COLUMN", "The column of nouns.")]
RatingColumn = Annotated[
    str | None,
    reading("--rating-column", "COLUMN", "The column, scale or question of the ratings."),
]


def parse_given(given: Sequence[str] | None) -> dict[str, str]:
    """`--given agent=cow` as {"agent": "cow"}. Roles stay as typed."""
    nouns: dict[str, str] = {}
    for typed in given or ():
        role, _, noun = (part.strip() for part in typed.partition("="))
        if not role or not noun:
            raise InputError(f"--given {typed!r} is not ROLE=NOUN; write it like agent=cow")
        if role.lower() in map(str.lower, nouns):
            raise InputError(f"--given names the {role} twice; give one noun for each role")
        nouns[role] = noun
    return nouns


def open_table(file: str, params: Mapping[str, Any], expect: Sequence[str]) -> Sheet:
    """Read a table as a command's parameters ask, and say what was chosen for the user."""
    sheet = read_table(
        file,
        expect=expect,
        encoding=params["encoding"],
        delimiter=params.get("delimiter"),
        sheet=params.get("sheet"),
        header=header_names(params.get("header")),
        header_row=params.get("header_row"),
    )
    say_choices(file, sheet)
    return sheet


def say_choices(file: str, sheet: Sheet) -> None:
    if sheet.choices:
        print(f"{file}: {sheet.choices}", file=sys.stderr)


def named_columns(**columns: str | None) -> dict[str, str]:
    """The column options that were given: named_columns(verb="V", noun=None) → {"verb": "V"}."""
    return {meaning: name for meaning, name in columns.items() if name is not None}
