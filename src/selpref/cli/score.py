"""`selpref score`: one triple, or a table of triples, of sentences, or with a column a role."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import polars as pl
import typer

from selpref.api import load
from selpref.cli import corpus_options, options, views
from selpref.cli.output import check_output, show
from selpref.errors import InputError, RowError
from selpref.tables import read_table

Names = list[str] | None
Scoring = Callable[[pl.DataFrame], pl.DataFrame]


def _sentences(name: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Sentences")


def _wide(name: str, what: str) -> Any:
    panel = "A column for each role (repeat an option for several conditions)"
    return typer.Option(name, metavar="COLUMN", help=f"The {what}.", rich_help_panel=panel)


def score(
    words: Annotated[Names, typer.Argument(metavar="[VERB ROLE NOUN]", show_default=False)] = None,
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
    sentence: Annotated[
        Names, _sentences("--sentence", "The column of sentences, or regions: r1,r2,r3.", "COLUMN")
    ] = None,
    rescore: Annotated[
        bool, _sentences("--rescore", "Score a corrected result of --sentence, with no parse.")
    ] = False,
    parser: corpus_options.Parser = None,
    agent: Annotated[Names, _wide("--agent", "agents")] = None,
    patient: Annotated[Names, _wide("--patient", "patients")] = None,
    recipient: Annotated[Names, _wide("--recipient", "recipients")] = None,
    instrument: Annotated[Names, _wide("--instrument", "instruments")] = None,
    location: Annotated[Names, _wide("--location", "locations")] = None,
    preposition: Annotated[Names, _wide("--preposition", "prepositions")] = None,
    oblique: Annotated[Names, _wide("--oblique", "nouns that follow the prepositions")] = None,
    role: Annotated[
        Names, options.reading("--role", "ROLE", "The role of every row; or two, to compare them.")
    ] = None,
    verb_column: Annotated[
        Names, options.reading("--verb-column", "COLUMN", "The column of (critical) verbs.")
    ] = None,
    role_column: options.RoleColumn = None,
    noun_column: Annotated[
        Names, options.reading("--noun-column", "COLUMN", "The column of nouns.")
    ] = None,
    header: options.Header = None,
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
    check_output(format, output, inputs=[file], overwrite=overwrite)
    preferences, others = load(model), options.parse_given(given)
    preferences.scorer(scorer)
    triples = partial(preferences.score_table, scorer=scorer, given=others, explain=explain)

    roles = {"agent": agent, "patient": patient, "recipient": recipient}
    roles |= {"instrument": instrument, "location": location, "oblique": oblique}
    wide = {f"--{name}": columns for name, columns in roles.items()}
    wide["--preposition"] = preposition
    long = {"--role": role, "--noun-column": noun_column}
    only_triples = {"--given": given, "--explain": explain, "--role-column": role_column}
    unparsed = {"--rescore": rescore, "--verb-column": verb_column}
    if file is None:
        tabular = {"--sentence": sentence, "--role-column": role_column}
        _refuse("a single triple", tabular | wide | long | unparsed)
        return _one(triples, words or [], explain, format, output)

    verbs, nouns = verb_column or ["verb"], noun_column or ["noun"]
    every_role = [name for typed in role or () for name in typed.split(",")]
    conditions = len(verbs) > 1 or len(nouns) > 1 or (role and "," in verbs[0] + nouns[0])
    scoring: Scoring
    if sentence:
        _refuse("--sentence", wide | long | only_triples | {"--rescore": rescore})
        _refuse("--sentence", {"a second --verb-column": verbs[1:]})
        expect = [*sentence, *(verb_column or ())]
        critical = verb_column[0] if verb_column else None
        scoring = partial(
            preferences.score_sentences,
            column=sentence,
            verb=critical,
            scorer=scorer,
            parser=parser,
        )
    elif rescore:
        _refuse("--rescore", wide | long | only_triples | {"--verb-column": verb_column})
        expect, scoring = ["agent_fit", "patient_fit"], partial(preferences.rescore, scorer=scorer)
    elif any(wide.values()) or conditions or len(every_role) > 1:
        _refuse("a column for each role or condition", only_triples)
        named = _role_columns(roles, every_role, nouns, noun_column, preposition)
        expect = [*verbs, *(name for columns in named.values() for name in columns)]
        scoring = partial(
            preferences.score_wide, roles=named, verb=verbs, preposition=preposition, scorer=scorer
        )
    else:
        columns = options.named_columns(
            verb=verb_column[0] if verb_column else None,
            role=role_column,
            noun=noun_column[0] if noun_column else None,
        )
        expect = ["verb", "role", "noun", *columns.values()]
        scoring = partial(
            _triples, partial(triples, columns=columns, role=role[0] if role else None)
        )
    items = read_table(
        file,
        expect=[*expect, *(part for name in expect for part in name.split(","))],
        encoding=encoding,
        delimiter=delimiter,
        sheet=sheet,
        header=options.parse_header(header),
    )
    with items.located():
        scored = scoring(items.table)
    if sentence and views.for_reader(format, output):
        scored = views.readings(items.table, scored)
    return show(scored, format, output, inputs=[file], like=items, overwrite=overwrite)


def _refuse(kind: str, others: Mapping[str, object]) -> None:
    for option, value in others.items():
        if value:
            raise InputError(f"{option} does not go with {kind}; leave one of them out")


def _triples(scoring: Scoring, table: pl.DataFrame) -> pl.DataFrame:
    """Score triples. A table that lacks their columns may well have another shape."""
    try:
        return scoring(table)
    except InputError as error:
        if not str(error).startswith("there is no column"):
            raise
        raise InputError(
            f"{error}. For sentences, give --sentence COLUMN; for a column a role, give "
            "--agent COLUMN, --patient COLUMN and so on"
        ) from None


def _role_columns(
    roles: Mapping[str, Names],
    every_role: list[str],
    nouns: list[str],
    noun_column: Names,
    preposition: Names,
) -> dict[str, list[str]]:
    """Each role's columns. The column of nouns serves each `--role`, or else the prepositions."""
    named = {role: columns for role, columns in roles.items() if columns}
    takers = every_role or (["oblique"] if preposition and "oblique" not in named else [])
    if not takers and (noun_column or not named):
        raise InputError("say which role the nouns have, such as --role patient")
    for role in takers:
        named[role] = [*named.get(role, ()), *nouns]
    return named


def _one(
    scoring: Scoring, words: list[str], explain: bool, format: str | None, output: Path | None
) -> None:
    try:
        scored = scoring(pl.DataFrame([words], schema=["verb", "role", "noun"], orient="row"))
    except RowError as error:
        raise InputError(error.reason) from None
    drawn = explain and views.for_reader(format, output)
    show(views.evidence(scored) if drawn else scored, format, output)
