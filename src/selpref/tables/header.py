"""Tell a table's header from the title above it and the data below."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import multimode

import polars as pl

from selpref.errors import InputError, option
from selpref.tables.columns import fold

SAMPLE = 100  # the header is among this many filled rows
_NUMBER = re.compile(r"[-+−]?\d+([.,]\d+)*|NA|NaN|#?N/A|[-?]")  # or the lack of one
_TITLE = re.compile(r"[^a-z].* .*[^.?!\"”]")  # "List 1", but no noun and no sentence

Top = Mapping[int, Sequence[str]]  # a file's first filled rows, by their numbers from 1


def top_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Top:
    """The first of some numbered rows that are not empty."""
    top = {}
    for number, row in rows:
        if "".join(row).strip():
            top[number] = row
        if len(top) == SAMPLE:
            break
    return top


def count_expected(rows: Iterable[Sequence[str]], expect: Sequence[str]) -> int:
    """The most expected column names that any one row holds."""
    names = set(map(fold, expect))
    return max((len(names.intersection(map(fold, row))) for row in rows), default=-1)


def bare_list(table: pl.DataFrame, expect: Sequence[str]) -> list[str] | None:
    """All the cells of a lone column whose first is no expected heading. None for other tables."""
    if table.width > 1 or count_expected([table.columns], expect):
        return None
    return [*table.columns, *table.to_series()]


def header_names(typed: str | None) -> list[str] | None:
    """A header that was typed as "verb,noun"."""
    return None if typed is None else [name.strip() for name in typed.split(",")]


def find_header(top: Top, expect: Sequence[str], named: int | None, where: str) -> int:
    """The header's number, unless the user has `named` it. `where` is "items.csv, line".

    It is the first row that is no slight title, unless another has more signs of a header and
    only titles above it. Where rows of data would be lost, that is an error.
    """
    if named is not None:
        if named not in top:
            raise InputError(f"{where} {named} is empty; give another {option('header_row')}")
        return named
    rows = _Rows(top, expect)
    first = next(number for number in top if not rows.is_slight(number))
    rivals = (n for n in top if n < first or (n < max(top) and not rows.is_data(n)))
    best = max([first, *rivals], key=rows.signs)
    lost = [number for number in top if number < best and not rows.is_title(number, best)]
    if best > first and lost:
        if rows.names(best) > 1:
            raise InputError(
                f"{where} {best} looks like the header, but the rows above it look like data; "
                f"move it to the top, or name the header with {option('header_row', str(best))}, "
                "which leaves out what is above"
            )
        best = first
    # Headings may be numbers, such as years, so these count only if there is other cause to doubt.
    common = rows.common_cells(best) - (set() if expect or best > min(top) else {"0"})
    if common and not rows.signs(best):
        raise InputError(
            f"{where} {best} looks like data, with no header above it; give the columns' names "
            f"with {option('header')}, or the number of the header with {option('header_row')}"
        )
    return best


class _Rows:
    """A file's first rows, each judged by how it differs from the rest of its columns."""

    def __init__(self, top: Top, expect: Sequence[str]) -> None:
        self._top, self._expect = top, set(map(fold, expect))
        self._cells = {number: _filled(row) for number, row in top.items()}
        distinct = dict(zip(map(tuple, top.values()), self._cells.values(), strict=True))
        self._counts = Counter(cell for cells in distinct.values() for cell in cells)
        self._usual = self._usual_below(0)
        # A column that has several expected names holds labels, such as "agent" and "patient".
        self._named = Counter(i for i, cell in self._counts.elements() if cell in self._expect)
        self._common = {key for key, n in self._counts.items() if n > max(1, len(top) / 3)}
        self._numeric = [i for i, cell in self._common if cell == "0"]

    def names(self, number: int) -> int:
        """How many expected names a row has, outside any column of labels."""
        return sum(cell in self._expect and self._named[i] == 1 for i, cell in self._cells[number])

    def signs(self, number: int) -> int:
        """A row's names, and one more if it is full and has text in each column of numbers."""
        cells = dict(self._cells[number])
        heads = self._numeric and all(cells.get(i, "0") != "0" for i in self._numeric)
        full = len(cells) >= self._usual and not self._is_prose(number)
        return self.names(number) + bool(heads and full)

    def is_data(self, number: int) -> bool:
        """Whether a row repeats a cell of another, or has a number in a column of numbers."""
        repeated = [cell for i, cell in self._cells[number] if self._counts[i, cell] > 1]
        return bool(repeated) and not (self.names(number) and self._expect.issuperset(repeated))

    def common_cells(self, number: int) -> set[str]:
        """A row's cells that much of their column repeats."""
        common = self._common.intersection(self._cells[number])
        return {cell for i, cell in common if cell == "0" or self._counts[i, cell] > 2}

    def is_slight(self, number: int) -> bool:
        """Whether a row is at most half as full as is usual. Row names need no heading."""
        cells = self._cells[number]
        return len(cells) + (cells[0][0] == 1 and self._usual == 2) <= self._usual / 2

    def is_title(self, number: int, header: int) -> bool:
        """Whether a row can be left out, if it stands above this header."""
        filled = len(self._cells[number])
        if filled > 1 and self.is_data(number) and not self.is_slight(number):
            return False
        if header - 1 not in self._top and header + 1 in self._top:  # an empty row sets it off
            return True
        if len(self._cells[header]) == 1:
            return bool(_TITLE.fullmatch("".join(self._top[number]).strip()))
        return filled < max(2, self._usual_below(header)) or self._is_prose(number)

    def _is_prose(self, number: int) -> bool:
        """Whether a row, unlike the last, is a line of text that was parted at its commas."""
        this, last = (self._top[n][1:] for n in (number, max(self._top)))
        return all(cell[:1] in " " for cell in this) and any(cell[:1].strip() for cell in last)

    def _usual_below(self, header: int) -> int:
        return max(multimode(len(row) for n, row in self._cells.items() if n > header), default=1)


def _filled(row: Sequence[str]) -> list[tuple[int, str]]:
    """A row's filled cells, folded, by their places. All numbers are "0"."""
    cells = ((i, cell.strip()) for i, cell in enumerate(row))
    return [(i, "0" if _NUMBER.fullmatch(cell) else fold(cell)) for i, cell in cells if cell]
