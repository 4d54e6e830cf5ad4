"""`selpref verbs`: verbs' biases, or the verbs that suit some nouns."""

from typing import Annotated

import typer

from selpref.api import load
from selpref.cli import options, views
from selpref.cli.output import check_output, show
from selpref.errors import InputError
from selpref.lexicon.bias import add_bias, verb_bias


def verbs(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[VERB...]", show_default=False)
    ] = None,
    file: Annotated[
        str | None, typer.Option("--file", "-f", metavar="FILE", help="A table of verbs, or -.")
    ] = None,
    given: options.Given = None,
    top: Annotated[int, typer.Option("--top", "-n", help="How many verbs --given lists.")] = 10,
    scorer: options.Scorer = "default",
    model: options.Model = None,
    format: options.Format = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    verb_column: options.VerbColumn = None,
    header: options.Header = None,
    header_row: options.HeaderRow = None,
    sheet: options.SheetName = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Give verbs' counts and shares of each construction or, with --given, rank verbs for nouns."""
    if bool(words or given) == (file is not None):
        raise InputError(
            "give verbs (selpref verbs accept admit), a table (selpref verbs --file verbs.csv) "
            "or nouns to find verbs for (selpref verbs --given agent=cow)"
        )
    check_output(format, output, overwrite)
    preferences, items = load(model), None
    if given:
        nouns = options.parse_given(given)
        table = preferences.verbs(nouns, top, among=words or None, scorer=scorer)
    elif file is None:
        bias = verb_bias(preferences.store, words or ())
        table = views.by_use(bias) if views.for_reader(format, output) else bias
    else:
        column = verb_column or "verb"
        items = options.open_table(file, context.params, [column])
        with items.located():
            table = add_bias(preferences.store, items.table, column)
    show(table, format, output, like=items, overwrite=overwrite)
