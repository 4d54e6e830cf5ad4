"""Readings that are corrected on the page, or in a download that comes back."""

import io

import polars as pl
import pytest

from selpref.tables import read_table, write_table

DRAFT = """Nr,condition,Text
1,plausible,The cat drank the milk.
1,implausible,The cat drank the brick.
"""
USES = ["item", "condition", "sentence"]
WIDE = "good (a+),bad\nThe cat drank the milk.,The cat drank the brick.\n"


def corrected(site, page, row, **words):
    form = site.get(page.all("//a[.='Edit']/@href")[row])
    return site.press(form, "Rescore", {f"fix.{row}.{name}": w for name, w in words.items()})


@pytest.fixture(scope="module")
def first(shipped_site):
    return shipped_site.get(shipped_site.upload(DRAFT), use=USES)


def test_a_correction_reaches_the_fits_and_downloads_and_can_be_undone(
    shipped_site, english, first
):
    site, before = shipped_site, shipped_site.download(first, "CSV")
    page = corrected(site, first, 1, patient="water", agent="")
    after = site.download(site.press(page, "Score"), "CSV")
    assert after.row(0) == before.row(0)
    row = after.row(1, named=True)
    assert (row["agent"], row["patient"], row["fit"]) == (None, "water", before["fit"][1])
    assert float(row["patient_fit"]) == pytest.approx(english.score("drink", "patient", "water"))
    assert row["note"] == "the reading was corrected"
    assert site.download(page, "Check report")["rows"]["patient"].to_list() == ["milk", "water"]
    undone = site.get(page.all("//a[.='Undo them all']/@href")[0])
    assert site.download(undone, "CSV").equals(before)


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_corrected_download_is_rescored_and_not_parsed(shipped_site, english, first, format):
    site, before = shipped_site, shipped_site.download(first, "CSV")
    edited = before.with_columns(pl.col("patient").replace("brick", "water"))
    write_table(edited, file := io.BytesIO(), format=format)
    page = site.get(site.upload(file.getvalue(), f"items-scored.{format}"))
    assert "rescored as they stand" in page.text
    after = site.download(page, "CSV")
    assert after.columns == before.columns
    assert after["patient"].to_list() == ["milk", "water"]
    for name in ("patient_fit", "event_fit", "fit"):
        expected = english.rescore(edited)[name].cast(float).to_list()
        assert after[name].cast(float).to_list() == pytest.approx(expected)
    assert "1 of 1 clear" in site.press(page, "Score", {"use": USES}).text
    afresh = site.press(page, "Score", {"use": USES, "afresh": "on"})
    assert site.download(afresh, "CSV").equals(before)


def test_one_of_several_conditions_in_a_row_is_corrected_and_comes_back(shipped_site):
    site, uses = shipped_site, ["version", "version"]
    page = corrected(site, site.get(site.upload(WIDE), use=uses), 0, bad_patient="water")
    scored = site.download(page, "CSV")
    assert scored.select("good (a+)_patient", "bad_patient").row(0) == ("milk", "water")
    edited = scored.with_columns(bad_patient=pl.lit("milk"))
    again = site.download(site.get(site.upload(edited.write_csv()), use=uses), "CSV")
    assert again.columns == scored.columns
    assert again["bad_event_fit"][0] == again["good (a+)_event_fit"][0]


def test_the_users_own_verb_and_low_stay_theirs(shipped_site):
    site = shipped_site
    page = site.get(site.upload("sentence,verb,low\nThe cat drank the milk.,drank,x\n"))
    scored = site.client.get(site.address(corrected(site, page, 0, verb="spill"), "CSV")).data
    table = read_table(io.BytesIO(scored)).table
    assert table.select("verb", "low", "selpref_verb").row(0) == ("drank", "x", "spill")
    again = site.download(site.get(site.upload(scored)), "CSV")
    assert again.drop("note").equals(table.drop("note"))


def test_only_a_row_of_sentences_has_a_reading(site):
    address = site.upload("verb,role,noun\nshoot,patient,deer\n")
    assert site.get(address, **{"fix.0.fit": "7", "fix.9.verb": "x"}).all("//a[.='Edit']") == []
    site.get(f"{address}/reading/0", 404)
    site.get(f"{address}/reading/1", 404)
