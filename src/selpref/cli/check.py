"""`selpref check`: report on a draft's contrasts and matching, and suggest replacements."""

from typing import Annotated

import typer

from selpref.api import load
from selpref.cli import corpus_options, options, shapes, stimuli
from selpref.stimuli import Check
from selpref.stimuli import check as check_draft

_SHOWN = ["item", "higher", "lower", "higher_fit", "lower_fit", "difference", "needed", "verdict"]


def check(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="DRAFT", help="A table of items, or -.")],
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
            **matching,
        )
    if stimuli.deliver(report, report.contrasts, format, output, overwrite):
        _describe(report)


def _describe(report: Check) -> None:
    stimuli.describe_conditions(report)
    if report.contrasts.is_empty():
        stimuli.say("\nNo item has two conditions, so there is no contrast to check.")
        return
    flagged = report.flagged
    items, poor = report.contrasts["item"].n_unique(), flagged["item"].n_unique()
    pairs = report.contrasts.select("higher", "lower").unique(maintain_order=True).rows()
    stimuli.say("\nExpected: " + "; ".join(f"{higher} > {lower}" for higher, lower in pairs))
    stimuli.say(f"{items - poor} of {items} items have a clear contrast.")
    stimuli.section("Items to look at", flagged.select(_SHOWN))
    stimuli.section("Replacements", report.suggestions)
    noted = report.rows.drop_nulls("note").join(flagged, on="item", how="semi")
    stimuli.section("Notes", noted.select("item", "condition", "note"))
