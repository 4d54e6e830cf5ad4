"""Read and write spreadsheet workbooks."""

import datetime
import io
import math
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

import polars as pl

from selpref.errors import InputError, option
from selpref.tables.display import flatten
from selpref.tables.header import SAMPLE, Top, count_expected, find_header, top_rows
from selpref.tables.sheet import Sheet, assemble_cells, typed_cells

Rows = list[list[object]]
Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of two corners, from 0

_MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS = 1_048_575, 16_384, 32_767  # Excel's, under a header
_SPARSE_CELLS = 2_000_000  # a sheet that is nearly all empty may span this many
_DECLARED = re.compile(rb'dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*><[^/]')  # in xlsx, a cell that holds something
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
        _refuse_unreadable(content, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        title = _choose_sheet(workbook, name, expect, sheet)
        rows, merges = _cells(workbook, title)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{name} cannot be read as a workbook ({error}); save it again as xlsx or CSV, "
            "with no password"
        ) from error
    if several := len(workbook.sheet_names) > 1:
        name = f"{name}, sheet {title!r}"
    top, skip = _top(rows, header_row or 1), 0
    if not top and header_row is None:
        raise InputError(f"{name} has no table in it")
    if header is None or header_row:
        skip = find_header(top, expect, header_row, f"{name}, row")
        while _goes_on(rows, merges, skip - 1):
            skip += 1
    _fill_merged(rows, merges)
    header = header or [_text(cell) for cell in rows[skip - 1]]
    if len(header) != len(rows[0]):
        raise InputError(
            f"{name} has {len(rows[0])} columns, but {option('header')} names {len(header)}"
        )
    columns = list(zip(*rows[skip:], strict=True)) or [()] * len(header)
    read = assemble_cells(name, header, columns, range(skip + 1, len(rows) + 1), _text)
    chosen = (several and sheet is None) or skip > min(top)
    choices = f"read the sheet {title!r}" + f", with the headings in row {skip}" * bool(skip)
    return replace(read, unit="row", choices=choices if chosen else None)


def _refuse_unreadable(content: bytes, name: str) -> None:
    """Calamine takes memory for every cell up to the farthest, and sees no merged cells in ods."""
    if not content.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(content))
    for part in archive.namelist():
        if part == "content.xml" and re.search(rb'rows-spanned="(?!1")', archive.read(part)):
            raise InputError(f"{name} has merged rows, which only xlsx can give; save it as xlsx")
        if not part.startswith("xl/worksheets/"):
            continue
        # What a sheet declares is quick to read, but takes in cells that have only a format.
        declared = _DECLARED.findall(archive.open(part).read(4096))
        if declared and _area(declared) <= _SPARSE_CELLS:
            continue
        filled = _FILLED.findall(archive.read(part))
        if filled and _area(filled) > max(_SPARSE_CELLS, 100 * len(filled)):
            stray = b"".join(max(filled, key=lambda cell: _area([cell]))).decode()
            raise InputError(f"{name} has a stray cell far from its table, at {stray}; delete it")


def _area(cells: Sequence[tuple[bytes, bytes]]) -> int:
    """How many cells the range from A1 takes to hold these, which come row by row."""
    widest = max({column for column, _ in cells}, key=lambda column: (len(column), column))
    return int(cells[-1][1]) * reduce(lambda n, letter: n * 26 + letter - ord("@"), widest, 0)


