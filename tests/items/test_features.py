from math import log2

import polars as pl
import pytest

from selpref import InputError
from selpref.items.features import Features
from selpref.store import Store

ARGUMENTS = pl.DataFrame(
    [
        ("shoot", "VERB", "obj", "common", "deer", "deer"),
        ("shoot", "VERB", "obj", "common", "rifle", "rifles"),
        ("shoot", "VERB", "comp", "clause", "escape", "escape"),
    ],
    ["verb", "pos", "slot", "kind", "head", "head_form"],
    orient="row",
)


def test_counts_probability_and_pmi(hunt):
    found = Features(hunt.store, "en").add_to(ARGUMENTS)
    # Deer are 10 of the 15 objects of "shoot", and 13 of all 37 objects.
    assert found["count", "log_probability", "pmi"].rows() == [
        pytest.approx((10, log2(10 / 15), log2(10 / 15 / (13 / 37)))),
        (0, None, None),
        (0, None, None),
    ]
    assert found["fit"][0] == pytest.approx(hunt.score("shoot", "patient", "deer"))
    assert found["fit", "note"].row(2) == (None, "only a verb's nouns have a fit")


def test_a_pruned_model_does_not_claim_that_a_dropped_triple_was_unseen(hunt):
    pruned = Store(hunt.store.path, hunt.store.manifest | {"pruning": {"triples": "rare ones"}})
    assert Features(pruned, "en", features="count").add_to(ARGUMENTS)["count"].to_list() == [
        10,
        0,
        None,
    ]


def test_features_and_scorers_are_chosen(hunt):
    found = Features(hunt.store, "en", ["default", "frequency"], "pmi").add_to(ARGUMENTS)
    assert found.columns[ARGUMENTS.width :] == ["fit_default", "fit_frequency", "pmi", "note"]


def test_another_language_is_refused(hunt):
    with pytest.raises(InputError, match="`model`"):
        Features(hunt.store, "de")
