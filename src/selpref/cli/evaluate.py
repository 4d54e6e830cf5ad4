"""`selpref evaluate` and `selpref pseudo-disambiguate`: how good is a scorer?"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from selpref import evaluation
from selpref.api import load
from selpref.cli import corpus_options, options, ratings
from selpref.cli.output import check_output, show, tell
from selpref.cli.shapes import Names
from selpref.evaluation.ratings import Ratings, read_data_sets
from selpref.items.columns import listed
from selpref.tables.figures import plot_format


def _column(name: str, help: str) -> Any:
    return typer.Option(name, metavar="COLUMN", help=help, rich_help_panel="Pairs")


Scorers = Annotated[
    Names, typer.Option("--scorer", metavar="NAME", help="A method to evaluate. Repeatable.")
]
Compare = Annotated[
    bool, typer.Option("--compare", help="Test each two scorers by a paired bootstrap.")
]
Resamples = Annotated[int, typer.Option(min=0, help="Bootstrap draws; 0 for no intervals.")]
Seed = Annotated[int, typer.Option(min=0, help="Fixes all that is random.")]


def evaluate(
    context: typer.Context,
    files: Annotated[
        list[str],
        typer.Argument(metavar="RATINGS...", help="Tables, or raw results as for `ratings`; or -."),
    ],
    scorer: Scorers = None,
    predictions: Annotated[
        Names, typer.Option(metavar="COLUMN", help="Your own predictions. Repeatable.")
    ] = None,
    by: Annotated[
        Names,
        typer.Option(
            metavar="COLUMN",
            help="Break results down by a column, by role, by seen (in the corpus) or by "
            "framenet (seen there). Repeatable.",
        ),
    ] = None,
    compare: Compare = False,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw predictions against ratings: png, pdf or svg."),
    ] = None,
    resamples: Resamples = 2000,
    seed: Seed = 0,
    model: options.Model = None,
    format: options.Format = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    typical: Annotated[
        str | None, _column("--typical", "Marks the better rows with 1; or give COLUMN=VALUE.")
    ] = None,
    pair_by: Annotated[
        Names, _column("--pair-by", "Rows that agree in it are compared. Repeatable.")
    ] = None,
    rater: ratings.Rater = None,
    item_by: ratings.ItemBy = None,
    scale: ratings.Scale = None,
    skip: ratings.Skip = None,
    keep: ratings.Keep = None,
    role: options.Role = None,
    verb_column: options.VerbColumn = None,
    role_column: options.RoleColumn = None,
    noun_column: options.NounColumn = None,
    rating_column: options.RatingColumn = None,
    sentence: ratings.Sentence = None,
    header: options.Header = None,
    header_row: options.HeaderRow = None,
    sheet: options.SheetName = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure how well scorers agree with people's ratings: Spearman's ρ, accuracy or AUC."""
    check_output(format, output, overwrite)
    if plot is not None:
        check_output(plot_format(plot), plot, overwrite)
    reading = ratings.reading_of(context.params)
    layout = evaluation.Layout(reading, role, predictions or (), typical, pair_by or ())
    data_sets = read_data_sets(files, layout)
    store = load(model).store
    predicted = [evaluation.predict(store, each, layout, listed(scorer)) for each in data_sets]
    results = evaluation.summarise(
        store, predicted, listed(by), evaluation.Bootstrap(resamples, seed, compare)
    )
    for trials, each in zip(data_sets, predicted, strict=True):
        remarks = [*trials.remarks, *trials.cautions, *_how_read(each.ratings)]
        name = f"{trials.sheet.name}: "
        tell(name + remark.removeprefix(name) for remark in remarks)
    if plot is not None:
        evaluation.plot(predicted, plot)
    show(results, format, output, overwrite=overwrite)


def _how_read(read: Ratings) -> Iterator[str]:
    rows = read.rows
    unrated = rows["rating"].null_count()
    if 0 < unrated < rows.height:
        yield f"{unrated:,} of {rows.height:,} rows lack a rating, verb or noun"
    if read.raw:
        yield f"{rows.height:,} rows were averaged into {rows['item'].n_unique():,} items"
    if rows["typical"].is_not_null().any() and rows["pair"].is_null().all():
        yield "no pairs were found; name the columns that they share with --pair-by"


def pseudo_disambiguate(
    text: Annotated[
        list[str],
        typer.Argument(metavar="TEXT...", help="Files or folders that the model has not seen."),
    ],
    scorer: Scorers = None,
    role: Annotated[
        Names,
        typer.Option(metavar="ROLE", help="A role to test, if not agent and patient. Repeatable."),
    ] = None,
    sample: Annotated[int, typer.Option(min=1, help="Test at most this many triples.")] = 10_000,
    compare: Compare = False,
    resamples: Resamples = 2000,
    seed: Seed = 0,
    model: options.Model = None,
    format: options.Format = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    parser: corpus_options.Parser = None,
    encoding: corpus_options.Encoding = None,
    text_field: corpus_options.TextField = "text",
    input_format: corpus_options.InputFormat = None,
) -> None:
    """Evaluate with no ratings: can a scorer tell a held-out text's nouns from confounders?"""
    check_output(format, output, overwrite)
    results = load(model).pseudo_disambiguate(
        text,
        scorers=listed(scorer),
        roles=listed(role),
        sample=sample,
        compare=compare,
        resamples=resamples,
        seed=seed,
        parser=parser,
        encoding=encoding,
        text_field=text_field,
        input_format=input_format,
    )
    if "unseen" not in results["group"]:
        print("The model has seen every triple. Was it built from this text?", file=sys.stderr)
    show(results, format, output, overwrite=overwrite)
