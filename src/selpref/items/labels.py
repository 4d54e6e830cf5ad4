"""Which item and condition each row of an item table is, and which rows are fillers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from selpref.errors import RowError, option
from selpref.items.columns import Columns, cells, headings
from selpref.items.uses import label_column
from selpref.tables import find_column
from selpref.tables.columns import fold

FILLER = "filler"
PRACTICE = "practi[cs]e"
_MARK = f"fill(ers?)?|{PRACTICE}"
_KINDS = ("type", "item_type", "itemtype", "trial_type", "kind", "category", "experiment", "exp")
_YES = ("1", "y", "yes", "true", "x", FILLER)
_LETTERED = re.compile(r"\(?(.*\d)[ ._-]?([^\W\d_]+)[.)]?")  # 1a, 12-b, S3_high
_LONGEST_LEVEL = 30  # characters; a column with longer cells is no factor, unless it is named

Cells = list[str | None]


@dataclass(frozen=True)
class Labels:
    """`rows` and `factors` have a row for each of the table's, in order. Where columns stand for
    conditions, each of the table's rows gives one for each of those, a filler's too.
    """

    rows: pl.DataFrame  # item, condition, filler, and the table's `row` from 0
    factors: pl.DataFrame  # each factor's level, under its heading; null for a filler
    item_columns: list[str]  # the table's headings that were read
    factor_columns: list[str]


def read_labels(
    table: pl.DataFrame,
    item: Columns | None = None,
    condition: Columns | None = None,
    columns: Sequence[Sequence[str]] = (),
) -> Labels:
    """Label a table's rows. `item` and `condition` name columns that lack the usual headings.

    `columns` has the name of each condition that columns stand for, as `Condition.name` does. With
    two or more, the table needs no column of items or of conditions.

    - Items 1a and 1b are item 1. With no column of conditions, the letters are those.
    - A row with no number continues the item above, if that lacks its condition.
    - Other rows with no number are fillers, as are those that say so, and those alone in their
      item with no condition. A filler's `item` is that of no other row.
    - Where the usual column does not tell an item's rows apart, further factors are looked for.
    """
    wide = len(columns) > 1
    numbering = _named(table, "item", item, required=not wide)
    factors = _named(table, "condition", condition, required=False)
    numbers = _joined([_text(table, h) for h in numbering], table.height)
    if not numbering:
        numbers = [str(row + 1) for row in range(table.height)]
    marked = _marked(table, [*numbering, *factors])
    numbers, letters = _unlettered(numbers, marked, wide=wide)
    if not condition:
        factors += _further_factors(table, numbers, marked, factors, numbering)
    levels = [_spelt_once(_text(table, heading)) for heading in factors]
    if not levels and not wide:
        if letters is None:
            _named(table, "condition", None, required=True)
        levels = [_spelt_once(pl.Series("condition", letters, pl.String))]
    names = _joined(levels, table.height)
    items = _items(numbers, names if levels else [""] * table.height, marked)
    filler = pl.Series("filler", [each is None for each in items], pl.Boolean)
    for level in levels:
        for row in (level.is_null() & ~filler).arg_true().head(1):
            raise RowError(row, "the condition is empty; fill it in")
    _refuse_repeats(items, names)

    each = max(len(columns), 1)
    source = pl.int_range(table.height * each, eager=True).alias("row") // each
    filler, levels = filler.gather(source), [level.gather(source) for level in levels]
    for place, parts in enumerate(zip(*columns, strict=False) if wide else (), 1):
        levels.append(pl.Series(f"column_{place}", parts * table.height, pl.String))
    conditions = [
        (names[row] or FILLER)
        if items[row] is None
        else " ".join(filter(None, [names[row], *(columns[at % each] if wide else ())]))
        for at, row in enumerate(source)
    ]
    rows = pl.DataFrame(
        [
            pl.Series("item", _with_fillers(items, numbers), pl.String).gather(source),
            pl.Series("condition", conditions, pl.String),
            filler,
            source,
        ]
    )
    known = {level.name: level.alias("level").set(filler, None) for level in levels}
    return Labels(rows, pl.DataFrame(known), numbering, factors)


def _named(table: pl.DataFrame, use: str, named: Columns | None, *, required: bool) -> list[str]:
    if named:
        return headings(table, named, use)
    usual = label_column(table, use) or find_column(table, use, required=required, option=use)
    return [] if usual is None else [usual]


def _text(table: pl.DataFrame, heading: str) -> pl.Series:
    return cells(table, heading).alias("cell").str.normalize("NFKC").alias(heading)


def _joined(columns: Sequence[pl.Series], height: int) -> Cells:
    rows = zip(*columns, strict=True) if columns else [()] * height
    return [" ".join(filter(None, row)) or None for row in rows]


def _spelt_once(levels: pl.Series) -> pl.Series:
    """ "Plausible." and "plausible" are one level, spelt as it first is."""
    first: dict[str, str] = {}
    spelt = [level and first.setdefault(level.lower().rstrip("."), level) for level in levels]
    return pl.Series(levels.name, spelt, pl.String)


def saying(table: pl.DataFrame, labelling: Sequence[str], word: str) -> pl.Series:
    """The rows with a word (a pattern) in a `labelling` column, or in one such as `type`."""
    found = pl.repeat(False, table.height, eager=True)
    for heading in table.columns:
        if heading in labelling or fold(heading) in _KINDS:
            there = cells(table, heading).str.contains(rf"(?i)(^|\P{{L}})({word})($|\P{{L}})")
            found |= there.fill_null(False)
    return found


def _marked(table: pl.DataFrame, labelling: Sequence[str]) -> list[bool]:
    """The rows that say that they are fillers or for practice, in words or by a tick."""
    marked = saying(table, labelling, _MARK)
    for heading in table.columns:
        if fold(heading) in (FILLER, "is_filler"):
            marked |= cells(table, heading).str.to_lowercase().is_in(_YES).fill_null(False)
    return marked.to_list()


def _unlettered(numbers: Cells, marked: list[bool], *, wide: bool) -> tuple[Cells, Cells | None]:
    """1a and 1b as item 1, and their letters. A "1a" that has several rows is an item itself."""
    found = [
        None if filler else _LETTERED.fullmatch(number or "")
        for number, filler in zip(numbers, marked, strict=True)
    ]
    lettered = [each for each in found if each]
    whole, stems = ({each[part] for each in lettered} for part in (0, 1))
    if wide or len(whole) < len(lettered) or len(stems) == len(lettered):
        return numbers, None
    stripped = [each[1] if each else number for each, number in zip(found, numbers, strict=True)]
    return stripped, [each[2] if each else None for each in found]


def _further_factors(
    table: pl.DataFrame, numbers: Cells, marked: list[bool], known: list[str], numbering: list[str]
) -> list[str]:
    """Columns whose few levels recur from item to item, and tell each item's rows apart."""
    kept = ~pl.Series(marked, dtype=pl.Boolean)
    items = pl.Series(numbers, dtype=pl.String).filter(kept)
    if items.drop_nulls().is_duplicated().any():
        kept = kept & pl.Series(numbers, dtype=pl.String).is_not_null()
    items = pl.Series(numbers, dtype=pl.String).fill_null(strategy="forward").filter(kept)
    if items.n_unique() < 2:
        return []
    most = Counter(items).most_common(1)[0][1]
    keys = list(zip(items, *(_text(table, h).filter(kept) for h in known), strict=True))
    found = []
    for heading in table.columns:
        if len(set(keys)) == len(keys) or heading in (*known, *numbering):
            continue
        if table[heading].dtype.is_nested() or fold(heading) in ("list", "group", "position"):
            continue
        levels = _text(table, heading).alias("cell").filter(kept)
        short = (levels.str.len_chars() <= _LONGEST_LEVEL).all()
        finer = [(*key, level) for key, level in zip(keys, levels, strict=True)]
        # A factor parts the rows of most items, and not just of one that was entered twice.
        parts = len(set(finer)) - len(set(keys)) > items.n_unique() / 2
        if short and levels.drop_nulls().n_unique() <= most and parts:
            found.append(heading)
            keys = finer
    return found


