"""Frames as Bernth & McCord write them, in their Figure 2."""

from collections.abc import Sequence

import polars as pl

_ALWAYS = ("subj", "obj", "comp")  # a verb's frame lists these even where they are unfilled


def frame_notation(slots: Sequence[str]) -> pl.Expr:
    """`(subj n human)(obj n food)(comp u)`, from the columns of a frames table."""
    terms = []
    for slot in slots:
        option = _atom(pl.col(f"{slot}_option").replace("np", "n"))
        unfilled = (pl.col("pos") == "VERB") & pl.lit(slot in _ALWAYS)
        terms.append(
            pl.when(pl.col(slot).is_not_null())
            .then(pl.format(f"({slot} {{}} {{}})", option, _atom(pl.col(slot))))
            .when(unfilled)
            .then(pl.lit(f"({slot} u)"))
        )
    frame = pl.concat_str(terms, ignore_nulls=True)
    return frame.replace("", "".join(f"({slot} u)" for slot in slots))


def lexicon_text(frames: pl.DataFrame) -> str:
    """Each word and its part of speech on a line, then a line `(frame) < count` for each frame."""
    word = pl.format("{} {}", _atom(pl.col("verb")), pl.col("pos").str.to_lowercase())
    heading = pl.when(word.ne_missing(word.shift())).then(word + "\n").otherwise(pl.lit(""))
    lines = pl.format("{}  ({}) < {}\n", heading, "frame", "count")
    return str(frames.select(lines.str.join()).item())


def _atom(word: pl.Expr) -> pl.Expr:
    """A word, in double quotes if it has a character that would end it."""
    quoted = pl.format('"{}"', word.str.replace_all(r'["\\]', r"\$0"))
    return pl.when(word.str.contains(r'[\s()"\\]')).then(quoted).otherwise(word)
