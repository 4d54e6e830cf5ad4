"""From cells as experimenters write them to plain sentences."""

from collections.abc import Sequence

import polars as pl

_MARKERS = r"\\n|&nbsp;|[|*_/\\^~#@+=\[\]{}<>¦•]"


def plain_sentences(regions: Sequence[pl.Series]) -> pl.Series:
    """Regions joined, with no markers or markup, a capital first and a stop last. Null if empty."""
    text = pl.concat_str(map(pl.lit, regions), separator=" ", ignore_nulls=True)
    text = (
        text.str.normalize("NFKC")
        .str.replace_all(r"(?i)</?(b|i|u|em|strong)>", "")
        .str.replace_all(r"(?i)</?(br|p|div|span|font|mark)\b[^<>]*>", " ")
        .str.replace_all(r"(\w)[*\]}]+('s|’s)", "$1$2")
        .str.replace_all(_MARKERS, " ")
        .str.replace_all(r"\s+", " ")
        .str.replace_all(r" ([,.;:!?]|['’]s\b)", "$1")
        .str.replace(r"^\s*\(?\d+[a-z]?[.)] ", "")  # "12a. The ..."
        .str.strip_chars(" ,;:")
        .str.replace(r"^[\"“]([^\"“”]*)[\"”]$", "$1")
    )
    text = pl.when(text.str.contains(r"\p{Ll}")).then(text).otherwise(text.str.to_lowercase())
    text = text.str.head(1).str.to_uppercase() + text.str.slice(1)
    stop = pl.when(text.str.contains(r"[.!?…][\"'”’)]*$")).then(pl.lit("")).otherwise(pl.lit("."))
    return pl.select(text=pl.when(text.str.contains(r"\p{L}")).then(text + stop)).to_series()
