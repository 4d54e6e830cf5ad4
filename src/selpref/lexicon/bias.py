"""Verb bias: how often each verb is used in each construction."""

from collections.abc import Sequence

import polars as pl

from selpref.store import Store
from selpref.store.counts import check_frames, scan_frames
from selpref.store.lookup import Vocabulary
from selpref.tables import add_columns, find_column

_OBJECT = pl.col("obj").is_not_null()
_CLAUSE = pl.col("comp_option")
# An occurrence counts for the first use that describes it.
_RULES = {
    "passive": pl.col("voice") == "passive",
    "ditransitive": _OBJECT & (pl.col("iobj_option") == "np"),
    "prepositional_dative": _OBJECT & (pl.col("iobj_option") == "preposition"),
    "object_and_clause": (_OBJECT | (pl.col("iobj_option") == "np"))
    & _CLAUSE.is_in(["finite", "infinitive"]),
    "direct_object": _OBJECT | (pl.col("iobj_option") == "np"),
    "finite_clause": _CLAUSE == "finite",
    "infinitive": _CLAUSE == "infinitive",
    "intransitive": pl.col("comp").is_null() & pl.col("pred").is_null(),
    "other": pl.lit(True),
}
USES = (
    *("direct_object", "finite_clause", "infinitive", "intransitive", "ditransitive", "passive"),
    *("prepositional_dative", "object_and_clause", "other"),
)


def verb_bias(store: Store, verbs: str | Sequence[str | None] | pl.Series) -> pl.DataFrame:
    """A row for each verb as typed: `verb`, `count`, each use's share and `<use>_count`, `note`.

    The uses exclude each other, so their shares add up to 1.
    """
    check_frames(store)
    typed = pl.Series("verb", [verbs] if isinstance(verbs, str) else verbs).cast(pl.String)
    read = Vocabulary.of(store).verbs(typed)
    use = pl.coalesce(pl.when(rule).then(pl.lit(name)) for name, rule in _RULES.items())
    counts = (
        scan_frames(store, verbs=read["word"].drop_nulls())
        .select("count", word="verb", use=use)
        .group_by("word")
        .agg(
            *(pl.col("count").filter(use=name).sum().alias(f"{name}_count") for name in USES),
            count=pl.sum("count"),
        )
        .collect()
    )
    note = (
        pl.when(pl.col("word").is_null())
        .then(pl.lit("the verb is empty"))
        .when(pl.col("count").is_null())
        .then(pl.format("'{}' was not seen as a verb", "word"))
        .otherwise("note")
    )
    return read.join(counts, on="word", how="left", maintain_order="left").select(
        typed,
        "count",
        *((pl.col(f"{name}_count") / pl.col("count")).alias(name) for name in USES),
        *(f"{name}_count" for name in USES),
        note=note,
    )


def add_bias(store: Store, table: pl.DataFrame, column: str = "verb") -> pl.DataFrame:
    """The same rows, plus the bias of each row's verb."""
    verbs = table[find_column(table, column, option="verb")].alias("verb")
    return add_columns(table, verb_bias(store, verbs).drop("verb"))
