"""`selpref lists`: any item file, dealt into counterbalanced lists."""

from pathlib import Path
from typing import Annotated

import typer

from selpref.cli import options, shapes, stimuli
from selpref.cli.output import show, tell
from selpref.errors import InputError, counted
from selpref.items import Shape
from selpref.items.columns import listed
from selpref.stimuli.list_rows import read_fillers, read_trials, with_fillers
from selpref.stimuli.lists import MAX_RUN, Lists, deal, each_list
from selpref.stimuli.results import is_list, save_tables
from selpref.tables import format_of, write_file
from selpref.tables.workbooks import workbook_bytes

MaxRun = Annotated[
    int, typer.Option(min=1, metavar="N", help="The most trials of one condition in a row.")
]


def lists(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="TABLE", help="The items; - for standard input.")],
    fillers: Annotated[
        str | None, typer.Option(metavar="FILE", help="Fillers: a table, or a sentence a line.")
    ] = None,
    max_run: MaxRun = MAX_RUN,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Another gives another order.")] = 0,
    shuffle: Annotated[bool, typer.Option(help="Or keep the order of the file.")] = True,
    item_column: Annotated[
        shapes.Names, options.reading("--item-column", "COLUMN", "The column of item numbers.")
    ] = None,
    condition_column: Annotated[
        shapes.Names,
        options.reading("--condition-column", "COLUMN", "The conditions, or factors: fit,voice."),
    ] = None,
    versions: Annotated[
        shapes.Names,
        options.reading("--versions", "COLUMNS", "A column for each condition: good,bad."),
    ] = None,
    sentence: shapes.Sentence = None,
    format: options.Format = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="A file, or a folder for a file a list."
        ),
    ] = None,
    sheets: Annotated[
        bool, typer.Option("--sheets", help="With -o FILE.xlsx, a sheet for each list.")
    ] = False,
    overwrite: options.Overwrite = False,
    header: options.Header = None,
    header_row: options.HeaderRow = None,
    sheet: options.SheetName = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Deal items and fillers into counterbalanced lists, each in a random order."""
    stimuli.check_destination(format, output, overwrite)
    if sheets and (output is None or (format or format_of(output)) != "xlsx"):
        raise InputError("--sheets is for a workbook; name one, as in -o lists.xlsx")
    named = listed(item_column) + listed(condition_column) + listed(versions)
    expected = Shape(sentence=sentence or None, condition=named).expected
    source = options.open_table(file, context.params, expected)
    with source.located():
        trials = read_trials(
            source.table,
            item=item_column,
            condition=condition_column,
            sentence=sentence,
            versions=versions,
        )
    if fillers is not None:
        added, read = read_fillers(fillers, [*expected, *trials.table.columns], encoding)
        options.say_choices(fillers, read)
        trials = with_fillers(trials, {"sentence": added} if isinstance(added, list) else added)
    dealt = deal(trials, max_run=max_run, seed=seed, shuffle=shuffle)
    if output is not None and stimuli.is_folder(output):
        save_tables(dealt.tables(), output, is_list, overwrite=overwrite, like=source)
    elif output is not None and sheets:
        write_file(output, workbook_bytes(each_list(dealt.table), source))
    else:
        show(dealt.table, format, output, like=source, overwrite=overwrite)
    tell([_summary(dealt), *dealt.notes])


def _summary(dealt: Lists) -> str:
    first = dealt.counts.filter(list=1)
    parts = ", ".join(f"{n} {name}" for name, n in first.select("condition", "n").rows())
    count = dealt.counts["list"].n_unique()
    return f"{counted(count, 'list')}. List 1 has {first['n'].sum()} trials: {parts}."
