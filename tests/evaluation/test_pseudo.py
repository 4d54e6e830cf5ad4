import polars as pl
import pytest

from selpref import Model
from selpref.errors import InputError
from selpref.evaluation import pseudo_items

HELD_OUT = {"eat": ["pear", "fig", "bun", "zyzzyva"], "tie": ["wire"]}


def arguments():
    rows = [(verb, noun) for verb, nouns in HELD_OUT.items() for noun in nouns]
    table = pl.DataFrame(rows * 2, schema=["verb", "head"], orient="row")
    return [table.with_columns(pos=pl.lit("VERB"), slot=pl.lit("obj"), kind=pl.lit("common"))]


def test_confounders_are_matched_unattested_and_as_unseen_as_the_noun(store):
    drawn = pl.concat(pseudo_items(store, arguments(), seed=seed) for seed in range(20))
    found = {key: set(part["confounder"]) for key, part in drawn.group_by("verb", "noun", "seen")}
    assert found == {  # nothing is as rare as bun, and the model lacks zyzzyva
        ("eat", "pear", True): {"plum", "rope", "cord", "wire"},
        ("eat", "fig", False): {"rope", "cord", "wire"},
        ("tie", "wire", False): {"pear", "plum", "fig"},
    }
    assert drawn.height == 20 * 3


def test_a_seed_fixes_the_sample(store):
    first, again = (pseudo_items(store, arguments(), sample=2, seed=3) for _ in range(2))
    assert first.height == 2
    assert first.equals(again)


def test_similarity_generalises_to_unseen_pairs(store, tmp_path):
    sentence = "1\t{0}\t{0}\tVERB\t_\t_\t0\troot\t_\t_\n2\t{1}\t{1}\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
    pairs = [("eat", "pear"), ("eat", "plum"), ("eat", "fig"), ("tie", "wire"), ("eat", "pear")]
    text = tmp_path / "new.conllu"
    text.write_text("".join(sentence.format(*pair) for pair in pairs), "utf-8")
    results = Model(store).pseudo_disambiguate(text, scorers="similarity", resamples=50)
    expected = [("all", 4, 1.0), ("seen", 2, 1.0), ("unseen", 2, 1.0)]
    assert results.select("group", "n", "value").rows() == expected


def test_nothing_to_test(store):
    with pytest.raises(InputError, match="use more text"):
        pseudo_items(store, arguments(), roles="agent")
