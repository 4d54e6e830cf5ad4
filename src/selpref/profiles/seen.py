"""A corpus's triples, held in memory so that a noun's are found as fast as a verb's."""

from contextlib import suppress

import polars as pl

from selpref.errors import InputError
from selpref.roles import ROLES, slots_of
from selpref.store import Store
from selpref.store.counts import NOMINAL, scan_triples, summed

TRIPLE = ["verb", "role", "noun"]
_RELIABLE = 3  # a rarer triple is often a misparse, and comes last however typical


def seen_with(store: Store, column: str, lemma: str) -> pl.DataFrame:
    """The triples whose `verb` or `noun` is a lemma, the most typical first.

    Beside the triple are its `count`, whether the noun was mostly a `common` noun there, and its
    `typicality`: Rychlý's logDice, 14 + log₂(2 f(verb, role, noun) / (f(verb, role) + f(noun))).
    A slot that belongs to no role stands for itself.
    """
    count = pl.col("count")
    return (
        _rows(store, column, lemma)
        .lazy()
        .group_by("role", "noun" if column == "verb" else "verb", maintain_order=True)
        .agg(count.sum(), pl.first(column, "margins"), common=pl.sum("common"))
        .with_columns(typicality=14 + (2 * count / pl.col("margins")).log(2))
        .sort(-count.clip(upper_bound=_RELIABLE), -pl.col("typicality"), maintain_order=True)
        .select(pl.col(TRIPLE).cast(pl.String), count, pl.col("common") * 2 > count, "typicality")
        .collect()
    )


def seen_roles(store: Store, column: str, lemma: str) -> pl.DataFrame:
    """The roles, then the other slots, of a `verb` or a `noun`: `role`, `count`, `share`."""
    count, order = pl.col("count"), pl.col("role").cast(pl.Enum(ROLES), strict=False)
    roles = summed(_rows(store, column, lemma), "role").cast({"role": pl.String})
    roles = roles.with_columns(share=count / count.sum())
    return roles.sort(order, -count, "role", nulls_last=True)


def _rows(store: Store, column: str, lemma: str) -> pl.DataFrame:
    return store.keep("triples by word", lambda: _index(store)).filter(pl.col(column) == lemma)


def _index(store: Store) -> pl.DataFrame:
    roles: dict[str, str] = {}
    for role in ROLES:
        with suppress(InputError):  # the language does not say which slots make this role
            roles |= dict.fromkeys(slots_of(role, store.language), role)
    count = pl.col("count")
    rows = (
        scan_triples(store, kinds=NOMINAL)
        .select(
            "verb",
            count,
            role=pl.col("slot").replace(roles),
            noun="head",
            common=count * (pl.col("kind") == "common"),
        )
        .with_columns(pl.col(TRIPLE).cast(pl.Categorical))
        .collect(engine="streaming")
    )
    margins = count.sum().over("verb", "role") + count.sum().over("noun")
    return rows.with_columns(margins=margins).rechunk()
