import io

import polars as pl
import pytest
import xlsxwriter

from selpref.explorer import design, plots
from selpref.tables import read_table, write_table

DRAFT = """item,condition,verb,role,noun
1,plausible,shoot,patient,deer
1,implausible,shoot,patient,director
2,plausible,escape,agent,director
2,implausible,escape,agent,deer
"""


def downloaded(site, address):
    return read_table(io.BytesIO(site.client.get(address).data)).table


def test_a_draft_is_scored_plotted_and_checked(site, hunt):
    page = site.get(site.upload(DRAFT))
    assert len(page.section("Fit by condition", "//circle")) == 4
    assert "1 of 2 clear" in page.text
    assert "reversed" in page.section("Contrasts", "//td")
    expected = hunt.score_table(pl.read_csv(DRAFT.encode()))["fit"].to_list()
    for label in ("Download xlsx", "CSV"):
        assert site.download(page, label)["fit"].cast(float).to_list() == pytest.approx(expected)
    assert "contrasts" in site.download(page, "Check report")


def test_a_download_follows_marks_that_were_not_yet_scored(site, hunt):
    page = site.get(site.upload("verb,patient,other\nshoot,deer,forest\n"))
    scored = site.download(page, "CSV", {"use": ["verb", "", "patient"]})
    assert float(scored["fit"][0]) == pytest.approx(hunt.score("shoot", "patient", "forest"))
    refused = site.press(page, "CSV", {"use": ["verb", "", ""]}, status=400)
    assert "Say what the columns hold" in site.press(refused, "Back to the form", status=400).text


def test_another_sheet_has_its_own_marks(site):
    with xlsxwriter.Workbook(book := io.BytesIO()) as workbook:
        pl.DataFrame({"verb": ["shoot"], "patient": ["deer"]}).write_excel(workbook, "one")
        pl.DataFrame({"agent": ["hunter"], "verb": ["shoot"]}).write_excel(workbook, "two")
    page = site.get(site.upload(book.getvalue(), "two.xlsx"), sheet="one")
    page = site.press(page, "Read again", {"sheet": "two"})
    assert page.all("//select[@name='use']//option[@selected]/@value") == ["agent", "verb"]


def test_the_footer_has_the_chosen_scorers_scale(shipped_site):
    address = shipped_site.upload("verb,role,noun\neat,patient,apple\n")
    assert "from 1 to 7" in shipped_site.get(address).all("//footer")[0]
    assert "not ratings" in shipped_site.get(address, scorer="frequency").all("//footer")[0]


def test_lettered_items_fillers_and_further_factors_need_no_marks(site):
    rows = "1a,,shoot,deer\n1b,,shoot,director\n2,filler,track,lion\n"
    assert "1 of 1 clear" in site.get(site.upload("item,type,verb,patient\n" + rows)).text
    rows = "".join(
        f"{item},{condition},{load},shoot,{noun}\n"
        for item in (1, 2)
        for condition, noun in [("plausible", "deer"), ("implausible", "director")]
        for load in ("light", "heavy")
    )
    assert "4 of 4 clear" in site.get(site.upload("item,condition,load,verb,patient\n" + rows)).text


def test_there_is_no_all_clear_where_nothing_was_compared(site):
    page = site.get(site.upload("item,condition,verb,patient\n1,a,shoot,deer\n2,b,shoot,lion\n"))
    assert page.section("Contrasts", "//*[@class='badge poor']") == ["nothing compared"]


def test_the_critical_words_and_a_confound_of_animacy_are_shown(shipped_site):
    pairs = [("feed", "dog", "desk"), ("hire", "nurse", "spoon"), ("tame", "lion", "door")] * 2
    rows = "".join(f"{verb},{good},{bad}\n" for verb, good, bad in pairs)
    page = shipped_site.get(shipped_site.upload("verb,plausible,implausible\n" + rows))
    assert "nima" in page.section("Contrasts", "//*[@class='notice']")[0]
    assert {"dog", "desk"} <= set(page.all("//*[@aria-label='The critical words']//td"))


def test_the_expected_order_can_be_named(site):
    page = site.get(site.upload(DRAFT), expect="implausible > plausible")
    assert page.section("Contrasts", "//tbody/tr[1]/td[1]")[0] == "1"


def test_unknown_headings_are_asked_about_and_the_choice_reaches_the_download(site, hunt):
    address = site.upload("Wort;*;^a$\nshoot;deer;x\n")
    assert "Say what the columns hold" in site.get(address).text
    assert "which role" in site.get(address, 400, use=["verb", "noun", ""]).alert
    page = site.get(address, use=["verb", "noun", ""], role="patient")
    header, row = site.client.get(site.address(page, "CSV")).text.splitlines()
    assert header == "Wort;*;^a$;fit;note"
    fit = float(row.split(";")[3].replace(",", "."))
    assert fit == pytest.approx(hunt.score("shoot", "patient", "deer"))


@pytest.mark.parametrize(
    ("uses", "conditions"),
    [(["verb", "patient", "patient"], 2), (["verb", "agent patient", ""], 2)],
)
def test_columns_can_be_conditions(site, uses, conditions):
    page = site.get(site.upload("v,good,bad\nshoot,deer,forest\ntrack,lion,rifle\n"), use=uses)
    assert len(page.section("Fit by condition", "//*[@class='mean']")) == conditions


