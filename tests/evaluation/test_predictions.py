import math

import numpy as np
import polars as pl
import pytest

from selpref import Model
from selpref.errors import InputError
from selpref.evaluation import predictions
from selpref.scorers.frequency import Frequency

# By frequency: bun < crumb < fig < pear, and zyzzyva is unknown.
RATED = pl.DataFrame(
    {
        "verb": "eat",
        "role": ["patient", "A1", "obj", "Patient", "patient"],
        "noun": ["crumb", "bun", "fig", "Pears", "zyzzyva"],
        "rating": [1.0, 2, 3, 7, 4],
    }
)


def run(store, table, **options):
    if "noun" in table.columns:
        options = {"scorers": "frequency"} | options
    return Model(store).evaluate(table, **({"resamples": 200} | options))


def figures(results, *columns):
    return [pytest.approx(row) for row in results.select(columns).rows()]


def test_rho_p_and_coverage(store):
    results = run(store, RATED)
    assert results.columns == [
        "data",
        "scorer",
        "metric",
        "n",
        "coverage",
        "value",
        "low",
        "high",
        "p",
    ]
    assert figures(results, "metric", "n", "coverage", "value", "p") == [("rho", 5, 0.8, 0.8, 0.2)]


def test_row_order_and_other_scorers_change_nothing(store):
    alone = run(store, RATED)
    assert run(store, RATED.reverse()).equals(alone)
    assert run(store, RATED, scorers=["frequency", "similarity"]).head(1).equals(alone)
    assert run(store, RATED.to_pandas()).equals(alone)


def test_unrated_rows_are_left_out(store):
    table = RATED.with_columns(rating=pl.Series(["1", "2", "3", "7", "NA"]))
    assert figures(run(store, table), "n", "coverage", "value") == [(4, 1, 0.8)]


def test_a_row_of_totals_is_no_item(store):
    total = pl.DataFrame({"verb": ["Total"], "rating": [17.0]})
    assert run(store, pl.concat([RATED, total], how="diagonal")).equals(run(store, RATED))


def test_an_interval_is_near_fishers(store):
    rng = np.random.default_rng(0)
    ratings = rng.normal(size=400)
    table = pl.DataFrame({"rating": ratings, "mine": ratings + rng.normal(0, 2, 400)})
    row = run(store, table, predictions="mine", resamples=1000).row(0, named=True)
    z, error = math.atanh(row["value"]), 1.96 * 1.03 / math.sqrt(397)
    assert (row["low"], row["high"]) == pytest.approx(np.tanh([z - error, z + error]), abs=0.02)


def test_comparisons_are_paired_and_allow_unequal_coverage(store):
    rng = np.random.default_rng(0)
    ratings = rng.normal(size=200)
    good = ratings + rng.normal(0, 1, 200)
    table = pl.DataFrame(
        {
            "rating": ratings,
            "good": good,
            "twin": 2 * good,
            "poor": np.where(np.arange(200) % 2, rng.normal(size=200), np.nan),
        }
    )
    results = run(store, table, predictions=["good", "twin", "poor"], compare=True)
    good, _, poor, same, apart, _ = results.to_dicts()
    assert poor["coverage"] == 0.5
    assert (same["versus"], same["low"], same["high"], same["p"]) == ("twin", 0, 0, 1)
    assert apart["value"] == pytest.approx(good["value"] - poor["value"])
    assert apart["low"] > 0
    assert apart["p"] == pytest.approx(2 / 201)


def test_pairs_share_a_verb_and_its_given_nouns(store):
    table = pl.DataFrame(
        [
            ("cook", "pear", 1),  # beats bun, ties with rope
            ("cook", "bun", 0),
            ("cook", "rope", 0),
            ("mouse", "crumb", 1),  # loses
            ("mouse", "fig", 0),
            ("bird", "zyzzyva", 1),  # no fit
            ("bird", "fig", 0),
        ],
        schema=["given_agent", "noun", "typical"],
        orient="row",
    ).with_columns(verb=pl.lit("eat"))
    results = run(store, table, role="patient")
    assert figures(results, "metric", "n", "coverage", "value") == [
        ("accuracy", 4, 3 / 4, (1 + 0.5 + 0 + 0.5) / 4),
        ("auc", 7, 6 / 7, (3.5 + 1) / 8),
    ]


