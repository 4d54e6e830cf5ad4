"""`selpref classes`: how choosy a verb is about a role, and which classes it prefers."""

from typing import Annotated

import polars as pl
import typer

from selpref.api import load
from selpref.cli import options
from selpref.cli.output import show


def classes(
    verb: str,
    role: str,
    top: Annotated[int, typer.Option("--top", "-n", help="How many classes to list.")] = 10,
    model: options.Model = None,
    format: options.Format = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
) -> None:
    """List the WordNet classes that a role of a verb prefers, with its selectional strength."""
    preferences = load(model)
    best = preferences.classes(verb, role, top)
    strength = preferences.strength(verb, role).row(0, named=True)
    if strength["note"]:
        typer.echo(strength["note"], err=True)
    show(
        best.with_columns(strength=pl.lit(strength["strength"])),
        format,
        output,
        overwrite=overwrite,
    )
