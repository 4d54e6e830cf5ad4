"""Logical arguments from dependency trees: who did what to whom, whatever the construction."""

import polars as pl

from selpref.arguments.clauses import Clauses
from selpref.arguments.slots import links
from selpref.arguments.table import tabulate

__all__ = ["extract_arguments"]


def extract_arguments(tokens: pl.DataFrame, language: str = "en") -> pl.DataFrame:
    """The arguments table of a tokens table, whose trees are basic Universal Dependencies."""
    clauses = Clauses(tokens, language)
    return tabulate(clauses, list(links(clauses)))
