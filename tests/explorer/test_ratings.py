import io
from pathlib import Path

import pytest

import selpref

RAW = Path(__file__).parents[2] / "examples" / "raw-ratings.csv"
DRAFT = """item,condition,verb,role,noun
1,plausible,shoot,patient,deer
1,implausible,shoot,patient,director
2,plausible,escape,agent,director
2,implausible,escape,agent,deer
"""
# People find the contrast that the scorer gets the wrong way round, and not the other.
MEANS = {"1,plausible": 4, "1,implausible": 4, "2,plausible": 6, "2,implausible": 1}
RATED = "participant,item,condition,rating\n" + "".join(
    f"p{rater},{key},{mean + rater % 2}\n" for rater in range(6) for key, mean in MEANS.items()
)


def file(text, name="rated.csv"):
    return io.BytesIO(text.encode()), name


def test_raw_ratings_are_averaged_and_outliers_can_be_left_out(site):
    page = site.get(site.upload(RAW.read_bytes(), view="/ratings"))
    assert "Split-half reliability" in page.text
    assert "99. If the scale is wider, give it with “Scale”." in page.text
    assert "with “Drop outliers”" in page.text
    assert page.section("Raters", "//tbody/tr[1]/td[1]") == ["p7"]
    assert len(page.section("Rating by condition", "//circle")) == 10
    norms = site.download(page, "Download xlsx", {"drop_outliers": "on"})
    with pytest.warns(UserWarning, match="99|p7"):
        expected = selpref.read_ratings(RAW, drop_outliers=True)
    assert norms["rating"].cast(float).to_list() == pytest.approx(expected["rating"].to_list())
    raters = site.download(page, "The raters", {"drop_raters": "p1, p2"})
    assert raters.filter(dropped="true")["rater"].to_list() == ["p1", "p2"]


def test_a_file_for_each_participant(site):
    files = [file(f"sentence,rating\nA b.,{n}\nC d.,7\n", f"p{n}.csv") for n in (1, 2)]
    page = site.post("/ratings", file=files)
    assert page.all("//h1") == ["p1.csv and 1 more"]
    assert site.download(page, "CSV")["rating"].cast(float).to_list() == [1.5, 7]


def test_several_rating_fields_are_asked_about(site):
    address = site.upload("sentence,natural,likely\nA b.,1,5\nA b.,2,6\n", view="/ratings")
    page = site.get(address, 400)
    assert "“Rating column”" in page.alert
    page = site.press(page, "Read again", {"rating_column": "likely"})
    assert site.download(page, "CSV")["rating"].to_list() == ["5.5"]


def test_too_many_files_are_refused(site):
    assert "900 files" in site.post("/ratings", 413, file=[file("a") for _ in range(901)]).alert


def test_people_judge_a_draft_beside_the_fits_by_either_route(site):
    draft, rated = site.get(site.upload(DRAFT)), site.get(site.upload(RATED, view="/ratings"))
    for page in (
        site.press(draft, "Use the ratings", {"ratings_file": file(RATED)}),
        site.press(rated, "Check the draft", {"file": file(DRAFT, "draft.csv")}),
    ):
        cells = page.all("//*[@aria-label='Every contrast']//td[position() >= last() - 1]")
        assert cells == ["ok", "weak", "reversed", "ok"]
        assert len(page.section("Ratings against fits", "//circle")) == 4
        contrasts = site.download(page, "Check report")["contrasts"]
        assert contrasts["verdict"].to_list() == ["weak", "ok"]
        assert not site.press(page, "Score", {"ratings": ""}).section("Ratings against fits")


@pytest.mark.parametrize("ratings", ["sentence,rating\nA b.,1\n", "a\nb\n"])
def test_ratings_that_cannot_be_used_leave_the_predictions(site, ratings):
    page = site.press(site.get(site.upload(DRAFT)), "Score", {"ratings_file": file(ratings)})
    assert page.alert.startswith("The ratings were not used.")
    assert "1 of 2 clear" in page.text
