"""Score tables that have a column for each role, or for each condition."""

from collections.abc import Mapping
from itertools import product

import polars as pl

from selpref.errors import InputError
from selpref.items.columns import Columns, cells, headings
from selpref.items.events import OBLIQUE, score_events
from selpref.roles import ROLES
from selpref.scorers import Scorer
from selpref.scorers.queries import distinct_notes
from selpref.tables import add_columns


def score_wide(
    scorer: Scorer,
    table: pl.DataFrame,
    roles: Mapping[str, Columns],
    *,
    verb: Columns = "verb",
    preposition: Columns | None = None,
) -> pl.DataFrame:
    """The same rows, plus `<role>_fit` for each role, the event's `fit` and a `note`.

    `roles` names the column of each role; that of `oblique` goes with `preposition`. Two roles
    get a `difference`, the first less the second. Several columns for a role or for the verb are
    conditions: each combination gets its own fits, under names that start with its headings.
    """
    named = named_columns(scorer, table, roles, verb, preposition)
    varying = [name for name, columns in named.items() if len(columns) > 1]
    results: dict[str, pl.Series] = {}
    fits, notes = [], []
    for combination in product(*named.values()):
        columns = dict(zip(named, combination, strict=True))
        prefix = "".join(dict.fromkeys(f"{columns[name].strip()}_" for name in varying))
        scored = _condition(scorer, table, columns)
        notes.append(scored.drop_in_place("note"))
        results |= {prefix + column.name: column for column in scored}
        fits += [column for column in scored if column.name == "fit"]
    if len(fits) == 2:
        results["condition_difference"] = fits[0] - fits[1]
    results["note"] = distinct_notes(*notes)
    return add_columns(table, pl.DataFrame(results))


def named_columns(
    scorer: Scorer,
    table: pl.DataFrame,
    roles: Mapping[str, Columns],
    verb: Columns,
    preposition: Columns | None,
) -> dict[str, list[str]]:
    """The headings of the verb, of each role and of the preposition."""
    nouns: dict[str, list[str]] = {}
    for typed, columns in roles.items():
        role = OBLIQUE if typed == OBLIQUE else scorer.read_role(typed)
        if role in nouns:
            raise InputError(f"the {role} is named twice; give all its columns together")
        nouns[role] = headings(table, columns, f"--{role}" if role in (*ROLES, OBLIQUE) else None)
    if not nouns or not all(nouns.values()):
        raise InputError("name the column of at least one role, such as the patient")
    named = {"verb": headings(table, verb, "verb"), **nouns}
    if (preposition is None) == (OBLIQUE in nouns):
        raise InputError(
            "a column of prepositions goes with the column of their nouns; "
            "give both --preposition and --oblique"
        )
    if preposition is not None:
        named["preposition"] = headings(table, preposition, "preposition")
    return named


def _condition(scorer: Scorer, table: pl.DataFrame, columns: Mapping[str, str]) -> pl.DataFrame:
    events = pl.DataFrame({name: cells(table, heading) for name, heading in columns.items()})
    scored = score_events(scorer, events)
    roles = [name for name in columns if name not in ("verb", "preposition")]
    if len(roles) == 1:
        return scored.select("fit", "note")
    fits = [scored[f"{role}_fit"] for role in roles]
    if len(roles) == 2:
        fits.append((fits[0] - fits[1]).alias("difference"))
    if len({columns[role] for role in roles}) == len(roles):  # one noun in two roles is no event
        fits.append(scored["fit"])
    return pl.DataFrame([*fits, scored["note"]])
