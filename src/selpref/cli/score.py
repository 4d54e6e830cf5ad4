"""`selpref score`: one triple, or a table of triples, of sentences, or with a column a role."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from selpref.api import load
from selpref.cli import corpus_options, options, shapes, views
from selpref.cli.output import check_output, show
from selpref.errors import InputError, single_row

Scoring = Callable[[pl.DataFrame], pl.DataFrame]


def score(
    context: typer.Context,
    words: Annotated[
        shapes.Names, typer.Argument(metavar="[VERB ROLE NOUN]", show_default=False)
    ] = None,
    file: Annotated[
        str | None,
        typer.Option("--file", "-f", metavar="FILE", help="A CSV, TSV or xlsx table, or -."),
    ] = None,
    given: options.Given = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the evidence for a triple's fit.")
    ] = False,
    scorer: options.Scorer = "default",
    model: options.Model = None,
    format: options.Format = None,
    output: options.Output = None,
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
    header: options.Header = None,
    header_row: options.HeaderRow = None,
    sheet: options.SheetName = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Say how well a noun fits a role of a verb: for one triple, or each item of a table."""
    if len(words or ()) != (3 if file is None else 0):
        raise InputError(
            "give a verb, a role and a noun (selpref score shoot agent hunter; quote a phrase), "
            "or a table (selpref score --file items.csv)"
        )
    check_output(format, output, overwrite)
    preferences, others = load(model), options.parse_given(given)
    preferences.scorer(scorer)
    triples = partial(preferences.score_table, scorer=scorer, given=others, explain=explain)

    if file is None:
        shapes.refuse("a single triple", {name: context.params[name] for name in shapes.TABULAR})
        return _one(triples, words or [], explain, format, output, overwrite)

    shape = shapes.shape_of(context.params)
    methods: dict[str, Callable[..., pl.DataFrame]] = {
        "sentences": partial(preferences.score_sentences, column=sentence or []),
        "corrected": preferences.rescore,
        "wide": preferences.score_wide,
        "triples": triples,
    }
    items = options.open_table(file, context.params, shape.expect)
    with items.located(), shape.hinted():
        scored = methods[shape.kind](items.table, scorer=scorer, **shape.arguments)
    if sentence and views.for_reader(format, output):
        scored = views.readings(items.table, scored)
    return show(scored, format, output, like=items, overwrite=overwrite)


def _one(
    scoring: Scoring,
    words: list[str],
    explain: bool,
    format: str | None,
    output: Path | None,
    overwrite: bool,
) -> None:
    with single_row():
        scored = scoring(pl.DataFrame([words], schema=["verb", "role", "noun"], orient="row"))
    drawn = explain and views.for_reader(format, output)
    show(views.evidence(scored) if drawn else scored, format, output, overwrite=overwrite)
