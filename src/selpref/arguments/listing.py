"""Arguments as users see them: with the places of their words in the text."""

import polars as pl


def list_arguments(
    tokens: pl.DataFrame, arguments: pl.DataFrame, *, all_predicates: bool = False
) -> pl.DataFrame:
    """A row for each argument of a verb or, with `all_predicates`, of nouns and adjectives too."""
    found = arguments.filter(
        pl.col("slot").is_not_null() & (pl.lit(all_predicates) | (pl.col("pos") == "VERB"))
    )
    predicate, filler = tokens[found["occurrence"]], tokens[found["filler"]]
    places = {
        f"{word}_{column}": table[column]
        for word, table in (("verb", predicate), ("head", filler))
        for column in ("form", "token", "start", "end")
    }
    return found.select(
        predicate["document"],
        predicate["sent_id"].fill_null(predicate["sentence"].cast(pl.String)).alias("sentence"),
        "verb",
        "slot",
        "head",
        pl.col("kind", "option", "voice").cast(pl.String),
        "negated",
        "via",
        pl.col("pos").cast(pl.String),
        **places,
    )
