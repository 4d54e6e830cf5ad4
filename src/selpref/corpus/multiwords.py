"""Make a user's multiword terms and names single lemmas, so that they are counted whole."""

import os
from collections.abc import Sequence

import polars as pl

from selpref.errors import InputError
from selpref.language.spelling import spelling
from selpref.tables import find_column, read_table


def join_multiwords(tokens: pl.DataFrame, phrases: Sequence[str]) -> pl.DataFrame:
    """Give the head of each phrase (`hot_dog`) the phrase as its lemma. The longest match wins.

    A phrase matches neighbouring words that hang together under one noun or name, as they are
    written or with that head as its lemma: "hot dogs", but not "was the tea hot, dog?".
    """
    if not phrases:
        return tokens
    written, lemma = pl.col("form").str.to_lowercase(), pl.col("lemma")
    wanted = {phrase.replace("-", "_-_"): phrase for phrase in phrases} | {p: p for p in phrases}
    joined = lemma
    for size in sorted({spelt.count("_") + 1 for spelt in wanted} - {1}):
        for place in range(size):  # of the head in the phrase
            shifts = range(place, place - size, -1)
            first = pl.col("token") - place
            inside = [
                (pl.col("token").shift(n) == pl.col("token") - n)
                & pl.col("head").shift(n).is_between(first, first + size - 1)
                for n in shifts
                if n
            ]
            whole = pl.all_horizontal(pl.col("upos").is_in(["NOUN", "PROPN"]), *inside)
            for head in (lemma, written):
                text = pl.concat_str(
                    (written.shift(n) if n else head for n in shifts), separator="_"
                )
                phrase = text.replace_strict(wanted, default=None, return_dtype=pl.String)
                joined = pl.coalesce(pl.when(whole).then(phrase), joined)
    return tokens.with_columns(lemma=joined)


def read_multiwords(path: str | os.PathLike[str]) -> tuple[str, ...]:
    """The entries of several words in a table's `word` column, spelt as lemmas, sorted."""
    sheet = read_table(path, expect=("word", "type"))
    column = find_column(sheet.table, "word", required=False)
    if column is None:
        raise InputError(f"{path} has no column `word`; put that heading above the multiwords")
    entries = map(spelling, sheet.table[column].drop_nulls())
    return tuple(sorted({entry for entry in entries if "_" in entry or "-" in entry}))
