from math import log

import numpy as np
import pytest
from models import make_model

import selpref
from selpref.scorers.clusters import maximise


def test_one_step_by_hand():
    # One slot, with the classes at 3 : 1. p(noun|c) is .8 and .4 for rice, .2 and .6 for tea.
    by_slot, by_noun = np.float32([[3, 1]]), np.float32([[8, 4], [2, 6]])
    pairs = np.array([0, 0]), np.array([0, 1]), np.array([7, 2])
    by_slot, by_noun = maximise(by_slot, by_noun, *pairs, 1)
    # Rice's 7 are shared as 2.4 : .4, and tea's 2 as .6 : .6.
    assert by_noun == pytest.approx(np.array([[6, 1], [1, 1]]))
    assert by_slot == pytest.approx(np.array([[7, 2]]))


def test_enough_classes_give_back_the_counts(tmp_path):
    triples = "eat obj rice 30, eat obj bread 10, drive obj car 20, "
    triples += "sit pp:in car 6, sit pp:on chair 2"
    model = selpref.Model(make_model(tmp_path / "model", triples))

    def fit(*triple):
        return model.score(*triple, scorer="clusters")

    assert fit("eat", "patient", "rice") == pytest.approx(log(30 / 40), abs=0.1)
    assert fit("sit", "location", "chair") == pytest.approx(log(2 / 8), abs=0.1)
    assert fit("eat", "patient", "car") < log(0.01)


def test_training_repeats(tmp_path):
    first, second = (make_model(tmp_path / name).manifest["files"] for name in "ab")
    for file in ("cluster_slots.parquet", "cluster_nouns.parquet"):
        assert first[file] == second[file]
