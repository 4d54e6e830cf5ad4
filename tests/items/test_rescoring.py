import io

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from selpref import InputError

RATING = ["fit", "low", "high", "weakest_word"]
DRAFT = pl.DataFrame(
    {
        "item": [1, 1, 2, 2],
        "condition": ["plausible", "implausible"] * 2,
        "text": [
            "The boy ate the apple.",
            "The boy ate the bicycle.",
            "The boy ate the apple near the zorblax.",
            "Der Junge hat gestern einen Apfel gegessen.",
        ],
    }
)
scorers = pytest.mark.parametrize("scorer", ["default", "encoder", "frames", "frequency"])


@pytest.fixture(scope="module")
def rated(english):
    return english.score_sentences(DRAFT, "text", explain=True)


def corrected(scored):
    return scored.with_columns(pl.col("patient").replace("bicycle", "apples"))


@pytest.mark.parametrize("scorer", ["default", "encoder"])
def test_a_correction_remakes_the_events_fit_and_leaves_the_rating(english, rated, scorer):
    again = english.rescore(corrected(rated), scorer=scorer)
    assert again.columns == rated.columns
    assert again[RATING].equals(rated[RATING])
    fit = english.score("eat", "patient", "apple", given={"agent": "boy"}, scorer=scorer)
    assert again["event_fit"][:2].to_list() == pytest.approx([fit, fit])
    assert again["note"][2].startswith("the text has 'zorblax'")
    assert again["note"][3].startswith("the text is not English")


def test_another_scorer_replaces_the_rating_and_is_never_taken_for_one(english, rated):
    other = english.rescore(rated, scorer="frequency")
    assert other.columns == rated.columns
    assert other["fit"].equals(other["event_fit"])
    assert set(other[RATING[1:]].rows()) == {(None, None, None)}
    assert english.rescore(other)["fit"].equals(rated["event_fit"])


@scorers
def test_a_table_with_no_event_fit_has_the_fits_of_its_events(english, rated, scorer):
    older = corrected(rated.drop(*RATING[1:], "event_fit"))
    again = english.rescore(older, scorer=scorer)
    assert again.columns == [*older.columns, "event_fit"]
    wide = english.score_wide(older[:2], {"agent": "agent", "patient": "patient"}, scorer=scorer)
    assert again["fit"][:2].to_list() == pytest.approx(wide["selpref_fit"].to_list())
    assert again["fit"].equals(again["event_fit"])


def test_a_correction_replaces_our_fits_and_not_the_users_columns(hunt):
    sentences = ["The hunter shot the deer.", "The lion shot the deer."]
    own = pl.DataFrame({"sentence": sentences, "verb": "x", "fit": 9, "low": 1, "high": 2})
    scored = hunt.score_sentences(own)
    assert scored["selpref_fit"][0] != scored["selpref_fit"][1]
    again = hunt.rescore(scored.with_columns(agent=pl.lit("hunters")))
    assert again.columns == scored.columns
    assert again["selpref_fit"].to_list() == pytest.approx([scored["selpref_fit"][0]] * 2)
    assert again[own.columns].equals(own)


def test_a_saved_table_is_known_as_scored_and_keeps_its_rating(run, rated, tmp_path):
    corrected(rated).write_csv(file := tmp_path / "scored.csv", separator=";", decimal_comma=True)
    result = run("score", "--file", file, "-o", tmp_path / "again.csv")
    assert "read as with --rescore" in result.err
    again = pl.read_csv(tmp_path / "again.csv", separator=";", decimal_comma=True)
    assert again[RATING].equals(rated[RATING])
    assert again["event_fit"][1] == pytest.approx(rated["event_fit"][0])
    contrasts = pl.read_csv(io.StringIO(run("check", file, "--format", "csv").out))
    assert contrasts["lower_fit"][0] == round(rated["fit"][1], 3)


@pytest.mark.parametrize("scorer", ["default", "frequency"])
@pytest.mark.parametrize("lacking", [[], ["event_fit", "low", "high"]])
def test_a_check_has_the_fits_that_rescoring_gives(english, rated, scorer, lacking):
    table = corrected(rated).drop(lacking)
    rows = english.check(table, rescore=True, scorer=scorer, suggestions=0).rows
    again = english.rescore(table, scorer=scorer)
    assert_frame_equal(rows["fit", "note"], again["fit", "note"], abs_tol=1e-3)


def test_only_a_scored_table_is_scored_again(hunt):
    with pytest.raises(InputError, match="a table of scored sentences"):
        hunt.rescore(pl.DataFrame({"verb": ["shoot"], "agent": ["deer"], "fit": [1]}))
