"""Tell people's names from common nouns: "Bill" is a person, and "the bill" is not."""

import polars as pl

from selpref.store import Store

PERSON = "person"
_TITLE = r"^(Mr|Mrs|Ms|Miss|Dr|Prof)\.? "
_NAME = r"^\p{Lu}\p{Ll}+\.?( \p{Lu}[\w'.-]*)*$"
_SELDOM = 20  # a word that is a name this many times as often as a common noun is just a name


def are_people(store: Store, cells: pl.Series) -> pl.Series:
    """Which cells are people's names: capitalised, with no determiner, and listed as such.

    A word that is a common noun too ("Bill", "Baker") must be a usual first name.
    """
    cells = cells.alias("cell").cast(pl.String).str.strip_chars()
    shaped = cells.str.contains(_NAME).fill_null(False)
    if not shaped.any() or store.language != "en" or not store.has("names"):
        return pl.repeat(False, len(cells), eager=True)
    first = cells.str.extract(r"^(\w+)").str.to_lowercase()
    asked = first.filter(shaped).unique().to_list()
    common, proper = (
        pl.col("count").filter(pl.col("upos").is_in(tags)).sum()
        for tags in (["NOUN", "PRON", "DET"], ["PROPN"])
    )
    uses = store.scan("words").filter(pl.col("form").is_in(asked))
    people = (
        store.scan("names")
        .filter(pl.col("word").is_in(asked), type=PERSON)
        .join(uses.group_by(word="form").agg(common=common, proper=proper), on="word", how="left")
        .filter(
            pl.col("proper").ge(_SELDOM * pl.col("common")).fill_null(True)
            & (pl.col("percent") > 50)
            | pl.col("gender").is_not_null() & (3 * pl.col("proper") > pl.col("common"))
        )
        .collect()["word"]
    )
    named = first.is_in(people.to_list()) | cells.str.contains(_TITLE)
    return (shaped & named).fill_null(False)
