"""The shell, Python and the page read a table alike, and read it right."""

import io

import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

from selpref.tables import write_table

LONG = pl.DataFrame(
    {
        "item": [1, 1, 2, 2],
        "condition": ["good", "bad"] * 2,
        "sentence": [
            *("The cook peeled the onion.", "The cook amused the onion."),
            *("The maid ironed the shirt.", "The maid angered the shirt."),
        ],
    }
)
WORDS = """item,prefix,good,bad,rest
1,The cook,peeled,amused,the onion.
2,The maid,ironed,angered,the shirt.
"""
VERSIONS = LONG.pivot("condition", index="item").write_csv()
WAITER, FENCE = "The waiter poured the wine.", "The fence poured the wine."
layouts = pytest.mark.parametrize(
    ("content", "option", "regions", "uses"),
    [
        (
            WORDS,
            "prefix,good/bad,rest",
            ["prefix", ["good", "bad"], "rest"],
            ["item", "sentence", "version", "version", "sentence"],
        ),
        (VERSIONS, "good/bad", [["good", "bad"]], ["item", "version", "version"]),
    ],
    ids=["words", "sentences"],
)


def table_of(output):
    return pl.read_csv(io.StringIO(output))


def workbook(table):
    write_table(table, book := io.BytesIO(), format="xlsx")
    return book.getvalue()


@pytest.fixture
def both(run, shipped_site, tmp_path):
    """Score a file in the shell and on the page. Gives the one result, and the page."""

    def both(content, name="items.csv", options=(), **marks):
        (file := tmp_path / name).write_bytes(content.encode() if name[-3:] == "csv" else content)
        result = run("score", "--file", file, *options)
        assert result.status == 0, result.err
        page = shipped_site.get(shipped_site.upload(content, name), **marks)
        shell = table_of(result.out)
        shown = table_of(shipped_site.download(page, "Download xlsx").write_csv())
        assert_frame_equal(shown, shell, check_dtypes=False)
        return shell, page

    return both


@pytest.fixture(scope="module")
def long(english):
    return english.score_sentences(LONG)


@layouts
def test_conditions_in_columns_have_the_fits_of_the_long_layout(
    both, english, long, content, option, regions, uses
):
    guessed, page = both(content)
    assert page.all("//select[@name='use']//option[@selected]/@value") == uses
    assert "2 of 2 clear" in page.text
    named, _ = both(content, options=["--sentence", option], use=uses)
    for wide in (guessed, named, english.score_sentences(table_of(content), regions)):
        for (name,), rows in long.group_by("condition"):
            for column in ("fit", "low", "high", "event_fit", "verb"):
                assert wide[f"{name}_{column}"].to_list() == rows[column].to_list()
        assert wide["condition_difference"].equals(wide["good_fit"] - wide["bad_fit"])


@layouts
def test_conditions_in_columns_are_checked_as_the_long_layout(
    run, english, tmp_path, content, option, regions, uses
):
    expected = english.check(LONG)
    assert expected.contrasts["verdict"].to_list() == ["ok", "ok"]
    for shape in ({}, {"sentence": regions}):
        found = english.check(table_of(content), **shape)
        assert_frame_equal(found.rows, expected.rows)
        assert_frame_equal(found.contrasts, expected.contrasts)
    (file := tmp_path / "draft.csv").write_text(content, "utf-8")
    for options in ([], ["--sentence", option]):
        result = run("check", file, "--format", "csv", *options)
        assert (f"read as with --sentence {option}" in result.err) == (not options)
        assert_frame_equal(table_of(result.out), table_of(expected.contrasts.write_csv()))


def test_a_workbook_with_a_sentence_for_each_condition(both, long):
    table = table_of(VERSIONS).rename({"item": "Item", "good": "Plausible", "bad": "Implausible"})
    scored, _ = both(workbook(table), "items.xlsx")
    assert sum(scored["Plausible_fit", "Implausible_fit"].rows(), ()) == tuple(long["fit"])


def test_ratings_are_no_conditions(both, run, tmp_path):
    table = pl.concat([LONG, LONG.with_columns(pl.col("item") + 2)])
    table = table.with_columns(Plausibility=pl.Series([6.1, 2.1, 6.2, 2.2, 6.3, 2.3, 6.4, 2.4]))
    _, page = both(workbook(table), "items.xlsx")
    assert page.section("Fit by condition", "//b") == ["good", "bad"]
    assert "4 of 4 items have a clear contrast" in run("check", tmp_path / "items.xlsx").out


def test_a_column_of_labels_marks_the_typical_rows(both, run, long, tmp_path):
    scored, _ = both(LONG.rename({"condition": "label"}).write_csv())
    assert scored["fit"].equals(long["fit"])
    results = table_of(run("evaluate", tmp_path / "items.csv", "--typical", "label=good").out)
    assert results["metric", "n", "value"].row(0) == ("accuracy", 2, 1)


def test_a_heading_with_rs_dot_gives_a_noun(both, english):
    scored, _ = both("given.agent,verb,role,noun\ncow,eat,patient,steak\n")
    assert scored["fit"].item() == english.score("eat", "patient", "steak", given={"agent": "cow"})


def test_a_merged_cell_is_in_each_of_its_rows(both, english):
    with xlsxwriter.Workbook(book := io.BytesIO()) as writer:
        sheet = writer.add_worksheet()
        sheet.write_row(0, 0, ["item", "condition", "subject", "verb", "object"])
        for column, cell in {0: 1, 2: "cow", 3: "ate"}.items():
            sheet.merge_range(1, column, 2, column, cell)
        sheet.write_column(1, 1, ["plausible", "implausible"])
        sheet.write_column(1, 4, ["grass", "steak"])
    scored, _ = both(book.getvalue(), "items.xlsx")
    fits = [english.score("eat", "patient", n, given={"agent": "cow"}) for n in ("grass", "steak")]
    assert scored["fit"].to_list() == pytest.approx(fits)


@pytest.mark.parametrize(
    ("content", "heading", "uses"),
    [
        (
            f"Item,Type,Position,Text\n1,plausible,subject,{WAITER}\n1,implausible,subject,{FENCE}\n",
            "Text",
            ["item", "condition", "", "sentence"],
        ),
        (
            f'"";"Nr";"Typ";"Satz"\n"1";1;"plausible";"{WAITER}"\n"2";1;"implausible";"{FENCE}"\n',
            "Satz",
            ["", "item", "condition", "sentence"],
        ),
    ],
    ids=["labels like headings", "write.csv2"],
)
def test_a_row_of_data_is_not_taken_for_the_header(both, content, heading, uses):
    scored, page = both(content, options=["--sentence", heading], use=uses)
    assert scored[heading].to_list() == [WAITER, FENCE]
    assert "1 of 1 clear" in page.text


def test_a_title_is_not_taken_for_the_header(both, english):
    content = """Experiment 2;Materials;March 2024;;
Nr;Agens;Prädikat;Patiens;Bewertung
1;the waiter;poured;the wine;6
2;the chef;cut;the bread;6
"""
    options = ["--agent", "Agens", "--verb-column", "Prädikat", "--patient", "Patiens"]
    scored, _ = both(content, options=options, use=["", "agent", "verb", "patient", ""])
    assert scored["Nr"].to_list() == [1, 2]
    fit = english.score("pour", "patient", "wine", given={"agent": "waiter"})
    assert scored["fit"][0] == pytest.approx(fit)
