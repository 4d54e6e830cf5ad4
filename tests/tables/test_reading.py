import datetime
import io
import zipfile

import polars as pl
import pytest
import xlsxwriter
from xlsxwriter.utility import xl_cell_to_rowcol

from selpref.errors import InputError, RowError
from selpref.tables import find_column, read_table

EXPECT = ("verb", "noun", "sentence")
ROWS = [("007", "eat", "null"), ("NA", " peel ", "nan"), ("3", None, "café")]
CLEAN = "id,verb,noun\n007,eat,null\nNA, peel ,nan\n3,,café\n"


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_table(io.BytesIO(content), name="items.csv", **({"expect": EXPECT} | options))


def workbook(merged=(), hidden=(), **sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "yyyy-mm-dd"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
            for cells in merged:
                sheet.merge.append([*xl_cell_to_rowcol(cells[:2]), *xl_cell_to_rowcol(cells[3:])])
            if title in hidden:
                sheet.hide()
    return buffer.getvalue()


@pytest.mark.parametrize("expect", [EXPECT, ()])
@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (CLEAN, [2, 3, 4]),
        (CLEAN.rstrip(), [2, 3, 4]),
        (CLEAN.replace(",", ";"), [2, 3, 4]),
        (CLEAN.replace(",", "\t"), [2, 3, 4]),
        (CLEAN.replace(",", "|"), [2, 3, 4]),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), [2, 3, 4]),
        (CLEAN.replace("\n", "\r"), [2, 3, 4]),
        (CLEAN.replace("\n", ",,\n"), [2, 3, 4]),
        (CLEAN.replace("\n", "\n\n"), [3, 5, 7]),
        (CLEAN.replace("\n", "\n,,\n"), [3, 5, 7]),
        ("Pilot study\n\n" + CLEAN, [4, 5, 6]),
        ("Pilot, second run;;\n;;\n" + CLEAN.replace(",", ";"), [4, 5, 6]),
        ("sep=;\n" + CLEAN.replace(",", ";"), [3, 4, 5]),
        ('"id","verb","noun"\n"007","eat","null"\n"NA"," peel ","nan"\n"3","","café"\n', [2, 3, 4]),
    ],
)
def test_every_way_of_saving_gives_the_same_cells(text, lines, expect):
    sheet = read(text, expect=expect)
    assert sheet.table.columns == ["id", "verb", "noun"]
    assert sheet.table.rows() == ROWS
    assert sheet.lines.to_list() == lines


def test_a_title_as_wide_as_the_table():
    assert read("Pilot, list 2, May\n" + CLEAN).table.rows() == ROWS


def test_a_noun_that_is_an_expected_name_is_no_header():
    assert read("v,n\npass,sentence\neat,pear\n").table.columns == ["v", "n"]


def test_a_header_above_mostly_empty_columns():
    assert read("a,b,c,d\n1,,,\n2,,,\n", expect=()).table.shape == (2, 4)


@pytest.mark.parametrize("title", ["", "List 1\n", "List 1\n\n"])
def test_one_column_of_sentences_keeps_its_commas(title):
    sheet = read(title + "Sentence\nWell, it ran.\nSo, it fell; it broke.\n")
    assert sheet.table["Sentence"].to_list() == ["Well, it ran.", "So, it fell; it broke."]


def test_line_breaks_and_bare_quotes_in_cells():
    sheet = read('verb,noun\neat,"two\nlines"\nhit,5" nail\nsee\n')
    assert sheet.table.rows() == [("eat", "two\nlines"), ("hit", '5" nail'), ("see", None)]
    assert sheet.lines.to_list() == [2, 4, 5]


def test_lines_are_counted_past_a_cell_with_line_breaks():
    sheet = read('verb,noun\r\neat,"a\r\n\r\n""b"""\r\n\r\nsee,it\r\n')
    assert sheet.table.rows() == [("eat", 'a\r\n\r\n"b"'), ("see", "it")]
    assert sheet.lines.to_list() == [2, 6]


