"""`selpref roles`: a noun's likeliest FrameNet role with a verb."""

from typing import Annotated

import typer

from selpref.api import load
from selpref.cli import options
from selpref.cli.output import show


def roles(
    verb: str,
    noun: str,
    top: Annotated[int, typer.Option("--top", "-n", help="How many roles to list.")] = 10,
    model: options.Model = None,
    format: options.Format = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
) -> None:
    """List a noun's likeliest FrameNet roles with a verb, each with the verb's sense (frame)."""
    show(load(model).roles(verb, noun, top), format, output, overwrite=overwrite)
