"""What a check or a design gives back, and how it is summed up and saved."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from pathlib import Path

import polars as pl

from selpref.errors import InputError, option
from selpref.stimuli.lists import each_list
from selpref.tables import Sheet, write_table

BALANCED = 0.1  # the standardised difference below which conditions count as matched
_BALANCE = pl.Schema(
    {
        **dict.fromkeys(["variable", "first", "second"], pl.String()),
        **dict.fromkeys(["difference", "standardised"], pl.Float64()),
    }
)


@dataclass(frozen=True, eq=False)
class _Result:
    conditions: pl.DataFrame  # condition, n, and the mean and `_sd` of fit and of each variable
    balance: pl.DataFrame  # variable, first, second, difference, standardised

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table, by the name of its file."""
        found = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: table for name, table in found.items() if isinstance(table, pl.DataFrame)}

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write each table as a CSV file. Only `overwrite` replaces a file that is there."""
        save_tables(self.tables(), folder, self._owns, overwrite=overwrite)

    def _owns(self, stem: str) -> bool:
        return stem in self.tables()


@dataclass(frozen=True, eq=False)
class Design(_Result):
    """New items. docs/designing.md describes the columns."""

    items: pl.DataFrame  # a row for each item and condition
    lists: pl.DataFrame  # the same rows, each in its counterbalanced `list`
    failed: pl.DataFrame  # the verbs or nouns that gave no item, each with its `constraint`
    notes: Sequence[str] = ()  # where the lists or the matching fall short

    def tables(self) -> dict[str, pl.DataFrame]:
        return super().tables() | each_list(self.lists)

    def _owns(self, stem: str) -> bool:
        return super()._owns(stem) or is_list(stem)


def is_list(stem: str) -> bool:
    """Whether a file's name is one that lists are saved under."""
    return bool(re.fullmatch(r"lists|list_\d+", stem))


def save_tables(
    tables: Mapping[str, pl.DataFrame],
    folder: str | os.PathLike[str],
    owns: Callable[[str], bool],
    *,
    overwrite: bool,
    like: Sheet | None = None,
) -> None:
    """Write each table as a CSV file. `owns` knows the names of an earlier result's files."""
    path = Path(folder).expanduser()
    if path.is_file():
        raise InputError(f"{folder} is a file; name a folder")
    earlier = sorted(file for file in path.glob("*.[cC][sS][vV]") if owns(file.stem.lower()))
    if earlier and not overwrite:
        raise InputError(f"{earlier[0]} exists; name another folder, or give {option('overwrite')}")
    path.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write_table(table, path / f"{name}.csv", like=like)
    for file in earlier:
        if file.stem.lower() not in tables:  # an earlier design's list must not pass for ours
            file.unlink()


def summarise(rows: pl.DataFrame, variables: Sequence[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The `conditions` and `balance` of rows that have a `condition`, `fit` and the variables.

    A standardised difference is that of the means, over the root of the mean of the variances.
    """
    numeric = [name for name in variables if rows.schema[name].is_numeric()]
    conditions = rows.group_by("condition", maintain_order=True).agg(
        pl.len().alias("n"),
        *(
            statistic
            for name in ("fit", *numeric)
            for statistic in (pl.col(name).mean(), pl.col(name).std().alias(f"{name}_sd"))
        ),
    )
    balance = []
    for name in numeric:
        each = conditions.select("condition", name, f"{name}_sd").drop_nulls(name).rows()
        for (first, one, one_sd), (second, other, other_sd) in combinations(each, 2):
            spread = (((one_sd or 0) ** 2 + (other_sd or 0) ** 2) / 2) ** 0.5
            standardised = (one - other) / spread if spread else 0.0 if one == other else None
            balance.append((name, first, second, one - other, standardised))
    return rounded(conditions), rounded(pl.DataFrame(balance, _BALANCE, orient="row"))


def rounded(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.selectors.float().round(3) + 0.0)
