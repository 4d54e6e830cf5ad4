"""`selpref extract`: the logical arguments in a text."""

from typing import Annotated

import polars as pl
import typer

from selpref.cli import options
from selpref.cli.output import check_output, show


def extract(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Anything that `build` reads, or -.")
    ],
    all_predicates: Annotated[
        bool, typer.Option("--all-predicates", help="List nouns' and adjectives' arguments too.")
    ] = False,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The text's language, if not English.")
    ] = None,
    parser: Annotated[
        str | None, typer.Option(metavar="NAME", help="A spaCy pipeline, or its folder.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as cp1252, if not UTF-8.")
    ] = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """List who does what to whom in a text: a row for each verb, slot and filler."""
    from selpref.arguments import extract_arguments
    from selpref.arguments.listing import list_arguments
    from selpref.corpus import read_tokens
    from selpref.corpus.files import find_files
    from selpref.corpus.tokens import corpus_language

    check_output(format, output, inputs=files)
    language = corpus_language(find_files(files), language, parser)
    found = [
        list_arguments(tokens, extract_arguments(tokens, language), all_predicates=all_predicates)
        for tokens in read_tokens(files, language=language, parser=parser, encoding=encoding)
    ]
    show(pl.concat(found), format, output)
