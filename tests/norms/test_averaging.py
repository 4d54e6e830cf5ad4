import io
import math

import numpy as np
import polars as pl
import pytest

import selpref
from selpref.errors import InputError
from selpref.norms import Reading, read_norms
from selpref.norms.agreement import split_half
from selpref.norms.values import guess_scale

LONG = """Participant,Item,Condition,Voice,Sentence,RT,Rating
a,1,good,active,The cook peeled the onion.,810,7
a,2,bad,passive,The soup was ironed.,920,1
b,1,good,active,The cook peeled the onion.,730,5
b,2,bad,passive,The soup was ironed.,640,2
c,1,good,active,The cook peeled the onion.,950,6
c,2,bad,passive,The soup was ironed.,560,3
"""
ROWS = [
    ("1", "good", "The cook peeled the onion.", 3, 6, 1, "active"),
    ("2", "bad", "The soup was ironed.", 3, 2, 1, "passive"),
]


def read(text, **options):
    return read_norms(("raw.csv", io.BytesIO(text.encode())), Reading(**options))


def panel(raters=8, items=20, noise=0.8, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.where(np.arange(items) % 2, 6.0, 2.0)
    ratings = (truth + rng.normal(0, noise, (raters, items))).round().clip(1, 7)
    rater, item = np.divmod(np.arange(raters * items), items)
    return pl.DataFrame({"rater": rater, "item": item, "rating": ratings.ravel()})


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        LONG.replace("Rating", "Response"),
        LONG.replace("Rating", "Urteil").replace("Sentence", "Satz"),
        LONG.replace(",7\n", ",7 - very plausible\n").replace(",1\n", ",absurd (1)\n"),
        LONG
        + "a,,practice,,The cat sat down.,500,4\nd,1,good,active,The cook peeled the onion.,1,NA",
        LONG.replace("b,1,", LONG.partition("\n")[0] + "\nb,1,"),
        LONG.replace("onion.,730", "onion,730").replace("was ironed.,560", "was  ｉroned.,560"),
        LONG.replace("a,1,", "a,1.0,").replace(",7\n", ",７\n"),
        LONG + "Mean,,,,,768,4\n",
    ],
)
def test_a_long_table(text):
    items = read(text).items
    assert items.columns == ["item", "condition", "sentence", "n", "rating", "sd", "Voice"]
    assert items.rows() == ROWS


def test_two_columns_of_ratings_are_listed():
    table = pl.read_csv(LONG.encode()).with_columns(ease=8 - pl.col("Rating"))
    table = table.rename({"Rating": "sense"})
    with pytest.raises(InputError, match="'sense', 'ease'; name one with `rating`"):
        read_norms(table)
    assert selpref.read_ratings(table, rating="ease")["rating"].to_list() == [2, 6]


def test_a_folder_with_a_file_for_each_rater(tmp_path):
    for (name,), part in pl.read_csv(LONG.encode()).group_by("Participant"):
        part.drop("Participant").write_csv(tmp_path / f"{name}.csv")
    assert read_norms(tmp_path).items.rows() == ROWS
    assert read_norms(tmp_path, drop_raters="b").items["rating"].to_list() == [6.5, 2]
    (tmp_path / "d.csv").write_text("Sentence,Rating\nThe soup was ironed.,often\n")
    with pytest.raises(InputError, match=r"d\.csv, line 2: 'often'"):
        read_norms(tmp_path)


def test_its_own_output_comes_back_and_pools():
    items = read(LONG).items
    again = read(items.write_csv())
    assert again.items.equals(items)
    assert (again.reliability, again.raters.height, again.scale) == (None, 0, (1, 7))
    more = items.with_columns(n=1, rating=pl.Series([2.0, 2.0]), sd=None)
    pooled = read_norms([items, more]).items.select("n", "rating", "sd").row(0)
    assert pooled == pytest.approx((4, 5, np.std([7, 5, 6, 2], ddof=1)))


def test_published_means_have_no_n():
    items = read("verb,role,noun,rating\neat,agent,cow,6.5\neat,agent,rock,1.2\n").items
    assert items.rows()[0] == ("eat", "agent", "cow", None, 6.5, None)


