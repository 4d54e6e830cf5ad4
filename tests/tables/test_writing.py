import io
import json
import random
from pathlib import Path

import polars as pl
import pytest

from selpref.cli.output import show
from selpref.errors import InputError
from selpref.tables import add_columns, read_table, write_table


def written(table, **options):
    write_table(table, buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def reread(content):
    return read_table(io.BytesIO(content), expect=["verb", "noun"])


def test_a_table_returns_in_its_dialect():
    sheet = reread("\ufeff;verb;x;x;*\r\n007;=1+1;6,5;NA;a\r\n".encode())
    result = add_columns(sheet.table, pl.DataFrame({"fit": [0.25]}))
    expected = "\ufeff;verb;x;x;*;fit\r\n007;=1+1;6,5;NA;a;0,25\r\n"
    assert written(result, like=sheet).decode() == expected


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "jsonl"])
@pytest.mark.parametrize("seed", range(8))
def test_any_cells_survive_a_round_trip(format, seed):
    rng = random.Random(seed)
    parts = ["a", "007", "NA", " ", ",", ";", "\t", '"', "é", "#", "'"] + ["\n"] * (seed % 2)
    cells = [["".join(rng.choices(parts, k=rng.randrange(4))) or None] * 2 for _ in range(30)]
    rows = [("eat", *pair) for pair in cells]
    table = pl.DataFrame(rows, schema=["verb", "noun", "^v.*$"], orient="row")
    assert reread(written(table, format=format)).table.rows() == rows


def test_a_workbook_keeps_numbers_and_text_apart():
    table = pl.DataFrame({"verb": ["=1+1", "007", "{=A1}"], "n": [1.5, 7.0, None]})
    sheet = reread(written(table, format="xlsx"))
    assert sheet.cells == {"verb": ["=1+1", "007", "{=A1}"], "n": [1.5, 7, None]}
    assert reread(written(sheet.table, format="xlsx", like=sheet)).cells == sheet.cells
    assert reread(written(sheet.table[1], format="xlsx", like=sheet)).cells["n"] == [7]


def test_our_own_text_is_no_formula_in_csv():
    table = pl.DataFrame({"=h": ["=1+1", "@SUM(A1)", "+animate", "-3"]})
    assert written(table).decode().split() == ["'=h", "'=1+1", "'@SUM(A1)", "+animate", "-3"]


def test_json_and_latex():
    table = pl.DataFrame({"a_b": ["50% \\x"], "rho": [-0.12345], "p": [1e-9], "l": [["x", "y"]]})
    assert json.loads(written(table, format="json")) == table.to_dicts()
    lines = written(table, format="latex").decode().splitlines()
    assert lines[2] == r"a\_b & rho & p & l \\"
    assert lines[4] == r"50\% \textbackslash{}x & $-0.123$ & $<0.001$ & x, y \\"


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_disk(path, content):
        path.write_text("half", "utf-8")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "out.csv").write_text("old", "utf-8")
    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(InputError, match="No space left"):
        write_table(pl.DataFrame({"a": [1]}), path)
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == ["old"]


def test_json_lines_return_with_their_types(tmp_path):
    sheet = reread(b'{"id": 7, "verb": "eat", "tags": ["a"]}\n{"id": "7b", "ok": true}\n')
    result = sheet.table.with_columns(fit=pl.Series([0.5, float("nan")]))
    write_table(result, path := tmp_path / "out.jsonl", like=sheet)
    assert [json.loads(line) for line in path.read_text("utf-8").splitlines()] == [
        {"id": 7, "verb": "eat", "tags": ["a"], "ok": None, "fit": 0.5},
        {"id": "7b", "verb": None, "tags": None, "ok": True, "fit": None},
    ]
    book = reread(written(sheet.table.with_columns(x=float("inf")), format="xlsx", like=sheet))
    assert book.table.rows() == [
        ("7", "eat", '["a"]', None, "inf"),
        ("7b", None, None, "TRUE", "inf"),
    ]


def test_a_pipe_gets_plain_csv(capsys):
    sheet = reread(b"verb;n\r\neat;6,5\r\n")
    show(sheet.table.with_columns(fit=0.5), like=sheet)
    assert capsys.readouterr().out == 'verb,n,fit\neat,"6,5",0.5\n'


def test_a_drawn_table_has_no_markup(capsys):
    show(pl.DataFrame({"[b]": ["[/red] :smile: \x1b[2J"], "fit": [0.12345]}), "table")
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split() == ["[b]", "fit"]
    assert lines[2].split() == ["[/red]", ":smile:", "[2J", "0.123"]


def test_a_narrow_terminal_breaks_no_word_or_number(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "24")
    monkeypatch.setenv("TERM", "dumb")
    show(
        pl.DataFrame(
            {"data": "ratings.csv", "fit": [-0.5, 1], "note": ["read as another word", ""]}
        )
    )
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert lines[:2] == [["data:", "ratings.csv"], ["fit", "note"]]
    assert lines[3:] == [["-0.500", "read", "as", "another"], ["word"], ["1.000"]]