def test_conditions_are_plotted_even_with_no_items(site):
    page = site.get(site.upload(DRAFT), use=["", "condition", "verb", "role", "noun"])
    assert len(page.section("Fit by condition", "//circle")) == 4
    assert "numbers the items" in page.section("Not checked")[0]


def test_a_workbook_is_read(site):
    write_table(pl.read_csv(DRAFT.encode()), book := io.BytesIO(), format="xlsx")
    assert "1 of 2 clear" in site.get(site.upload(book.getvalue(), "draft.xlsx")).text


def test_another_encoding_is_asked_for(site):
    address = site.upload("verb,role,noun\nshoot,patient,café\n".encode("cp1252"))
    assert "name its encoding with “Encoding”" in site.get(address, 400).alert
    assert "café" in site.get(address, encoding="cp1252").text


def test_a_bad_row_is_named(site):
    address = site.upload(DRAFT + "3,plausible,shoot,hero,deer\n")
    assert site.get(address, 400).alert.startswith("items.csv, line 6: unknown role 'hero'")


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x00\xff", b"PK\x03\x04cut short"])
def test_what_is_no_table_gets_a_message(site, content):
    assert "items.csv" in site.get(site.upload(content), 400).alert


def test_no_file_and_a_forgotten_file(site):
    assert "Choose a file" in site.post("/items", 400).alert
    first, *_, last = (site.upload(DRAFT) for _ in range(17))
    assert "send yours again" in site.get(first, 410).alert
    assert "1 of 2 clear" in site.get(last).text


def test_a_design_and_its_downloads_agree(shipped_site):
    template = "Sam {verb:past} the {noun}."
    page = shipped_site.get("/design", items="drink, wear\nxyzzy", template=template)
    assert "xyzzy" in page.section("No item for these")[0]
    sentences = page.section("2 items", "//td[3]")
    assert [sentence.split()[1] for sentence in sentences] == ["drank", "drank", "wore", "wore"]
    files = shipped_site.download(page, "Download the lists")
    assert sorted(files["list_1"]["sentence"]) == sentences[::3]
    for label in ("As one xlsx", "As one CSV"):
        lists = shipped_site.download(page, label)
        assert lists["list", "sentence"].equals(files["lists"]["list", "sentence"])


@pytest.mark.parametrize(
    ("typed", "verbs", "words"),
    [
        ("drink peel  repair", True, ["drink", "peel", "repair"]),
        (
            "pick up to wear\ndrink peel, throw away",
            True,
            ["pick up", "to wear", "drink", "peel", "throw away"],
        ),
        ("soup the horse ice cream", False, ["soup", "the horse", "ice cream"]),
        ("old horse, cold soup", False, ["old horse", "cold soup"]),
    ],
)
def test_spaces_part_words_but_not_phrases(shipped_site, typed, verbs, words):
    with shipped_site.client.application.test_request_context(query_string={"items": typed}):
        assert design._words("items", verbs) == words


def test_several_templates_cross_with_the_conditions(shipped_site):
    templates = "active=Sam {verb:past} the {noun}.\r\npassive=The {noun} was {verb:participle}."
    page = shipped_site.get("/design", items="drink wear", template=templates)
    assert page.section("2 items in 4 conditions", "//td[2]")[:2] == [
        "plausible active",
        "plausible passive",
    ]
    assert "cannot be balanced" in page.text


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"items": ""}, "at least one verb"),
        ({"seed": "x"}, "a number"),
        ({"template": "{"}, "brace"),
    ],
)
def test_a_bad_design_keeps_the_form(site, fields, reason):
    page = site.get("/design", 400, **{"items": "shoot"} | fields)
    assert reason in page.alert
    assert page.all("//textarea[@name='items']") == [fields.get("items", "shoot")]


def test_axes_have_round_ticks():
    assert plots.ticks(1, 7) == [1, 2, 3, 4, 5, 6, 7]
    assert plots.ticks(-0.03, 0.21) == [-0.05, 0, 0.05, 0.1, 0.15, 0.2, 0.25]
    assert plots.ticks(2, 2)[0] < 2 < plots.ticks(2, 2)[-1]


def test_an_ignored_column_has_no_part_in_the_fit(site, hunt):
    address = site.upload("subject,verb,role,noun,given_agent\n7,shoot,patient,deer,lion\n")
    for query, given in [("", {"agent": "lion"}), ("use=&use=verb&use=role&use=noun&use=", None)]:
        row = downloaded(site, f"{address}/scored.csv?{query}").row(0, named=True)
        assert (row["subject"], row["given_agent"], row["note"]) == ("7", "lion", None)
        fit = hunt.score("shoot", "patient", "deer", given=given)
        assert float(row["fit"]) == pytest.approx(fit)


def test_the_weakest_word_is_marked_and_markup_stays_text(shipped_site):
    text = "The <b>girl</b> drank a <i>hammer</i>."
    page = shipped_site.get(shipped_site.upload(f"sentence,comment\n{text},hammer\n"))
    assert page.section("Scored items", "//td/*") == ["hammer"]
    assert page.section("Scored items", "//td[1][mark]") == [text]


def test_a_conditions_weakest_word_is_marked_in_its_own_text_only(shipped_site):
    table = "good,bad\nThe girl sat on a sofa.,The sofa wrote a letter.\n"
    page = shipped_site.get(shipped_site.upload(table))
    assert page.section("Scored items", "//td[mark]") == ["The sofa wrote a letter."]
