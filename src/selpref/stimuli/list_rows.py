"""Read any item file, and any fillers, as a row for each thing that a list can show."""

from collections.abc import Container, Sequence
from itertools import count, islice, product, repeat
from typing import IO, Any

import polars as pl

from selpref.errors import InputError, option
from selpref.items.columns import Columns, Regions, cells, headings, listed, region_headings
from selpref.items.conditions import MOST_CONDITIONS, are_versions
from selpref.items.labels import FILLER, PRACTICE, Labels, read_labels, saying
from selpref.items.shape import Shape
from selpref.items.uses import LABELS, SENTENCE
from selpref.stimuli.lists import MOST_ROWS, Trials
from selpref.tables import Sheet, find_column, read_table, to_polars
from selpref.tables.columns import MissingColumnError, column_list, fold
from selpref.tables.header import bare_list

Versions = dict[str, list[str]]  # a column of the result: the columns that it is taken from
_TEXT = (*SENTENCE, "text")


def read_trials(
    table: pl.DataFrame,
    *,
    item: Columns | None = None,
    condition: Columns | None = None,
    sentence: Regions | None = None,
    versions: Columns | None = None,
) -> Trials:
    """`sentence` or `versions` names the columns that are conditions, if their cells do not tell.

    The user's cells stay as they are, but an empty item or condition is filled in.
    """
    if not 0 < table.height <= MOST_ROWS:
        raise InputError(f"there are {table.height:,} rows; give from 1 to {MOST_ROWS:,}")
    table = _undealt(table)
    regions = region_headings(table, sentence) if sentence else []
    varied = {"word": headings(table, versions, "versions")} if versions else {}
    if not regions and not varied:
        regions, varied = _guessed(table, item, condition)
    sets = [found for found in (*regions, *varied.values()) if found[1:]]
    chosen = list(islice(product(*sets), MOST_CONDITIONS + 1))
    if len(chosen) > MOST_CONDITIONS:
        raise InputError(f"the columns combine into over {MOST_CONDITIONS} conditions; name fewer")
    names = [[heading.strip() for heading in each] for each in chosen]
    try:
        labels = read_labels(table, item, condition, names)
    except MissingColumnError as error:
        raise InputError(
            f"{error}. If each condition has a column, name those with {option('versions', 'a,b')}"
        ) from None
    rows = labels.rows.with_columns(
        practice=saying(table, labels.item_columns + labels.factor_columns, PRACTICE).gather(
            labels.rows["row"]
        )
    )
    own = table[rows["row"]].to_dict()
    if sets:
        own, shown = _one_version_each(own, sets, chosen, regions, varied)
        shown_first = rows.select(pl.when(shown).then("row").is_first_distinct()).to_series()
        kept = shown & (shown_first | ~rows["filler"])  # a filler has just one version
    else:
        kept = pl.repeat(True, table.height, eager=True)
    own, *named = _labelled(own, labels, wide=bool(sets))
    return Trials(pl.DataFrame(own).filter(kept), rows.drop("row").filter(kept), *named)


def _undealt(table: pl.DataFrame) -> pl.DataFrame:
    """Earlier lists as their items. Any other `list` of the user's becomes `own_list`."""
    if table.columns[:2] in (["list", "position"], ["list", "trial"]):
        rest = table.get_columns()[2:]
        plain = pl.DataFrame({str(at): column for at, column in enumerate(rest)})
        return pl.DataFrame(rest).filter(
            plain.select(pl.struct(pl.all()).is_first_distinct())[:, 0]
        )
    return pl.DataFrame({f"own_{c.name}" if c.name == "list" else c.name: c for c in table})


def _guessed(
    table: pl.DataFrame, item: Columns | None, condition: Columns | None
) -> tuple[list[list[str]], Versions]:
    """The regions of a sentence, or the roles, that have a column for each condition."""
    usual = find_column(table, "condition", aliases=LABELS["condition"], required=False)
    if condition or (usual and cells(table, usual).n_unique() > 1):
        return [], {}
    shape = Shape().or_guessed(table)
    regions = region_headings(table, shape.sentence) if shape.sentence else []
    varied = {role: listed(columns) for role, columns in (shape.roles or {}).items()}
    if any(found[1:] for found in (*regions, *varied.values())):
        return regions, varied
    texts = {name: cells(table, name) for name in table.columns if table[name].dtype == pl.String}
    texts = dict(list(texts.items())[:MOST_CONDITIONS])
    for text in texts.values():
        if len(alike := [name for name in texts if are_versions(text, texts[name])]) > 1:
            return [alike], {}
    return [], {}


