"""`selpref check`: report on a draft's contrasts and matching, and suggest replacements."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from selpref.api import load
from selpref.cli import corpus_options, flag, options, shapes, stimuli
from selpref.cli import ratings as rating_options
from selpref.cli.output import check_output, say, tell
from selpref.errors import InputError, reworded
from selpref.norms import Norms, read_norms
from selpref.stimuli import Check
from selpref.stimuli import check as check_draft
from selpref.tables.figures import plot_format

_NAMES = ["item", "higher", "lower", "higher_word", "lower_word"]
_SHOWN = [*_NAMES, "higher_fit", "lower_fit", "difference", "needed", "verdict"]
_RATED = [*_NAMES, "higher_rating", "lower_rating", "rating_needed", "verdict", "predicted"]
_FOR_RATINGS = (
    "plot",
    "rating_column",
    "scale",
    "drop_outliers",
    "rater",
    "item_by",
    "skip",
    "keep",
)


def check(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="DRAFT", help="A table of items, or -.")],
    further: Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)] = None,
    expect: Annotated[
        shapes.Names,
        typer.Option(metavar="'A>B'", help="Which conditions should fit better. Repeatable."),
    ] = None,
    min_difference: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="FIT",
            help="A smaller contrast is weak. By default, one within the error.",
        ),
    ] = None,
    critical: Annotated[
        str | None,
        typer.Option(metavar="ROLE", help="The role (or verb) to measure, if not what differs."),
    ] = None,
    suggestions: Annotated[
        int, typer.Option(min=0, metavar="N", help="Replacements for each flagged contrast.")
    ] = 3,
    ratings: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE...", help="Judge by people's ratings: raw results, or means."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the ratings: png, pdf or svg.")
    ] = None,
    scale: rating_options.Scale = None,
    drop_outliers: rating_options.DropOutliers = False,
    skip: rating_options.Skip = None,
    keep: rating_options.Keep = None,
    rater: rating_options.Rater = None,
    item_by: rating_options.ItemBy = None,
    rating_column: options.RatingColumn = None,
    words: stimuli.Words = None,
    norms: stimuli.Norms = None,
    match: stimuli.Match = None,
    given: options.Given = None,
    scorer: options.Scorer = "default",
    model: options.Model = None,
    format: Annotated[
        options.OutputFormat | None,
        typer.Option(case_sensitive=False, help="Give every contrast as a table, not the report."),
    ] = None,
    output: stimuli.Output = None,
    overwrite: options.Overwrite = False,
    sentence: shapes.Sentence = None,
    rescore: shapes.Rescore = False,
    parser: corpus_options.Parser = None,
    agent: shapes.Agent = None,
    patient: shapes.Patient = None,
    recipient: shapes.Recipient = None,
    instrument: shapes.Instrument = None,
    location: shapes.Location = None,
    preposition: shapes.Preposition = None,
    oblique: shapes.Oblique = None,
    role: shapes.Roles = None,
    verb_column: shapes.VerbColumns = None,
    role_column: options.RoleColumn = None,
    noun_column: shapes.NounColumns = None,
    item_column: Annotated[
        str | None, options.reading("--item-column", "COLUMN", "The column of items.")
    ] = None,
    condition_column: Annotated[
        shapes.Names,
        options.reading(
            "--condition-column", "COLUMN", "The column of conditions, or factors: a,b."
        ),
    ] = None,
    header: options.Header = None,
    header_row: options.HeaderRow = None,
    sheet: options.SheetName = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Check a draft: each condition's fit, frequency and length, and the items to mend."""
    stimuli.check_destination(format, output, overwrite)
    if further and not ratings:
        raise InputError(f"check one draft at a time; if {further[0]} has ratings, give --ratings")
    for name in () if ratings else filter(context.params.get, _FOR_RATINGS):
        raise InputError(f"{flag(name)} is for people's ratings; give them with --ratings FILE")
    if plot is not None:
        check_output(plot_format(plot), plot, overwrite)
    people = _read_ratings([*ratings, *(further or ())], context.params) if ratings else None
    chosen = load(model).scorer(scorer)
    matching = stimuli.matching(chosen, words, norms, match, encoding)
    with shapes.opened(file, context.params) as (draft, shape):
        report = check_draft(
            chosen,
            draft.table,
            shape,
            parser=parser,
            expect=expect or (),
            min_difference=min_difference,
            critical=critical,
            suggestions=suggestions,
            ratings=people,
            **matching,
        )
    if stimuli.deliver(report, report.contrasts, format, output, overwrite):
        _describe(report)
    else:
        tell([*report.remarks, *([] if report.compared else [report.summary])])
    if plot is not None:
        report.plot(plot)


def _read_ratings(files: list[str], params: Mapping[str, Any]) -> Norms:
    """The draft's options for columns and sheets do not hold for the ratings."""
    reading = rating_options.reading_of({name: params[name] for name in _FOR_RATINGS})
    try:
        norms = read_norms(files, reading, drop_outliers=params["drop_outliers"])
    except InputError as error:
        raise InputError(
            f"{error}. For every option on ratings, average them first with selpref ratings"
        ) from None
    tell(norms.remarks)
    return norms


def _describe(report: Check) -> None:
    stimuli.describe_conditions(report)
    if report.compared:
        pairs = report.contrasts.select("higher", "lower").unique(maintain_order=True).rows()
        say("\nExpected: " + "; ".join(f"{higher} > {lower}" for higher, lower in pairs))
    say(report.summary if report.compared else f"\n{report.summary}")
    for remark in report.remarks:
        say(reworded(remark, flag))
    flagged = report.flagged
    shown = _SHOWN if report.rating_scale is None else _RATED
    stimuli.section("Items to look at", flagged.select(shown))
    stimuli.section("Replacements", report.suggestions.drop("sentence", strict=False))
    noted = report.rows.drop_nulls("note").join(flagged, on="item", how="semi")
    stimuli.section("Notes", noted.select("item", "condition", "note"))
