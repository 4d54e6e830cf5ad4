"""`selpref score`: one triple, or a table of them."""

from typing import Annotated

import polars as pl
import typer

from selpref.api import load
from selpref.cli import options
from selpref.cli.output import check_output, show
from selpref.errors import InputError, RowError
from selpref.tables import read_table


def score(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[VERB ROLE NOUN]", show_default=False)
    ] = None,
    file: Annotated[
        str | None,
        typer.Option("--file", "-f", metavar="FILE", help="A CSV, TSV or xlsx table, or -."),
    ] = None,
    given: options.Given = None,
    scorer: options.Scorer = "default",
    model: options.Model = None,
    format: options.Format = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    role: options.Role = None,
    verb_column: options.VerbColumn = None,
    role_column: options.RoleColumn = None,
    noun_column: options.NounColumn = None,
    header: options.Header = None,
    sheet: options.SheetName = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Say how well a noun fits a role of a verb, for one triple or for each row of a table."""
    if len(words or ()) != (3 if file is None else 0):
        raise InputError(
            "give a verb, a role and a noun (selpref score shoot agent hunter; quote a phrase), "
            "or a table (selpref score --file items.csv)"
        )
    check_output(format, output, inputs=[file], overwrite=overwrite)
    preferences, others = load(model), options.parse_given(given)
    preferences.scorer(scorer)
    if file is None:
        triple = pl.DataFrame([words], schema=["verb", "role", "noun"], orient="row")
        try:
            show(preferences.score_table(triple, scorer=scorer, given=others), format, output)
        except RowError as error:
            raise InputError(error.reason) from None
        return
    columns = options.named_columns(verb=verb_column, role=role_column, noun=noun_column)
    items = read_table(
        file,
        expect=["verb", "role", "noun", *columns.values()],
        encoding=encoding,
        delimiter=delimiter,
        sheet=sheet,
        header=options.parse_header(header),
    )
    with items.located():
        scored = preferences.score_table(
            items.table, scorer=scorer, columns=columns, role=role, given=others
        )
    show(scored, format, output, inputs=[file], like=items, overwrite=overwrite)
