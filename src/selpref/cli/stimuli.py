"""What `check` and `design` share: word lists, norms, and a result of several tables."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import polars as pl
import typer

from selpref.cli.options import open_table
from selpref.cli.output import check_output, say, show
from selpref.cli.shapes import Names
from selpref.errors import InputError
from selpref.scorers import Scorer
from selpref.stimuli import Check, Design
from selpref.stimuli.measures import WORD_HEADINGS, Measures, read_norms, word_column
from selpref.stimuli.results import BALANCED
from selpref.tables.header import bare_list
from selpref.tables.writing import SUFFIXES, is_stream

_PANEL = "Matching"
Words = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Your own words to choose from.", rich_help_panel=_PANEL),
]
Norms = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A table of words and their norms.", rich_help_panel=_PANEL),
]
Match = Annotated[
    Names,
    typer.Option(
        metavar="COLUMN[=TOLERANCE]",
        help="A column of the norms to match on, or frequency or length. Repeatable.",
        rich_help_panel=_PANEL,
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="DIR", help="A folder for all tables, or a file for the main one."
    ),
]


def settings(typed: Sequence[str], option: str) -> dict[str, str | None]:
    """The values of a repeated option `NAME[=SETTING]`."""
    found: dict[str, str | None] = {}
    for each in typed:
        for part in re.split(r",(?!\d)", each):  # but not at a decimal comma
            name, equals, setting = (text.strip() for text in part.partition("="))
            if not name or name in found or (equals and not setting):
                raise InputError(f"{option} {each!r} is incomplete, or repeats a name")
            found[name] = setting or None
    return found


def read_list(
    file: str, headings: Sequence[str], name: str, params: Mapping[str, Any]
) -> pl.DataFrame:
    """A table, or a bare list of words, which gets the heading `name`."""
    table = open_table(file, params, headings).table
    words = None if params.get("header") else bare_list(table, headings)
    return table if words is None else pl.DataFrame({name: words})


def matching(
    scorer: Scorer, words: str | None, norms: str | None, match: Names, encoding: str
) -> dict[str, Any]:
    """The library's `words`, `norms` and `match`."""
    try:
        asked = {n: t and float(t) for n, t in settings(match or (), "--match").items()}
    except ValueError as error:
        raise InputError(f"write --match like length=1, with a number ({error})") from None
    found: dict[str, Any] = {"match": asked, "norms": None}
    if words is not None:
        listed = read_list(words, WORD_HEADINGS, "word", {"encoding": encoding})
        found["words"] = word_column(listed).to_list()
    if norms is not None:
        sheet = open_table(norms, {"encoding": encoding}, [*WORD_HEADINGS, *asked])
        with sheet.located():
            comma = sheet.dialect.decimal_comma
            found["norms"] = read_norms(sheet.table, list(asked), decimal_comma=comma)
    Measures(scorer.store, found["norms"], found["match"])  # so that no error blames another file
    return found


def is_folder(output: Path) -> bool:
    if str(output) == "-" or is_stream(output):
        return False
    return output.is_dir() or output.suffix.lower() not in {*SUFFIXES, ".xls", ".ods"} - {""}


def check_destination(format: str | None, output: Path | None, overwrite: bool) -> None:
    """Refuse, before any work, an output that cannot be written or would replace a file."""
    if output is not None and is_folder(output):
        if format not in (None, "csv"):
            raise InputError(f"a folder gets CSV files; for {format}, name a file with its suffix")
    else:
        check_output(format, output, overwrite)


def deliver(
    result: Check | Design,
    main: pl.DataFrame,
    format: str | None,
    output: Path | None,
    overwrite: bool,
    *,
    piped: bool = False,
) -> bool:
    """Write a result. True if standard output is left for a report that people read.

    With `piped`, a pipe gets the main table unasked.
    """
    if output is not None and is_folder(output):
        result.save(output, overwrite=overwrite)
        say(f"Wrote {', '.join(f'{name}.csv' for name in result.tables())} to {output}.")
    elif output is not None and str(output) != "-":
        show(main, format, output, overwrite=overwrite)
    elif output or (format != "table" and (format or (piped and not sys.stdout.isatty()))):
        show(main, format)
        return False
    return True


def section(title: str, table: pl.DataFrame) -> None:
    if table.height:
        say(f"\n{title}" if title else "")
        show(table, "table")


def describe_conditions(result: Check | Design) -> None:
    section("Conditions", result.conditions)
    section("Matching", result.balance)
    for line in imbalances(result):
        say(line)


def imbalances(result: Check | Design) -> list[str]:
    """A sentence on the variables whose conditions differ, if any do."""
    apart = result.balance.filter(pl.col("standardised").abs().fill_null(1) >= BALANCED)
    names = " and ".join(apart["variable"].unique(maintain_order=True))
    warning = (
        f"The conditions differ in {names}: the standardised difference is {BALANCED} or more."
    )
    return [warning] if names else []
