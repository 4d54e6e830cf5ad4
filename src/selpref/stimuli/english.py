"""The everyday English words that stimuli are made from."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "data" / "stimuli.toml").read_text("utf-8"))


@cache
def noun_classes() -> dict[str, str]:
    """Each everyday noun's class: person, animal, thing, place, mass, abstract, abstract_mass."""
    return {noun: name for name, nouns in _lists()["nouns"].items() for noun in nouns.split()}


def awkward_nouns(*, owned: bool) -> list[str]:
    """Everyday nouns that make poor items. Some are fine if they are `owned`: "her knee"."""
    lists = _lists()["awkward"]
    return [noun for name in lists if name != "owned" or not owned for noun in lists[name].split()]


def everyday_verbs() -> list[str]:
    return list(_lists()["verbs"].split())


def classes_of(nouns: pl.Series) -> pl.Series:
    """`noun_classes` for a column; null for a noun that is not listed."""
    return nouns.replace_strict(noun_classes(), default=None, return_dtype=pl.String).alias("class")
