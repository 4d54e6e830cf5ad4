"""`selpref design`: new items, matched across conditions, in counterbalanced lists."""

from enum import StrEnum
from typing import Annotated

import polars as pl
import typer

from selpref.api import load
from selpref.cli import flag, options, stimuli
from selpref.cli.lists import MaxRun
from selpref.cli.output import tell
from selpref.cli.shapes import Names
from selpref.errors import InputError, reworded
from selpref.roles import ROLES
from selpref.stimuli import design as design_items
from selpref.stimuli.lists import MAX_RUN


class Vary(StrEnum):
    noun = "noun"
    verb = "verb"
    roles = "roles"


def design(
    context: typer.Context,
    listed: Annotated[
        Names,
        typer.Argument(metavar="[VERB...]", help="Or nouns, with --vary verb.", show_default=False),
    ] = None,
    file: Annotated[
        str | None,
        typer.Option(
            "--file", "-f", metavar="FILE", help="A list of them, or a table with fixed nouns."
        ),
    ] = None,
    vary: Annotated[
        Vary, typer.Option(help="What differs: the noun, the verb, or roles (a reversal).")
    ] = Vary.noun,
    role: Annotated[
        str, typer.Option("--role", metavar="ROLE", help="The noun's role.")
    ] = "patient",
    band: Annotated[
        Names,
        typer.Option(
            metavar="NAME[=LOW:HIGH]",
            help="A condition: plausible, intermediate, implausible, or your own. Repeatable.",
        ),
    ] = None,
    template: Annotated[
        Names,
        typer.Option(
            metavar="[NAME=]TEXT",
            help="Such as 'The {agent} {verb:past} a {patient}.' Several cross with the bands.",
        ),
    ] = None,
    given: options.Given = None,
    types: Annotated[
        Names,
        typer.Option(
            "--type",
            metavar="[CONDITION=]TYPE",
            help="The nouns' semantic type: animal, or plausible=food.",
        ),
    ] = None,
    words: stimuli.Words = None,
    norms: stimuli.Norms = None,
    match: stimuli.Match = None,
    any_animacy: Annotated[
        bool, typer.Option("--any-animacy", help="Let an item's nouns differ in animacy.")
    ] = False,
    max_run: MaxRun = MAX_RUN,
    repeats: Annotated[bool, typer.Option("--repeats", help="Let items share words.")] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Another gives other items.")] = 0,
    scorer: options.Scorer = "default",
    model: options.Model = None,
    format: options.Format = None,
    output: stimuli.Output = None,
    overwrite: options.Overwrite = False,
    header: options.Header = None,
    header_row: options.HeaderRow = None,
    sheet: options.SheetName = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Design items: plausible and implausible nouns or verbs, or reversals, matched and listed."""
    if bool(listed) == (file is not None):
        raise InputError(
            "give verbs (selpref design eat read drive), or a list of them with --file"
        )
    stimuli.check_destination(format, output, overwrite)
    chosen = load(model).scorer(scorer)
    items: list[str] | pl.DataFrame = listed or []
    if file is not None:
        items = stimuli.read_list(
            file,
            ["verb", "verbs", "noun", "nouns", "subject", "object", *ROLES],
            "noun" if vary == "verb" else "verb",
            context.params,
        )
    made = design_items(
        chosen,
        items,
        vary=vary,
        role=role,
        bands=_bands(band or ["plausible", "implausible"]),
        template=template,
        given=options.parse_given(given),
        types=_types(types or []),
        any_animacy=any_animacy,
        repeats=repeats,
        max_run=max_run,
        seed=seed,
        **stimuli.matching(chosen, words, norms, match, encoding),
    )
    reasons = [f"{' '.join(filter(None, row[:-1]))}: {row[-1]}" for row in made.failed.rows()]
    if made.items.is_empty():
        raise InputError("no item could be made:\n  " + "\n  ".join(reasons))
    if stimuli.deliver(made, made.lists, format, output, overwrite, piped=True):
        if output is None:
            shown = ["item", "condition", "sentence", "word", "fit", "frequency", "length"]
            stimuli.section(
                "", made.items.select(shown) if "sentence" in made.items else made.items
            )
        stimuli.describe_conditions(made)
        worded = pl.Series(
            [reworded(why, flag) for why in made.failed["constraint"]], dtype=pl.String
        )
        stimuli.section("No item could be made for", made.failed.with_columns(constraint=worded))
        tell(made.notes)
    else:
        tell([*stimuli.imbalances(made), *(f"No item for {why}" for why in reasons), *made.notes])


def _bands(typed: list[str]) -> dict[str, tuple[float, float] | None]:
    bands: dict[str, tuple[float, float] | None] = {}
    for name, ends in stimuli.settings(typed, "--band").items():
        try:
            low, _, high = (ends or "").partition(":")
            bands[name] = None if ends is None else (float(low), float(high))
        except ValueError:
            raise InputError(f"--band {name}={ends} has no ends; write it like odd=1:2.5") from None
    return bands


def _types(typed: list[str]) -> str | dict[str, str]:
    named = stimuli.settings(typed, "--type")
    if len(named) == 1 and None in named.values():
        return next(iter(named))
    if None in named.values():
        raise InputError("give one --type for all, or one for each condition: plausible=food")
    return {condition: name for condition, name in named.items() if name}
