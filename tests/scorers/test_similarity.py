from math import log, sqrt

import polars as pl
import pytest
from models import make_model

import selpref
from selpref.scorers.space import log_likelihood

# Counts by dimension:   eat-obj  cook-obj  drive-obj
#   rice                    4        2          0
#   bread                   2        0          0
#   car                     0        0          8
FOOD = "eat obj rice 4, eat obj bread 2, cook obj rice 2, drive obj car 8"


def g2(*cells):
    return 2 * sum(seen * log(seen / expected) for seen, expected in cells)


RICE_EAT = g2((4, 2.25), (2, 3.75), (2, 3.75), (8, 6.25))
RICE_COOK = g2((2, 0.75), (4, 5.25), (10, 8.75))
BREAD_EAT = g2((2, 0.75), (4, 5.25), (10, 8.75))
COSINE = RICE_EAT / sqrt(RICE_EAT**2 + RICE_COOK**2)  # of rice and bread
MINMAX = min(RICE_EAT, BREAD_EAT) / (max(RICE_EAT, BREAD_EAT) + RICE_COOK)


@pytest.fixture(scope="module")
def food(tmp_path_factory):
    return selpref.Model(make_model(tmp_path_factory.mktemp("food") / "model", FOOD))


def test_log_likelihood_is_dunnings():
    value = pl.select(log_likelihood(*map(pl.lit, (4, 6, 6, 16)))).item()
    assert value == pytest.approx(RICE_EAT)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", (4 * COSINE + 2) / 2),
        ("divide=weights", (4 * COSINE + 2) / 6),
        ("weights=uniform", (COSINE + 1) / 2),
        ("weights=discriminativity", (log(3 / 2) * COSINE + log(3)) / 2),
        ("measure=jaccard", (4 * 1 / 2 + 2) / 2),
        ("measure=minmax", (4 * MINMAX + 2) / 2),
        ("size=2", (4 + 2) / 2),  # without cook-obj, rice and bread point the same way
    ],
)
def test_equation_4_by_hand(food, options, expected):
    fit = food.score("eat", "patient", "bread", scorer=f"similarity:{options}")
    assert fit == pytest.approx(expected)


def test_a_noun_like_no_seen_head_scores_zero_and_an_unknown_one_nothing(food):
    assert food.score("eat", "patient", "car", scorer="similarity") == 0
    assert food.score("eat", "patient", "blicket", scorer="similarity") is None
    assert food.score("eat", "agent", "rice", scorer="similarity") is None


def test_plain_context_words_cannot_tell_hunter_from_deer(tmp_path):
    """Figure 2 of the paper."""
    figure = (
        "shoot obj deer 10, escape subj deer 12, shoot subj hunter 10, escape obj hunter 12, "
        "drive obj car 30"
    )
    model = selpref.Model(make_model(tmp_path / "model", figure))

    def fits(scorer):
        return [model.score("shoot", "agent", noun, scorer=scorer) for noun in ("hunter", "deer")]

    assert fits("similarity:dimensions=words") == pytest.approx([10, 10])
    assert fits("similarity") == pytest.approx([10, 0])


def test_frequency_ignores_the_verb(food):
    fits = [food.score(verb, "agent", "rice", scorer="frequency") for verb in ("eat", "drive")]
    assert fits == pytest.approx([log(6, 10)] * 2)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("similar", "unknown scorer 'similar'"),
        ("similarity:metric=x", "no option 'metric'"),
        ("similarity:measure=dice", "cosine, jaccard, minmax"),
        ("similarity:size=many", "give a number"),
    ],
)
def test_a_wrong_scorer_is_named(food, spec, message):
    with pytest.raises(selpref.InputError, match=message):
        food.scorer(spec)
