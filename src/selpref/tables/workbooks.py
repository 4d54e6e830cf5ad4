"""Read and write spreadsheet workbooks."""

import datetime
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from selpref.errors import InputError
from selpref.tables.sheet import SAMPLE, Sheet, assemble, count_expected, find_header, unique_names

_MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's, under a header
_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def read_workbook(
    content: bytes,
    name: str,
    expect: Sequence[str],
    sheet: str | None,
    header: Sequence[str] | None,
    header_row: int | None,
) -> Sheet:
    """The table in a workbook. See `read_table`."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        title = _choose_sheet(workbook, name, expect, sheet)
        rows = _rows(workbook, title)
    except CalamineError as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}); save it again as xlsx or CSV, "
            "with no password"
        ) from error
    if len(workbook.sheet_names) > 1:
        name = f"{name}, sheet {title!r}"
    top = _top(rows)
    if not top:
        raise InputError(f"{name} has no table in it")
    skip = 0
    if header is None:
        skip = header_row or list(top)[find_header(list(top.values()), expect)] + 1
        header = top[skip - 1]
    if len(header) != len(rows[0]):
        raise InputError(f"{name} has {len(rows[0])} columns, but --header names {len(header)}")
    columns = [
        pl.Series([_text(row[i]) for row in rows[skip:]], dtype=pl.String)
        for i in range(len(header))
    ]
    read = assemble(name, header, columns, pl.int_range(skip + 1, len(rows) + 1, eager=True))
    kept = [rows[line - 1] for line in read.lines]
    cells: dict[str, list[object]] = {
        column: [row[i] for row in kept]
        for i, column in enumerate(unique_names(header))
        if column in read.headings
    }
    chose = len(workbook.sheet_names) > 1 or skip > 1
    choices = f"read the sheet {title!r}, with the headings in row {skip}" if chose else None
    return replace(read, cells=cells, choices=choices)


def _choose_sheet(workbook: Any, name: str, expect: Sequence[str], wanted: str | None) -> str:
    """The sheet that was asked for, or the only filled one with most of the expected columns."""
    titles: list[str] = workbook.sheet_names
    if wanted is not None:
        found = [title for title in titles if title.strip().casefold() == wanted.strip().casefold()]
        if not found and wanted.isdecimal() and 1 <= int(wanted) <= len(titles):
            return titles[int(wanted) - 1]
        if not found:
            raise InputError(f"{name} has no sheet {wanted!r}; its sheets are {_list(titles)}")
        return found[0]
    if len(titles) == 1:
        return titles[0]
    merit = {}
    for title in titles:
        rows = _top(_rows(workbook, title, SAMPLE)).values()
        merit[title] = max((count_expected(row, expect) for row in rows), default=-1)
    best = [title for title in titles if merit[title] == max(merit.values())]
    if len(best) > 1 and merit[best[0]] >= 0:
        raise InputError(f"{name} has the sheets {_list(best)}; choose one with --sheet")
    return best[0]


def _rows(workbook: Any, title: str, count: int | None = None) -> list[list[object]]:
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
    rows: list[list[object]] = sheet.to_python(skip_empty_area=False, nrows=count)
    return rows


def _list(titles: Sequence[str]) -> str:
    return ", ".join(map(repr, titles))


def _top(rows: Sequence[Sequence[object]]) -> dict[int, list[str]]:
    """The first rows that are not empty, as text, by their place."""
    top = {}
    for place, row in enumerate(rows):
        if "".join(cells := [_text(cell) for cell in row]).strip():
            top[place] = cells
        if len(top) == SAMPLE:
            break
    return top


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet shows
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def workbook_bytes(table: pl.DataFrame, headings: Sequence[str], like: Sheet | None) -> bytes:
    """A table as an xlsx file. Text is never taken for a formula, a link or a number."""
    import xlsxwriter

    if table.height > _MAX_ROWS or table.width > _MAX_COLUMNS:
        raise InputError(
            f"a workbook holds {_MAX_ROWS:,} rows and {_MAX_COLUMNS:,} columns, and this table "
            f"has {table.height:,} and {table.width:,}; write it as CSV"
        )
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "remove_timezone": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = workbook.add_format({"bold": True})
        dates = {
            kind: workbook.add_format({"num_format": form}) for kind, form in _DATE_FORMATS.items()
        }
        for place, (heading, column) in enumerate(zip(headings, table, strict=True)):
            cells = _typed_cells(column, like)
            sheet.write_string(0, place, heading, bold)
            widest = max(len(_text(cell)) for cell in [heading, *cells[:SAMPLE]])
            sheet.set_column(place, place, min(max(widest + 2, 9), 60))
            for row, cell in enumerate(cells, 1):
                if isinstance(cell, str):
                    if len(cell) > _MAX_CHARACTERS:
                        raise InputError(
                            f"a workbook's cell holds {_MAX_CHARACTERS:,} characters, and one in "
                            f"the column {heading!r} has {len(cell):,}; write the table as CSV"
                        )
                    if cell:
                        sheet.write_string(row, place, cell)
                elif cell is not None:
                    sheet.write(row, place, cell, dates.get(type(cell)))
    return buffer.getvalue()


def _typed_cells(column: pl.Series, like: Sheet | None) -> list[object]:
    """A column's cells, with the types that they had if they came from a workbook."""
    if column.dtype.is_float():
        return [str(v) if v in (float("inf"), float("-inf")) else v for v in column.to_list()]
    if like is None or column.name not in like.cells or column.dtype != pl.String:
        return column.to_list()
    text, cells = like.table[column.name], like.cells[column.name]
    if column.equals(text):
        return cells
    typed = dict(zip(text, cells, strict=True))
    return [typed.get(cell, cell) for cell in column.to_list()]
