import polars as pl
import pytest

from selpref import InputError
from selpref.items import Shape
from selpref.items.uses import guess_uses

SENTENCE = "The cook peeled the onion."


@pytest.mark.parametrize(
    ("row", "uses"),
    [
        ({"subject": "p1", "verb": "eat", "role": "A1", "noun": "hay"}, ",verb,role,noun"),
        ({"Item": 1, "verb": "peel", "Sentence": SENTENCE}, "item,verb,sentence"),
        ({"item": 1, "set": "a", "cond": "x", "plausibility": "y"}, "item,,condition,"),
        ({"subject": "cow", "verb": "ate", "object": "hay", "filler": 0}, "agent,verb,patient,"),
        ({"subject": 12, "verb": "ate", "object": "hay", "typical": "yes"}, ",verb,patient,"),
        ({"verb": "ate", "good": "the fresh hay", "bad": "a rock"}, "verb,patient,patient"),
        ({"verb": "sat", "preposition": "on", "oblique": "mat"}, "verb,preposition,oblique"),
        ({"verb": "ate", "object": "hay", "preposition": "on"}, "verb,patient,"),
        ({"Plausible": SENTENCE, "Implausible": SENTENCE}, "version,version"),
        (
            {"subject": "Cows", "verb": "ate", "good": "hay", "bad": "tar", "rest": "today"},
            "sentence,sentence,version,version,sentence",
        ),
    ],
)
def test_headings_and_cells_tell_what_columns_hold(row, uses):
    assert ",".join(guess_uses(pl.DataFrame([row]))) == uses


def test_versions_are_one_region_whatever_else_stands_between_them():
    uses = ["sentence", "version", "item", "", "version", "sentence", "version", "version"]
    shape = Shape.of_uses(list("abcdefgh"), uses)
    assert shape == Shape([["a"], ["b", "e"], ["f"], ["g", "h"]], item="c")


def test_a_shape_is_guessed_only_where_none_is_named_and_the_headings_show_one():
    table = pl.DataFrame({"sentence": [SENTENCE], "text": SENTENCE})
    assert Shape(item="n").or_guessed(table) == Shape([["sentence"]], item="n")
    assert Shape("text").or_guessed(table) == Shape("text")
    assert Shape().or_guessed(pl.DataFrame({"good": ["hay"], "bad": ["tar"]})) == Shape()


def test_versions_of_a_sentence_are_not_joined_as_its_regions(hunt):
    table = pl.DataFrame({"a": [SENTENCE], "b": "The cook peeled the stove."})
    with pytest.raises(InputError, match="`sentence=a/b`"):
        hunt.score_sentences(table, ["a", "b"])


def test_a_second_column_of_verbs_is_never_ignored(hunt):
    table = pl.DataFrame({"a": ["shoot"], "b": "track", "noun": "deer"})
    with pytest.raises(InputError, match="one column of verbs"):
        hunt.check(table, verb=["a", "b"], role="patient")


def test_ratings_are_not_taken_for_conditions(hunt):
    table = pl.DataFrame(
        {"verb": "shoot", "good": "deer", "bad": "rifle", "Plausibility": range(6)}
    )
    assert hunt.check(table, suggestions=0).conditions["condition"].to_list() == ["good", "bad"]