def test_pairs_by_any_columns(store):
    table = pl.DataFrame(
        {
            "set": list("aabbcc"),
            "kind": ["Good", "bad"] * 3,
            "rating": [7, 1, 6, 2, 3, 4],
            "mine": [2, 1, 4, 3, 6, 5],
        }
    )
    options = {"predictions": "mine", "pair_by": "set"}
    assert figures(run(store, table, **options)[1], "metric", "value") == [("accuracy", 2 / 3)]
    marked = run(store, table, typical="kind=good", **options)
    assert figures(marked[1], "metric", "value", "p") == [("accuracy", 1, 0.25)]


def test_binary_ratings_get_auc(store):
    results = run(store, RATED.with_columns(rating=pl.Series([1, 0, 0, 1, 1])))
    assert figures(results, "metric", "value") == [("auc", 0.75)]


def test_sentences_are_paired_by_item_and_voice(store, monkeypatch):
    table = pl.DataFrame(
        {
            "item": 1,
            "voice": list("aapp"),
            "sentence": ["xx", "x", "xxxx", "xxx"],
            "typical": [1, 0] * 2,
        }
    )

    def by_length(scorer, sentences):
        return sentences.str.len_chars().cast(pl.Float64)

    monkeypatch.setattr(predictions, "sentence_fits", by_length)
    results = run(store, table, scorers="frequency")
    assert figures(results[0], "metric", "n", "value") == [("accuracy", 2, 1)]


def test_nouns_with_a_named_role_are_what_is_rated_even_beside_sentences(store):
    table = RATED.drop("role").with_columns(sentence=pl.lit("She ate it."))
    assert run(store, table, role="patient").equals(run(store, RATED))


def test_errors_beside_those_of_the_mean_only_on_the_scale(store, monkeypatch):
    monkeypatch.setattr(Frequency, "scale", (1, 7))
    error = (13 - math.log10(2 * 1 * 6 * 8)) / 4
    assert figures(run(store, RATED)[1:], "metric", "value") == [
        ("mae", error),
        ("mae_of_mean", (2.25 + 1.25 + 0.25 + 3.75) / 4),
    ]
    for other in ([1, 2, 3, 5, 4], [0, 2, 3, 10, 4]):
        assert run(store, RATED.with_columns(rating=pl.Series(other)))["metric"].item() == "rho"


@pytest.mark.parametrize("rater", ["Participant", "who"])
def test_raw_ratings_are_averaged_first(store, rater):
    raw = pl.concat(
        RATED.with_columns(pl.lit(name).alias(rater), pl.col("rating") + shift)
        for name, shift in (("a", -0.25), ("b", 0.25))
    )
    results = run(store, raw)
    assert results.head(1).equals(run(store, RATED))
    assert figures(results[1], "metric", "n", "value") == [("split_half", 5, 1)]


def test_a_repeated_item_among_means_counts_twice(store):
    assert run(store, pl.concat([RATED, RATED[0]]))["n"].item() == 6


def test_break_downs(store):
    table = RATED.with_columns(List=pl.Series(["10", "9", " 9", None, "10"]))
    results = run(store, table, by=["list", "role", "seen"])
    assert results.select("by", "group", "n").rows() == [
        (None, "all", 5),
        ("list", "9", 2),
        ("list", "10", 2),
        ("list", "(empty)", 1),
        ("role", "patient", 5),
        ("seen", "seen", 3),
        ("seen", "unseen", 2),
    ]
    assert results["value"].to_list() == pytest.approx([0.8, None, None, None, 0.8, 0.5, None])


def test_a_column_that_only_some_tables_have(store):
    tables = [RATED, RATED.with_columns(part=1)]
    results = Model(store).evaluate(tables, by="part", scorers="frequency")
    expected = [("table 1", "all"), ("table 2", "all"), ("table 2", "1")]
    assert results.select("data", "group").rows() == expected


def test_own_predictions_are_never_taken_for_the_ratings(store):
    with pytest.raises(InputError, match="no column 'rating'"):
        run(store, RATED.rename({"rating": "score"}), predictions="score")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (RATED.with_columns(rating=pl.lit("high")), {}, "row 1: 'high' in the column 'rating'"),
        (RATED.with_columns(typical=pl.lit("rather")), {}, "`typical=COLUMN=VALUE`"),
        (RATED.clear(), {}, "no rated items"),
        (RATED, {"by": "colour"}, "no column 'colour'.*`by`"),
        (RATED, {"pair_by": "noun"}, "no two rows with the same noun"),
        (RATED, {"typical": "noun=apple"}, "no row has 'apple'"),
        (RATED, {"seed": -1}, "negative"),
    ],
)
def test_errors_name_the_remedy(store, table, options, message):
    with pytest.raises(InputError, match=message):
        run(store, table, **options)
