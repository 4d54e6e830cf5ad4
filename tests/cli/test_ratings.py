from pathlib import Path

import polars as pl

RAW = Path(__file__).parents[2] / "examples" / "raw-ratings.csv"


def test_items_go_to_the_output_and_remarks_name_flags(run):
    status, out, err = run("ratings", RAW)
    assert status == 0
    assert pl.read_csv(out.encode()).row(0)[:5] == (
        1,
        "implausible",
        "The baker sliced the harp.",
        5,
        2.2,
    )
    assert "1 to 7: 99. If the scale is wider, give it with --scale LOW:HIGH" in err
    assert "p7 (r = -0.96). Leave such raters out with --drop-outliers" in err


def test_raters_are_dropped_and_saved(run, tmp_path):
    raters = tmp_path / "raters.csv"
    _, out, _ = run("ratings", RAW, "--drop-outliers", "--drop-rater", "p2", "--raters", raters)
    assert set(pl.read_csv(out.encode())["n"]) == {4}
    assert pl.read_csv(raters).filter("dropped")["rater"].to_list() == ["p2", "p7"]


def test_no_file_is_replaced_unasked(run, tmp_path):
    (mine := tmp_path / "mine.csv").write_text("mine")
    assert run("ratings", RAW, "--raters", mine).status == 1
    assert run("ratings", RAW, "--raters", mine, "-o", mine, "--overwrite").status == 1
    assert mine.read_text() == "mine"
