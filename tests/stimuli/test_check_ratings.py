import polars as pl
import pytest

from selpref.errors import InputError
from selpref.norms import read_norms

DRAFT = pl.DataFrame(
    {
        "item": [1, 1, 2, 2, 3, 3],
        "condition": ["plausible", "implausible"] * 3,
        "verb": ["drink", "drink", "eat", "eat", "wear", "wear"],
        "patient": ["coffee", "statue", "cake", "ladder", "hat", "volcano"],
    }
)
MEANS = DRAFT["item", "condition"].with_columns(
    n=4, rating=pl.Series([6.5, 1.5, 5, 3, 2, 6]), sd=pl.Series([0.5, 0.5, 2, 2, 1, 1])
)


def checked(english, ratings, draft=DRAFT, **options):
    return english.check(draft, ratings=ratings, suggestions=0, **options)


def test_people_give_the_verdict_beside_the_predicted_one(english):
    found = checked(english, MEANS)
    assert found.contrasts["verdict"].to_list() == ["ok", "weak", "reversed"]
    assert found.contrasts["predicted"].to_list() == ["ok"] * 3
    # One point, then t(6) = 2.447 standard errors.
    assert found.contrasts["rating_needed"].to_list() == [1, 3.46, 1.73]
    assert found.conditions["rating"].to_list() == [4.5, 3.5]
    assert found.summary == "1 of 3 items have a clear contrast in people's ratings."


def test_bare_means_need_a_sixth_of_the_scale(english):
    found = checked(english, read_norms(MEANS.drop("n", "sd")))
    assert found.contrasts["verdict"].to_list() == ["ok", "ok", "reversed"]


def test_ratings_of_words_are_matched_by_them(english):
    ratings = DRAFT["verb", "patient"].with_columns(MEANS["rating"]).reverse()
    assert checked(english, ratings).rows["rating"].equals(MEANS["rating"])


def test_sentences_are_matched_first_and_what_is_left_is_told(english):
    texts = [f"They {verb} the {noun}." for verb, noun in DRAFT["verb", "patient"].rows()]
    draft = DRAFT["item", "condition"].with_columns(sentence=pl.Series(texts))
    rated = [
        (9, "plausible", "they drink the coffee", 7),
        (1, "implausible", "They drink the desk.", 1),
        (2, "plausible", "They wear the hat.", 6),
        (3, "implausible", "It rains.", 5),
    ]
    ratings = pl.DataFrame(rated, ["item", "condition", "sentence", "rating"], orient="row")
    found = checked(english, ratings, draft)
    assert found.rows["rating"].to_list() == [7, 1, None, None, 6, None]
    assert found.contrasts["verdict"].to_list() == ["ok", "unrated", "unrated"]
    assert found.unmatched["sentence"].to_list() == ["It rains."]
    unrated, unmatched, edited = found.remarks
    assert unrated.startswith("No ratings for 3 rows")
    assert "It rains." in unmatched
    assert "They drink the statue." in edited


def test_ratings_of_another_study_are_refused(english):
    with pytest.raises(InputError, match="no rating belongs to the draft"):
        checked(english, MEANS.with_columns(pl.col("item") + 10))


@pytest.mark.parametrize("names", [["plausible", "implausible"], ["a", "b"]])
def test_nothing_compared_is_no_all_clear(english, run, tmp_path, names):
    draft = DRAFT.with_columns(item=pl.int_range(6), condition=pl.Series(names * 3))
    found = english.check(draft)
    assert (found.compared, found.flagged.height) == (0, 6)
    draft.write_csv(file := tmp_path / "draft.csv")
    assert "Nothing was compared" in run("check", file).out
    assert "Nothing was compared" in run("check", file, "--format", "csv").err


def test_the_command_reads_raw_files_and_draws(run, tmp_path):
    DRAFT.write_csv(draft := tmp_path / "draft.csv")
    files = [tmp_path / f"{rater}.csv" for rater in "abc"]
    for file, first in zip(files, (7, 6, 7), strict=True):
        answers = pl.Series("rating", [first, 1, 6, 2, 3, first - 3])
        DRAFT["item", "condition"].with_columns(answers).write_csv(file)
    plot = tmp_path / "ratings.svg"
    result = run("check", draft, "--ratings", *files, "--plot", plot)
    assert "2 of 3 items have a clear contrast in people's ratings" in result.out
    assert "<svg" in plot.read_text("utf-8")
    assert "--ratings" in run("check", draft, "--plot", tmp_path / "other.svg").err
    assert "one draft at a time" in run("check", draft, files[0]).err