def _choose_sheet(workbook: Any, name: str, expect: Sequence[str], wanted: str | None) -> str:
    """The sheet that was asked for, or the only visible one with most of the expected columns."""
    from python_calamine import SheetVisibleEnum

    titles: list[str] = workbook.sheet_names
    shown = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    shown = shown or titles
    if wanted is not None:
        found = [title for title in titles if title.strip().casefold() == wanted.strip().casefold()]
        if not found and wanted.isdecimal() and 1 <= int(wanted) <= len(shown):
            return str(shown[int(wanted) - 1])
        if not found:
            raise InputError(f"{name} has no sheet {wanted!r}; its sheets are {_list(shown)}")
        return found[0]
    if len(shown) > 1:
        tops = {title: _top(_cells(workbook, title, SAMPLE)[0]) for title in shown}
        merit = {title: count_expected(top.values(), expect) for title, top in tops.items()}
        shown = [title for title in shown if merit[title] == max(merit.values())]
        if len(shown) > 1 and tops[shown[0]]:
            raise InputError(
                f"{name} has the sheets {_list(shown)}; choose one with {option('sheet')}"
            )
    return str(shown[0])


def _cells(workbook: Any, title: str, count: int | None = None) -> tuple[Rows, list[Merge]]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
        merges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merges = workbook.get_sheet_by_name(title, load_merged_cells=False), []
    rows = sheet.to_python(skip_empty_area=False, nrows=count, empty_as_none=True)
    return rows, [(start, (min(last, len(rows) - 1), right)) for start, (last, right) in merges]


def _goes_on(rows: Rows, merges: Sequence[Merge], row: int) -> bool:
    """Whether a header takes in the next row: headings merged down, beside subheadings."""
    here = [(last, left, right) for (first, left), (last, right) in merges if first <= row <= last]
    merged = {place for _, left, right in here for place in range(left, right + 1)}
    return any(last > row for last, _, _ in here) and all(
        place in merged or None in pair
        for place, pair in enumerate(zip(rows[row], rows[row + 1], strict=True))
    )


def _fill_merged(rows: Rows, merges: Sequence[Merge]) -> None:
    """Give a merged cell's value to each row and each used column that it covers.

    A banner across the whole table, such as "Block 2", stays in its first cell.
    """
    if not merges:
        return
    columns = enumerate(zip(*rows, strict=True))
    used = [place for place, cells in columns if cells.count(None) < len(cells)]
    for (first, left), (last, right) in merges:
        covered = [place for place in used if left <= place <= right]
        if left in covered and (len(covered) == 1 or covered != used):
            for row, place in product(rows[first : last + 1], covered):
                row[place] = rows[first][left]


def _list(titles: Sequence[str]) -> str:
    return ", ".join(map(repr, titles))


def _top(rows: Rows, start: int = 1) -> Top:
    return top_rows(enumerate(([_text(c) for c in row] for row in rows[start - 1 :]), start))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet shows
    if cell is None or isinstance(cell, str):
        return cell or ""
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def workbook_bytes(sheets: Mapping[str, pl.DataFrame], like: Sheet | None) -> bytes:
    """Tables as an xlsx file, by sheet. Text is never taken for a formula, a link or a number."""
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "remove_timezone": True}) as workbook:
        for name, table in sheets.items():
            _write_sheet(workbook, name, flatten(table), like)
    return buffer.getvalue()


def _write_sheet(workbook: Any, name: str, table: pl.DataFrame, like: Sheet | None) -> None:
    if table.height > _MAX_ROWS or table.width > _MAX_COLUMNS:
        raise InputError(
            f"a workbook holds {_MAX_ROWS:,} rows and {_MAX_COLUMNS:,} columns, and this table "
            f"has {table.height:,} and {table.width:,}; write it as CSV"
        )
    sheet = workbook.add_worksheet(name)
    headings = [like.headings.get(each, each) if like else each for each in table.columns]
    sheet.freeze_panes(1, 0)
    bold = workbook.add_format({"bold": True})
    dates = {
        kind: workbook.add_format({"num_format": form}) for kind, form in _DATE_FORMATS.items()
    }
    for place, (heading, column) in enumerate(zip(headings, table, strict=True)):
        cells = typed_cells(column, like)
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
            elif isinstance(cell, list | dict) or cell in (math.inf, -math.inf):
                sheet.write_string(row, place, str(column[row - 1]))
            elif cell is not None:
                sheet.write(row, place, cell, dates.get(type(cell)))
