"""Break a table of ratings down: by a column, by role, and by what was seen in training."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import polars as pl

from selpref.errors import InputError
from selpref.evaluation.ratings import Ratings
from selpref.norms.columns import plain
from selpref.roles import canonical_role
from selpref.scorers import open_scorer
from selpref.scorers.queries import read_queries
from selpref.store import Store
from selpref.store.counts import seen_heads
from selpref.tables import find_column

_SEEN = {True: "seen", False: "unseen"}


class Group(NamedTuple):
    by: str | None
    name: str
    rows: pl.Series  # True for each of its rows


def groups_of(store: Store, tables: Sequence[Ratings], by: Sequence[str]) -> list[Iterator[Group]]:
    """For each table, all its rows and then each group. A column may be in only some tables."""
    labels = [{name: _labels(store, ratings, name) for name in by} for ratings in tables]
    for name in by:
        if tables and all(found[name] is None for found in labels):
            with tables[0].sheet.located():
                find_column(tables[0].sheet.table, name, option="by")
    return [_split(t.rows.height, found) for t, found in zip(tables, labels, strict=True)]


def _split(height: int, labels: dict[str, pl.Series | None]) -> Iterator[Group]:
    yield Group(None, "all", pl.repeat(True, height, eager=True))
    for by, cells in labels.items():
        if cells is not None:
            keys = plain(cells)
            names = pl.DataFrame({"key": keys, "name": cells.alias("").cast(pl.String)})
            firsts = names.unique("key", keep="first", maintain_order=True)
            in_order = firsts.sort(
                pl.col("key").cast(pl.Float64, strict=False), "key", nulls_last=True
            )
            for key, name in in_order.iter_rows():
                yield Group(by, name.strip() if key else "(empty)", keys.eq_missing(key))


def _labels(store: Store, ratings: Ratings, name: str) -> pl.Series | None:
    """Each row's group. A column of the user's own wins over `seen` and `framenet`."""
    queries, table, word = ratings.queries, ratings.sheet.table, name.strip().lower()
    if queries is not None and word == "role":
        roles = plain(queries["role"])
        return roles.replace({typed: _role(typed) for typed in roles.drop_nulls().unique()})
    with ratings.sheet.located():
        if (column := find_column(table, name, required=False)) is not None:
            return table[column]
        if queries is None or word not in ("seen", "framenet"):
            return None
        if word == "seen":
            scorer = open_scorer(store, "frequency")
            read = read_queries(queries, scorer.vocabulary, scorer.read_role, given=False)
            seen = seen_in_corpus(store, read)
        else:
            framenet: Any = open_scorer(store, "framenet")
            seen = framenet.seen(queries)
    return seen.replace_strict(_SEEN, return_dtype=pl.String)


def _role(typed: str) -> str:
    with suppress(InputError):  # a role that only some scorers know, such as a frame element
        return canonical_role(typed)
    return typed


def seen_in_corpus(store: Store, triples: pl.DataFrame) -> pl.Series:
    """Whether the model counted each `noun` in that `role` of that `verb`, all being lemmas."""
    key = ["verb", "role", "noun"]
    seen = [
        seen_heads(store, part["verb"].drop_nulls().unique(), role).select(
            "verb", role=pl.lit(role), noun="head", seen=True
        )
        for (role,), part in triples.drop_nulls("role").group_by("role")
    ]
    if not seen:
        return pl.repeat(False, triples.height, eager=True)
    found = triples.select(key).join(pl.concat(seen), on=key, how="left", maintain_order="left")
    return found["seen"].fill_null(False)
