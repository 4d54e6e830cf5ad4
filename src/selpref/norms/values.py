"""From the text of answers to numbers on a scale."""

import math
import re

import numpy as np
import polars as pl

from selpref.errors import InputError, option
from selpref.language.spelling import tidy
from selpref.norms.reading import Scale

_NUMBER = r"[-+−]?\d+(?:[.,]\d+)?"
_LABEL = r"[^\d\p{L}]*\p{L}\D*"
# "7 - very plausible", "7=very plausible", "Very plausible (7)", "Very plausible 7"
_CHOICE = rf"^\(?({_NUMBER})(?:[\s=:()–-]|\.\s){_LABEL}$|^{_LABEL}?[\s(]({_NUMBER})\)?$"
_USUAL = [(0, 1), (1, 5), (1, 7), (0, 6), (-3, 3), (1, 9), (1, 10), (0, 10), (0, 100)]
_CODES = [77, 88, 97, 98, 99, 777, 888, 998, 999, 9999]  # that stand for no answer
_RARE = 0.05  # the most that slips of the finger can be, of all ratings


def without_labels(answers: pl.Series) -> pl.Series:
    """Choices as their numbers alone: "7 - very plausible" is "7". Other cells stay as they are."""
    if answers.dtype != pl.String:
        return answers
    bare = (
        answers.alias("").str.normalize("NFKC").str.strip_chars().str.replace(_CHOICE, "${1}${2}")
    )
    return bare.alias(answers.name)


def is_number(answers: pl.Series) -> pl.Series:
    """Whether each answer is a number, with or without a label; null where there is none."""
    return tidy(without_labels(answers)).str.contains(rf"(?i)^({_NUMBER}(e-?\d+)?|true|false)$")


def are_numbers(answers: pl.Series) -> bool:
    """Whether most of a column's filled cells are numbers."""
    found = is_number(answers)
    return found.sum() > found.count() / 2


def read_scale(scale: Scale | str) -> Scale:
    """The ends of a scale that the user gave, as (1, 7), "1:7" or "1-7"."""
    typed = re.fullmatch(r"\s*(-?[\d.]+)\s*(?::|-|–|,|to)\s*(-?[\d.]+)\s*", str(scale))
    try:
        low, high = map(float, typed.groups() if typed else () if isinstance(scale, str) else scale)
    except (TypeError, ValueError):
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise InputError(
            f"{scale!r} is no scale; give its lower end and its upper, as {option('scale', '1:7')}"
        )
    return low, high


def guess_scale(ratings: pl.Series) -> Scale:
    """The narrowest usual scale that holds all the ratings but strays; else their own range."""
    values = _without_strays(ratings.drop_nulls().to_numpy())
    least, most = values.min(), values.max()
    holding = (ends for ends in _USUAL if ends[0] <= least and most <= ends[1])
    low, high = next(holding, (math.floor(least), math.ceil(most)))
    if high == 100 and most <= 20:
        low, high = min(1, math.floor(least)), math.ceil(most)
    return float(low), float(high)


def _without_strays(values: np.ndarray) -> np.ndarray:
    """Ratings less codes for no answer, such as 99 and -9, and slips, such as 66 for 6."""
    below = set(values[values < 0])
    if (below == {-1} and values.max() > 3) or below <= {-9, *(-code for code in _CODES)}:
        values = values[values >= 0] if (values >= 0).any() else values
    for bound in (10, 100):
        inside = np.abs(values) <= bound
        core, rest = values[inside], np.abs(values[~inside])
        slips = rest[~np.isin(rest, _CODES)]
        if len(core) <= len(slips) or len(slips) > max(len(core) >= 5, _RARE * len(values)):
            continue
        if (rest >= 1.5 * np.abs(core).max()).all():
            values = core
            break
    # Among many ratings from 1 to 7, a 9 is a code too.
    if len(values) >= 50 and set(values[values > 7]) == {9} and np.isin(range(1, 6), values).all():
        return values[values < 9]
    return values