def test_tsv_with_quoted_speech():
    sheet = read('id\tsentence\n1\t"Go," she said.\n2\t"Stop\n3\tIt ran.\n')
    assert sheet.table["sentence"].to_list() == ['"Go," she said.', '"Stop', "It ran."]


def test_no_header():
    sheet = read("eat;pear;6,5\ncut;rope;5,5\n", header=["verb", "noun", "rating"])
    assert sheet.table.rows() == [("eat", "pear", "6,5"), ("cut", "rope", "5,5")]
    assert sheet.lines.to_list() == [1, 2]
    assert sheet.dialect.decimal_comma


def test_a_header_alone():
    assert read("verb,noun\n").table.schema == pl.Schema({"verb": pl.String, "noun": pl.String})


def test_a_named_encoding():
    assert read(CLEAN.encode("utf-16"), encoding="utf-16").table.rows() == ROWS


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN.encode("cp1252"), {}, "line 4: .*`encoding`"),
        (CLEAN[:20].encode("utf-16-le"), {}, "`encoding`"),
        (CLEAN, {"encoding": "klingon"}, "unknown encoding"),
        (CLEAN, {"delimiter": "ab"}, "cannot be a delimiter"),
        ("\n \n", {}, "no table"),
        (CLEAN, {"header_row": 0}, "counted from 1"),
        (CLEAN, {"header_row": 9}, "line 9 is empty"),
        ("item,rating\n1,6,5\n2,5,5\n", {"expect": ["item"]}, "line 2: the row has 3 cells"),
        ('{"verb": "eat"}\n\n["cut"]\n', {}, "line 3: this is no JSON object"),
        ('{"verb": "eat",\n"noun": "pear"}', {}, "line 1: this is no JSON object"),
        ("verb,noun\neat,pear\neat,6,5\n", {}, "line 3: the row has 3 cells"),
        ('verb,noun\neat,"pear\ncut,rope\n', {}, "line 2: a cell opens with a quote"),
        (b"PK\x03\x04 cut short", {}, "cannot be read as a workbook"),
    ],
)
def test_errors_name_the_cause(content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*gone\.csv"):
        read_table(tmp_path / "gone.csv")


def test_errors_are_located():
    sheet = read("Title\n\n" + CLEAN)
    with pytest.raises(InputError, match=r"^items\.csv, line 5: odd$"), sheet.located():
        raise RowError(1, "odd")
    with pytest.raises(InputError, match=r"^items\.csv: there is no column"), sheet.located():
        find_column(sheet.table, "role")


def test_a_workbook_under_a_title_beside_notes():
    rows = [["Pilot"], [], [None, "verb", "n"], [None, "007", 7], [], [None, True, 0.1 + 0.2]]
    rows.append([None, "eat", datetime.date(2024, 2, 1)])
    sheet = read(workbook(Notes=[["About this file"]], Items=rows))
    assert sheet.table.rows() == [("007", "7"), ("TRUE", "0.3"), ("eat", "2024-02-01")]
    assert sheet.lines.to_list() == [4, 6, 7]


def test_two_likely_sheets_need_a_choice():
    content = workbook(A=[["verb"], ["eat"]], B=[["verb"], ["cut"]])
    with pytest.raises(InputError, match="'A', 'B'; choose one with `sheet`"):
        read(content)
    assert read(content, sheet="b").table.item() == read(content, sheet="2").table.item() == "cut"
    with pytest.raises(InputError, match="no sheet 'C'"):
        read(content, sheet="C")


def test_a_very_long_cell():
    assert read("verb,noun\neat," + "x" * 200_000).table.row(0) == ("eat", "x" * 200_000)


@pytest.mark.parametrize(
    "text",
    [
        '"verb"\t"noun"\n"1"\t"eat"\t"pear"\n',
        '"verb" "noun"\n"1" "eat" "pear"\n',
        "verb\tnoun\n1\teat\tpear\n",
    ],
)
def test_row_names_from_r(text):
    assert read(text).table.to_dicts() == [{"": "1", "verb": "eat", "noun": "pear"}]


def test_json_lines():
    sheet = read('{"verb": "eat", "n": 6}\r\n\r\n{"noun": "café", "n": 6.50, "verb": NaN}\r\n')
    assert sheet.table.to_dict(as_series=False) == {
        "verb": ["eat", None],
        "n": ["6", "6.5"],
        "noun": [None, "café"],
    }
    assert sheet.lines.to_list() == [1, 3]


def test_a_hidden_sheet_is_read_only_by_name():
    sheets = {"Final": [["v"], ["eat"]], "Pilot": [["verb"], ["cut"]], "More": []}
    content = workbook(hidden=["Pilot"], **sheets)
    assert read(content).table.item() == "eat"
    assert read(content).choices == "read the sheet 'Final', with the headings in row 1"
    assert read(content, sheet="pilot").table.item() == "cut"
    assert read(content, sheet="pilot").choices is None
    with pytest.raises(InputError, match="sheet 'More' has no table"):
        read(content, sheet="2")


def test_hidden_rows_and_columns_are_read():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["verb", "eat", "cut"])
        sheet.write_column(0, 1, ["noun", "pear", "rope"])
        sheet.set_row(1, options={"hidden": True})
        sheet.set_column(1, 1, options={"hidden": True})
    assert read(buffer.getvalue()).table.rows() == [("eat", "pear"), ("cut", "rope")]