def _items(numbers: Cells, conditions: Cells, marked: list[bool]) -> Cells:
    """Each row's item, or None for a filler."""
    rows = [row for row, filler in enumerate(marked) if not filler]
    above = pl.Series([numbers[row] for row in rows], dtype=pl.String).fill_null(strategy="forward")
    sizes = Counter(above)
    pairs = set(zip(above, (conditions[row] for row in rows), strict=True))
    spread = Counter(condition for _, condition in pairs)
    numbered = [(numbers[row], conditions[row]) for row in rows if numbers[row]]
    first_only = len(dict(numbered)) == len(numbered)
    taken, last = set(numbered), max((row for row in rows if numbers[row]), default=-1)
    experimental = {condition for _, condition in numbered}
    experimental |= {
        c for c, items in spread.items() if items > 1 or (first_only and len(sizes) < 2)
    }
    items: Cells = [None] * len(numbers)
    for row, item in zip(rows, above, strict=True):
        condition = conditions[row]
        if numbers[row]:
            items[row] = None if condition is None and sizes[item] == 1 else item
        elif item and condition and condition in experimental and items[row - 1]:
            # Amid items that are numbered once, a repeat is a number left out, and is refused.
            continues = (item, condition) not in taken or (first_only and row < last)
            items[row] = item if continues else None
            taken.add((item, condition))
    return items


def _refuse_repeats(items: Cells, conditions: Cells) -> None:
    seen = set()
    for row, (item, condition) in enumerate(zip(items, conditions, strict=True)):
        if item and (item, condition) in seen:
            has = f"has the condition {condition!r}" if condition else "is there"
            raise RowError(
                row,
                f"item {item} {has} twice; remove one row or, if there are several factors, "
                f"name them all: {option('condition', 'plausibility,voice')}",
            )
        seen.add((item, condition))


def _with_fillers(items: Cells, numbers: Cells) -> list[str]:
    """Fillers keep their numbers, unless another row has the same."""
    uses = Counter(item or number for item, number in zip(items, numbers, strict=True))
    free = (name for n in range(1, 2 * len(items) + 1) if (name := f"{FILLER}_{n}") not in uses)
    return [
        item or (number if number and uses[number] == 1 else next(free))
        for item, number in zip(items, numbers, strict=True)
    ]
