"""`selpref ratings`: from an experiment's raw results to a row for each item."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from selpref.cli import options
from selpref.cli.output import check_output, show, tell
from selpref.errors import InputError
from selpref.norms import Reading, read_norms
from selpref.tables.header import header_names

_PANEL = "Trials and raters"
_COLUMNS = ("rating", "item", "condition", "verb", "role", "noun")


def _option(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=_PANEL)


Rater = Annotated[str | None, _option("--rater", "COLUMN", "Who gave each rating.")]
ItemBy = Annotated[
    list[str] | None,
    _option("--item-by", "COLUMN", "Rows that agree in it are averaged. Repeatable."),
]
Scale = Annotated[
    str | None, _option("--scale", "LOW:HIGH", "The scale, as 1:7. Ratings off it are left out.")
]
Skip = Annotated[
    list[str] | None,
    _option("--skip", "LABEL", "Leave out trials with this label, such as filler. Repeatable."),
]
DropOutliers = Annotated[
    bool, _option("--drop-outliers", None, "Leave out raters who disagree with the rest.")
]
Keep = Annotated[
    list[str] | None,
    _option("--keep", "LABEL", "Count what is left out under this label, such as unfinished."),
]
Sentence = Annotated[
    str | None, options.reading("--sentence", "COLUMN", "The column of rated sentences.")
]


def reading_of(params: Mapping[str, Any]) -> Reading:
    """How a command's parameters ask for ratings to be read."""
    columns = {name: params.get(f"{name}_column") for name in _COLUMNS}
    return Reading(
        columns=options.named_columns(**columns, sentence=params.get("sentence")),
        rater=params["rater"],
        item_by=params["item_by"] or (),
        scale=params["scale"],
        skip=params["skip"] or (),
        keep=params["keep"] or (),
        encoding=params.get("encoding", "utf-8"),
        delimiter=params.get("delimiter"),
        sheet=params.get("sheet"),
        header=header_names(params.get("header")),
        header_row=params.get("header_row"),
    )


def ratings(
    context: typer.Context,
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Results from PCIbex, jsPsych or Qualtrics, or tables with a row for each "
            "rating; a folder of them; or -.",
        ),
    ],
    format: options.Format = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    raters: Annotated[
        Path | None, _option("--raters", "FILE", "Also save each rater's agreement with the rest.")
    ] = None,
    drop_outliers: DropOutliers = False,
    drop_rater: Annotated[
        list[str] | None, _option("--drop-rater", "ID", "Leave out this rater. Repeatable.")
    ] = None,
    scale: Scale = None,
    skip: Skip = None,
    keep: Keep = None,
    rater: Rater = None,
    item_by: ItemBy = None,
    rating_column: options.RatingColumn = None,
    sentence: Sentence = None,
    item_column: Annotated[
        str | None, options.reading("--item-column", "COLUMN", "The column of items.")
    ] = None,
    condition_column: Annotated[
        str | None, options.reading("--condition-column", "COLUMN", "The column of conditions.")
    ] = None,
    header: options.Header = None,
    header_row: options.HeaderRow = None,
    sheet: options.SheetName = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Average the raw results of a rating study into a row for each item."""
    check_output(format, output, overwrite)
    if raters is not None:
        check_output(None, raters, overwrite)
        if raters.resolve() == (output or Path("-")).resolve():
            raise InputError("the items and the raters need a file each; give -o another name")
    norms = read_norms(
        files, reading_of(context.params), drop_outliers=drop_outliers, drop_raters=drop_rater or ()
    )
    show(norms.items, format, output, overwrite=overwrite)
    if raters is not None:
        show(norms.raters, None, raters, overwrite=overwrite)
    tell(norms.remarks)
