from pathlib import Path

import polars as pl
import pytest
from models import make_model

import selpref
from selpref.store import counts

TRIPLES = """
    cut subj cook 4, cut obj bread 3, cut pp:with knife 2, cut using knife 1, cut pp:with axe 3,
    look pp:at bread 3, look pp:in box 16, look pp:for knife 1, have obj bread 9
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return make_model(tmp_path_factory.mktemp("counts") / "model", TRIPLES)


@pytest.mark.parametrize(
    ("filters", "total"),
    [
        ({}, 42),
        ({"verbs": "cut"}, 13),
        ({"verbs": ["cut", "look"], "heads": "bread"}, 6),
        ({"verbs": pl.Series(["look", None]), "slots": ("pp:at", "obj")}, 3),
        ({"verbs": []}, 0),
        ({"kinds": "name"}, 0),
        ({"pos": "NOUN"}, 0),
    ],
)
def test_a_filter_is_one_value_or_several(store, filters, total):
    assert counts.scan_triples(store, **filters).collect()["count"].sum() == total


def test_a_role_pools_its_slots(store):
    seen = counts.seen_heads(store, ["cut"], "instrument")
    assert seen.rows() == [("cut", "axe", 3), ("cut", "knife", 3)]


def test_the_commonest_heads_leave_out_those_of_auxiliaries(store):
    heads = counts.commonest(counts.scan_content_verbs(store), "head").collect()
    assert heads.rows() == [("box", 16), ("bread", 6), ("cook", 4), ("knife", 4), ("axe", 3)]


def test_a_verb_governs_a_frequent_preposition_but_never_in(store):
    assert counts.governed_prepositions(store, "look").rows() == [("look", "at")]


def test_each_asked_row_gets_its_own_sum(store):
    asked = pl.DataFrame({"head": ["knife", "sock", None, "bread", "knife"]})
    rows = counts.scan_triples(store).collect()
    assert counts.matching(asked, rows, "head").to_list() == [4, 0, 0, 15, 4]


def test_only_the_store_reads_triples_by_name():
    files = Path(selpref.__file__).parent.rglob("*.py")
    readers = [file.name for file in files if 'scan("triples")' in file.read_text("utf-8")]
    assert readers == ["counts.py"]
