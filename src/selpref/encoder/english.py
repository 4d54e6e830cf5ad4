"""Tell English text from other text, and English words from others, by a table of frequencies."""

import re
from collections.abc import Sequence

import polars as pl

from selpref.encoder.weights import FOLDER
from selpref.language.spelling import plain

# Frequencies are Zipf values in tenths: 10 more is ten times as frequent.
_UNLISTED = 25  # that of a word which a language's list lacks
_TELLING = 10  # the lead over all other languages that makes a word an English one
# The lead of another language over English, summed over a text's words, that makes it foreign:
_SURE, _LIKELY = 60, 15  # in any case; and with a strange word and no tellingly English one
_CLITIC = re.compile(r"(?<=\w)(n't|'(s|d|m|ll|re|ve))\b", re.IGNORECASE)


def inspect(texts: Sequence[str]) -> pl.DataFrame:
    """For each text: whether it is `foreign`, and the list of its words that are `unknown`.

    A text is foreign if it has no English word, is mostly in another script, or is far likelier in
    another language. Names, and the odd borrowed phrase or nonsense word, leave it English.
    """
    table = pl.DataFrame(
        {"text": [_CLITIC.sub("", plain(text)) for text in texts]}, {"text": pl.String}
    )
    table = table.with_row_index()
    typed = pl.col("text").str.replace_all(r"\w*\d\w*", "").str.extract_all(r"\p{L}+")
    words = table.select("index", typed=typed).explode("typed", empty_as_null=False).drop_nulls()
    words = words.with_columns(word=pl.col("typed").str.to_lowercase())
    listed = pl.scan_parquet(FOLDER / "words.parquet", glob=False)
    found = listed.filter(pl.col("word").is_in(words["word"].unique().implode())).collect()
    zipf, is_english = pl.col("zipf").cast(pl.Int64) - _UNLISTED, pl.col("language") == "en"
    leads = found.group_by("word").agg(
        english=zipf.filter(is_english).first(), rival=zipf.filter(~is_english).max().fill_null(0)
    )
    words = words.join(leads, on="word", how="left", maintain_order="left")
    best_other = (
        words.join(found.filter(~is_english), on="word")
        .group_by("index", "language")
        .agg(other=zipf.sum())
        .group_by("index")
        .agg(pl.max("other"))
    )
    lacking, small = pl.col("english").is_null(), pl.col("typed") == pl.col("word")
    unnamed = small | ~small.any()  # a capital beside small words is a name's
    summed = words.group_by("index").agg(
        pl.sum("english"),
        known=(~lacking).any(),
        strange=(lacking & unnamed).any(),
        telling=(pl.col("english") - pl.col("rival") >= _TELLING).any(),
        unknown=pl.col("typed").filter(lacking).unique(maintain_order=True),
    )
    for part in (summed, best_other):
        table = table.join(part, on="index", how="left", maintain_order="left")
    latin, letters = (pl.col("text").str.count_matches(kind) for kind in (r"\p{Latin}", r"\p{L}"))
    lead = pl.col("other").fill_null(0) - pl.col("english")
    likely = (lead >= _LIKELY) & pl.col("strange") & ~pl.col("telling")
    foreign = (lead >= _SURE) | likely | ~pl.col("known")
    return table.select(
        foreign=foreign.fill_null(False) | (2 * latin < letters),
        unknown=pl.col("unknown").fill_null([]),
    )