@pytest.mark.parametrize("code", [99, -99, 999, -9, 66, -1])
def test_a_value_far_off_the_scale_is_left_out_with_a_warning(code):
    table = pl.read_csv(f"{LONG}d,2,bad,passive,The soup was ironed.,1,{code}".encode())
    with pytest.warns(UserWarning, match=f"1 rating off the scale of 1 to 7: {code}"):
        assert selpref.read_ratings(table).rows() == ROWS
    assert selpref.read_ratings(table, scale=(-99, 999))["rating"][1] == (6 + code) / 4


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        ([1, 7, 4] + [99] * 5, (1, 7)),
        ([*range(1, 8)] * 8 + [11, 99], (1, 7)),
        ([*range(1, 8)] * 8 + [9], (1, 7)),
        ([*range(1, 12)] * 3, (1, 11)),
        ([1, 1, 1, 7], (1, 7)),
        ([0, 1, 1, 99], (0, 1)),
        ([-1, 0, 3], (-3, 3)),
        ([0, 2, 3, 5, 8, 91, 99, 100], (0, 100)),
        ([0, 35, 70, 99, -99, 999], (0, 100)),
        ([3, 40, 120, 200, 950], (3, 950)),
    ],
)
def test_scales(values, scale):
    assert guess_scale(pl.Series(values, dtype=pl.Float64)) == scale


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": "7:1"}, "is no scale"),
        ({"scale": "seven"}, "is no scale"),
        ({"scale": (10, 20)}, "no ratings to average.*off the scale"),
        ({"skip": "filer"}, "no trial has.*'filer'"),
        ({"rater": "who"}, "no column 'who'"),
    ],
)
def test_options_that_cannot_be_met(options, message):
    with pytest.raises(InputError, match=message):
        read(LONG, **options)


def test_skipping_by_label():
    assert read(LONG, skip="BAD").items["condition"].to_list() == ["good"]


@pytest.mark.parametrize("raters", [3, 8])
@pytest.mark.parametrize("answer", [8 - pl.col("rating"), pl.lit(4), pl.col("item") // 2 % 7 + 1])
def test_a_rater_who_disagrees_is_named_and_can_be_dropped(answer, raters):
    good = panel(raters)
    table = good.with_columns(rating=pl.when(rater=0).then(answer).otherwise("rating"))
    norms = read_norms(table)
    assert norms.raters.filter("outlier")["rater"].to_list() == ["0"]
    assert set(norms.items["n"]) == {raters}
    assert "At odds with the other raters, but counted: 0" in norms.cautions[0]
    without = read_norms(table, drop_outliers=True)
    assert without.items.equals(read_norms(good.filter(pl.col("rater") > 0)).items)


def test_agreement_is_with_the_others_mean():
    table = panel(4)
    first, *rest = table["rating"].to_numpy().reshape(4, -1)
    expected = np.corrcoef(first, np.mean(rest, axis=0))[0, 1]
    assert read_norms(table).raters["agreement"][0] == pytest.approx(expected)


def test_noisy_but_honest_raters_are_no_outliers():
    assert not read_norms(panel(30, 40, noise=2)).raters["outlier"].any()


@pytest.mark.parametrize("known_raters", [True, False])
def test_split_half_finds_the_true_reliability(known_raters):
    # Items' variance is 1 and a rating's error variance 4, so a mean of 8 has 1 / (1 + 4/8).
    rng = np.random.default_rng(0)
    items, raters = np.divmod(np.arange(8000), 8)
    ratings = rng.normal(size=1000)[items] + rng.normal(0, 2, 8000)
    table = pl.DataFrame({"item": items, "rating": ratings, "rater": raters})
    found = split_half(table if known_raters else table.with_columns(rater=None))
    assert math.isclose(found, 2 / 3, abs_tol=0.05)


def test_a_second_factor_is_not_averaged_over_in_silence():
    text = "rater,item,voice,rating\na,1,active,7\na,2,passive,3\nb,1,passive,5\nb,2,active,1\n"
    assert "'voice' differs within items" in read(text).cautions[0]
    assert read(text, item_by=["item", "voice"]).items["rating"].to_list() == [7, 5, 3, 1]
    by_voice = read(text, item_by="voice").items
    assert by_voice.drop("sd").rows() == [("active", 2, 4), ("passive", 2, 4)]
