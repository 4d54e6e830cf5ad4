"""`selpref fillers`: the best nouns for a role."""

from typing import Annotated

import typer

from selpref.api import load
from selpref.cli import options
from selpref.cli.output import show


def fillers(
    verb: str,
    role: str,
    top: Annotated[int, typer.Option("--top", "-n", help="How many nouns to list.")] = 10,
    given: options.Given = None,
    scorer: options.Scorer = "default",
    model: options.Model = None,
    format: options.Format = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
) -> None:
    """List the nouns that best fit a role of a verb, and how often each was seen in it."""
    nouns = load(model).fillers(verb, role, top, given=options.parse_given(given), scorer=scorer)
    show(nouns, format, output, overwrite=overwrite)