def _one_version_each(
    own: dict[str, pl.Series],
    sets: list[list[str]],
    chosen: list[tuple[str, ...]],
    regions: list[list[str]],
    varied: Versions,
) -> tuple[dict[str, pl.Series], pl.Series]:
    """Rows that come once for each choice of columns, with just the chosen cells; and which rows
    have those cells."""
    size = len(next(iter(own.values())))
    place = pl.int_range(size, eager=True)

    def taken(columns: list[str], like: int) -> pl.Series:
        which = pl.Series([sets[like].index(each[like]) for each in chosen])
        stacked = pl.concat([own[name].alias("").cast(pl.String) for name in columns])
        return stacked.gather(which.gather(place % len(chosen)) * size + place)

    picked = [taken(columns, like) for like, columns in enumerate(sets)]
    result = dict(own)
    named = {columns[0]: name for name, columns in varied.items()}
    for like, columns in enumerate(sets):
        name = named.get(columns[0], "word" if regions[1:] else "sentence")
        if name == "word" and not regions and picked[like].str.contains(r"\S \S+ \S").all():
            name = "sentence"
        result = _in_place_of(result, columns, name, picked[like])
        for stem, family in _families(list(result), columns).items():
            result = _in_place_of(result, family, stem, taken(family, like))
    if regions[1:]:
        parts = (picked[sets.index(r)] if r[1:] else own[r[0]].alias("") for r in regions)
        text = pl.concat_str(
            (pl.lit(part).cast(pl.String).str.strip_chars() for part in parts),
            separator=" ",
            ignore_nulls=True,
        )
        text = text.str.replace_all(r" ([,.;:!?])", "$1")
        result[_free("sentence", result)] = pl.select(text).to_series()
    filled = pl.all_horizontal(pl.lit(column).str.contains(r"\S") for column in picked)
    return result, pl.select(filled.fill_null(False)).to_series()


def _families(names: list[str], versions: list[str]) -> Versions:
    """Other columns that go with the versions, as `question_a` goes with `sentence_a`."""
    folded = {fold(name): name for name in names}
    firsts = {fold(name).partition("_")[0] for name in versions}
    shared = "" if len(firsts) > 1 else firsts.pop()
    ends = ["_" + fold(name).removeprefix(shared).lstrip("_") for name in versions]
    stems = [name.removesuffix(ends[0]) for name in folded if name.endswith(ends[0])]
    return {
        stem: [folded[stem + end] for end in ends]
        for stem in stems
        if all(stem + end in folded for end in ends)
    }


def _in_place_of(
    own: dict[str, pl.Series], old: list[str], name: str, column: pl.Series
) -> dict[str, pl.Series]:
    name = _free(name, own.keys() - set(old))
    return {(name if n in old else n): (column if n in old else c) for n, c in own.items()}


def _free(name: str, taken: Container[str]) -> str:
    return next(n for at in count(1) if (n := name if at == 1 else f"{name}_{at}") not in taken)


def _labelled(
    own: dict[str, pl.Series], labels: Labels, *, wide: bool
) -> tuple[dict[str, pl.Series], str, str]:
    """Columns that give every row's item and condition, and the headings of those two."""
    ours, found = {}, []
    for name, read in (("item", labels.item_columns), ("condition", labels.factor_columns)):
        if len(read) == 1 and not (wide and name == "condition"):
            column = own[read[0]].alias("cell")
            empty = cells(column.to_frame(), "cell").is_null()
            if empty.any():
                own[read[0]] = labels.rows[name].zip_with(empty, column.cast(pl.String))
            found.append(read[0])
        else:
            found.append(f"selpref_{name}" if name in map(fold, own) else name)
            ours[found[-1]] = labels.rows[name]
    before = {name: own[name] for name in labels.item_columns if "item" not in ours}
    return (before if ours else {}) | ours | own, found[0], found[1]


def read_fillers(
    source: str | IO[bytes], headings: Sequence[str], encoding: str, name: str | None = None
) -> tuple[pl.DataFrame | list[str], Sheet]:
    """A table with some of the items' `headings`, or else a sentence a line; and how it was read.

    Commas do not part the lines of a .txt file.
    """
    expect = [*headings, FILLER, "fillers", "text"]
    delimiter = "\t" if (name or str(source)).lower().endswith(".txt") else None
    sheet = read_table(source, name=name, expect=expect, encoding=encoding, delimiter=delimiter)
    return bare_list(sheet.table, expect) or sheet.table, sheet


def with_fillers(trials: Trials, fillers: Any) -> Trials:
    """Add a list of sentences, or a table whose columns go under the items' like headings."""
    if isinstance(fillers, list | tuple) and all(isinstance(each, str) for each in fillers):
        fillers = {"sentence": list(fillers)}
    item, condition = trials.item, trials.condition
    theirs = {fold(name): name for name in trials.table.columns}
    texts = next((theirs[name] for name in _TEXT if name in theirs), None)
    same = {
        **dict.fromkeys((*_TEXT, FILLER, "fillers") if texts else (), texts or ""),
        **dict.fromkeys(LABELS["item"], item),
        **dict.fromkeys(("condition", "cond"), condition),
        **theirs,
    }
    added: dict[str, pl.Series] = {}
    for column in _undealt(to_polars(fillers)):
        name = same.get(fold(column.name), column.name)
        added[_free(name, added)] = column.alias("cell")
    if not added.keys() & set(trials.table.columns) - {item, condition}:
        raise InputError(
            "the fillers have no column of text that the items have; head theirs with one of "
            + column_list(trials.table)
        )
    size, used = len(next(iter(added.values()))), set(trials.labels["item"])
    free = (f"{FILLER}_{n}" for n in count(1) if f"{FILLER}_{n}" not in used)
    for name, fill in ((item, free), (condition, repeat(FILLER))):
        typed = added[name].cast(pl.String) if name in added else [None] * size
        added[name] = pl.Series([cell or next(fill) for cell in typed], dtype=pl.String)
    table = pl.DataFrame(added)
    labels = pl.DataFrame({"item": added[item], "condition": added[condition]}).with_columns(
        filler=True, practice=saying(table, [item, condition], PRACTICE)
    )
    both = pl.concat([trials.table, table], how="diagonal_relaxed")
    return Trials(both, pl.concat([trials.labels, labels]), item, condition)