def test_merged_cells_fill_what_they_cover():
    rows = [["Pilot"], ["agent", "verb", "a", "b"], ["cow", "ate", "grass", "steak"]]
    rows += [[None, "saw", "hay"], ["Block 2"]]
    sheet = read(workbook(["A1:F1", "A3:A4", "C4:D4", "A5:D5"], Items=rows))
    assert sheet.table.columns == ["agent", "verb", "a", "b"]
    assert sheet.table.rows() == [
        ("cow", "ate", "grass", "steak"),
        ("cow", "saw", "hay", "hay"),
        ("Block 2", None, None, None),
    ]


@pytest.mark.parametrize("expect", [EXPECT, ["good", "bad"], ()])
def test_a_header_of_two_rows(expect):
    rows = [["item", "verb", "noun"], [None, None, "good", "bad"], [1, "eat", "pear", "rope"]]
    sheet = read(workbook(["A1:A2", "B1:B2", "C1:D1"], Items=rows), expect=expect)
    assert sheet.table.to_dicts() == [{"item": "1", "verb": "eat", "good": "pear", "bad": "rope"}]


def test_a_label_merged_down_from_the_header_takes_no_row():
    rows = [["List 1", "verb", "noun"], [None, "eat", "pear"], [None, "cut", "rope"]]
    assert read(workbook(["A1:A3"], Items=rows)).table["verb"].to_list() == ["eat", "cut"]


def test_merged_rows_in_ods_are_refused():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", '<table:table-cell table:number-rows-spanned="2"/>')
    with pytest.raises(InputError, match=r"merged rows.*save it as xlsx"):
        read(buffer.getvalue())


def test_a_cell_in_the_last_column():
    rows = [["verb", "noun"], ["eat", "pear"], ["cut", "rope", *[None] * 16_381, "x"]]
    assert read(workbook(Items=rows)).table.rows() == [("eat", "pear", None), ("cut", "rope", "x")]


def test_a_stray_cell_is_refused_but_a_far_format_is_not():
    def far(cell):
        with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["verb", "eat"])
            sheet.write("D1048576", cell, book.add_format({"bold": True}))
        return read(buffer.getvalue())

    assert far(None).table.item() == "eat"
    with pytest.raises(InputError, match=r"stray cell .* at D1048576"):
        far("x")
