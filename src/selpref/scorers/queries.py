"""From a user's table to the lemmas and roles that a scorer is asked about."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import polars as pl

from selpref.errors import InputError, RowError
from selpref.language.spelling import EMPTY_CELLS
from selpref.roles import canonical_role
from selpref.store.lookup import Vocabulary

GIVEN = "given_"
ALIASES = {
    "verb": ("predicate",),
    "role": ("relation", "slot"),
    "noun": ("argument", "filler", "head"),
}


def query_columns(
    table: pl.DataFrame,
    columns: Mapping[str, str] | None = None,
    role: str | None = None,
    given: Mapping[str, str] | None = None,
) -> pl.DataFrame:
    """Pick `verb`, `role`, `noun` and any `given_<role>` out of a user's table.

    `columns` names the user's column for any of those. `role` and `given` hold for every row.
    """
    from selpref.tables.columns import find_column, fold

    named = dict(columns or {})
    picked = {}
    for name, aliases in ALIASES.items():
        if name == "role" and role is not None:
            picked[name] = pl.repeat(role, table.height, dtype=pl.String, eager=True)
        elif name in named:
            option = "role_column" if name == "role" else name
            picked[name] = table[find_column(table, named[name], option=option)]
        else:
            picked[name] = table[find_column(table, name, aliases=aliases)]
    for column in table:
        key = given_name(fold(column.name))
        if key and not column.equals(first := picked.setdefault(key, column)):
            raise InputError(
                f"the columns {first.name.strip()!r} and {column.name.strip()!r} both "
                f"give the {key.removeprefix(GIVEN)}; rename one"
            )
    for name in named.keys() - ALIASES.keys():
        picked[GIVEN + canonical_role(name.removeprefix(GIVEN))] = table[
            find_column(table, named[name])
        ]
    return pl.DataFrame(picked).cast(pl.String).with_columns(given_columns(given))


def given_name(heading: str) -> str | None:
    """`given_agent` for `given_subj`, and None for a heading that gives no role."""
    with suppress(InputError):  # a participant's given_name is no role
        if heading.startswith(GIVEN):
            return GIVEN + canonical_role(heading.removeprefix(GIVEN))
    return None


def given_columns(given: Mapping[str, str] | None) -> list[pl.Expr]:
    """The `given_<role>` columns for nouns that hold in every row."""
    nouns: dict[str, str] = {}
    for typed, noun in (given or {}).items():
        if (role := canonical_role(typed)) in nouns:
            raise InputError(f"the {role} is given twice; give one noun for each role")
        nouns[role] = noun
    return [pl.lit(noun, pl.String).alias(GIVEN + role) for role, noun in nouns.items()]


def read_queries(
    typed: pl.DataFrame, vocabulary: Vocabulary, read_role: Callable[[str], str], *, given: bool
) -> pl.DataFrame:
    """Lemmas and canonical roles, null for empty cells, with a `note` on what was read.

    With `given`, the `given_<role>` columns are read too; without, the note says they were not.
    """
    roles = _roles(typed["role"].cast(pl.String), read_role)
    words, notes = {"role": roles}, []
    for name, read in (("verb", vocabulary.verbs), ("noun", vocabulary.nouns)):
        found = read(typed[name])
        if "amod" in roles:
            other, amod = read(typed[name], "amod"), roles.eq_missing("amod")
            found = pl.DataFrame([a.zip_with(amod, b) for a, b in zip(other, found, strict=True)])
        words[name] = found["word"]
        notes.append(found["note"])
    for name in ("verb", "role", "noun"):
        if words[name].has_nulls():
            notes.append(note_where(words[name].is_null(), f"the {name} is empty"))
    for column in typed.select(pl.selectors.starts_with(GIVEN)):
        role = canonical_role(column.name.removeprefix(GIVEN))
        found = vocabulary.nouns(column)
        used = (roles != role).fill_null(False) & given
        words[GIVEN + role] = found["word"].set(~used, None)
        unused = note_where(found["word"].is_not_null(), f"the given {role} was not used")
        notes.append(found["note"].zip_with(used, unused))
    queries = pl.DataFrame(words).select("verb", "role", "noun", pl.selectors.starts_with(GIVEN))
    if not given:
        queries = queries.select("verb", "role", "noun")
    return queries.with_columns(note=join_notes(*notes))


def in_rows(results: pl.DataFrame, where: pl.Series) -> pl.DataFrame:
    """The results of the rows `where` something holds, back in place among rows of nulls."""
    if where.all():
        return results
    return results.select(pl.all().gather(pl.when(where).then(where.cum_sum() - 1)))


def join_notes(*notes: pl.Series) -> pl.Series:
    """Several columns of notes as one, null where there is nothing to say."""
    said = [note for note in notes if note.null_count() < len(note)] or [notes[0].cast(pl.String)]
    if len(said) == 1:
        return said[0].alias("note")
    joined = pl.concat_str(said, separator="; ", ignore_nulls=True)
    return pl.select(note=joined.replace("", None)).to_series()


def distinct_notes(*notes: pl.Series) -> pl.Series:
    """Like `join_notes`, with no remark twice."""
    return join_notes(*notes).str.split("; ").list.unique(maintain_order=True).list.join("; ")


def note_where(condition: pl.Series, note: str) -> pl.Series:
    """A note for the rows where a condition holds."""
    return pl.select(note=pl.when(condition).then(pl.lit(note))).to_series()


def _roles(typed: pl.Series, read_role: Callable[[str], str]) -> pl.Series:
    distinct = typed.unique(maintain_order=True).drop_nulls()
    roles = []
    for cell in distinct.to_list():
        try:
            roles.append(read_role(cell) if cell.strip() not in EMPTY_CELLS else None)
        except InputError as error:
            raise RowError(typed.index_of(cell) or 0, str(error)) from None
    return pl.Series(roles, dtype=pl.String).gather(typed.cast(pl.Enum(distinct)).to_physical())
