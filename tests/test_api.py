import inspect
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

import selpref
from selpref import api


def test_the_papers_table_1_comes_out_in_order(english):
    for scorer in ("default", "similarity"):
        hunter, deer = (
            {r: english.score("shoot", r, noun, scorer=scorer) for r in ("agent", "patient")}
            for noun in ("hunter", "deer")
        )
        assert hunter["agent"] > deer["agent"]
        assert deer["patient"] > hunter["patient"]


@pytest.mark.parametrize("role", ["AGENT", " A0", "arg0", "nsubj", "subject", "subj"])
def test_roles_have_many_spellings(hunt, role):
    assert hunt.score("shoot", role, "poacher") == hunt.score("shoot", "agent", "poacher") > 0


def test_an_unknown_role_is_an_error(hunt):
    with pytest.raises(selpref.InputError, match=r"^unknown role 'actor'"):
        hunt.score("shoot", "actor", "hunter")
    with pytest.raises(selpref.InputError, match="unknown role 'actor'"):
        hunt.score("shoot", "patient", "deer", given={"actor": "hunter"})


def test_a_table_keeps_its_rows_and_columns(hunt):
    table = pl.DataFrame(
        {
            "Noun": ["Hunters", None, "blicket", "deer"],
            "id": ["007", "2", "3", "4"],
            "VERB": ["shoot"] * 4,
            "role": ["agent", "agent", "agent", " "],
            "given_name": ["Ada"] * 4,
        }
    )
    scored = hunt.score_table(table, scorer="similarity")
    assert scored.drop("fit", "note").equals(table)
    fit = hunt.score("shoot", "agent", "hunter", scorer="similarity")
    assert scored.select("fit", "note").rows() == [
        (fit, "read 'hunters' as 'hunter'"),
        (None, "the noun is empty"),
        (None, "'blicket' was not seen often enough to have a vector"),
        (None, "the role is empty"),
    ]


def test_pandas_comes_back_as_pandas(hunt):
    table = pd.DataFrame({"V": ["shoot"], "target": ["deer"]}, index=["x"])
    scored = hunt.score_table(table, columns={"verb": "V", "noun": "target"}, role="patient")
    assert scored.loc["x", "fit"] == hunt.score("shoot", "patient", "deer")


def test_a_scorer_says_when_it_ignores_given(hunt):
    table = pl.DataFrame({"verb": ["shoot"], "role": ["patient"], "noun": ["deer"]})
    scored = hunt.score_table(table, scorer="similarity", given={"agent": "hunter"})
    assert scored["note"].item() == "the given agent was not used"


def test_fillers_come_best_first_with_their_counts(hunt):
    best = hunt.fillers("shoot", "patient", top=2, scorer="similarity")
    assert best.select("noun", "count").rows() == [("deer", 10), ("lion", 4)]
    with pytest.raises(selpref.InputError, match="'blick' has no seen patient"):
        hunt.fillers("blick", "patient", scorer="similarity")


def test_extract_gives_logical_arguments_with_offsets():
    text = "Look.\n\nThe  deer was shot\nby a hunter."
    found = selpref.extract(text)
    assert found.select("verb", "slot", "head").rows() == [
        ("shoot", "obj", "deer"),
        ("shoot", "subj", "hunter"),
    ]
    spans = found.select("head_start", "head_end").rows()
    assert [text[start:end] for start, end in spans] == ["deer", "hunter"]
    assert selpref.extract("").is_empty()


def imported_by(code):
    script = f"import sys\ntry: {code}\nfinally: print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


@pytest.mark.parametrize(
    "code",
    [
        "import selpref; selpref.load().score('shoot', 'agent', 'hunter')",
        "from selpref.cli import main; main(['score', 'shoot', 'agent', 'hunter'])",
    ],
)
def test_scoring_a_triple_imports_no_more_than_it_needs(code):
    heavy = {"spacy", "scipy", "pandas", "torch", "onnxruntime", "tokenizers"}
    assert imported_by(code) & {*heavy, "selpref.encoder", "selpref.items"} == set()


def test_the_facade_spells_out_its_options():
    functions = inspect.getmembers(api, inspect.isfunction)
    functions += inspect.getmembers(api.Model, inspect.isfunction)
    ours = {name: each for name, each in functions if each.__module__ == api.__name__}
    assert ours.keys() >= {"build", "check", "design"}
    assert [name for name, each in ours.items() if inspect.getfullargspec(each).varkw] == []


@pytest.mark.parametrize("missing", ["NA", " NA ", "#N/A"])
@pytest.mark.parametrize("column", ["verb", "role", "noun", "given_agent"])
def test_rs_missing_value_scores_as_an_empty_cell(english, column, missing):
    row = {"verb": "eat", "role": "patient", "noun": "bread", "given_agent": "boy"}
    scored = english.score_table(pl.DataFrame([row | {column: missing}, row | {column: None}]))
    assert scored[column][0] == missing
    assert scored["fit", "note"].row(0) == scored["fit", "note"].row(1)


def test_a_role_is_given_once(hunt):
    with pytest.raises(selpref.InputError, match="the agent is given twice"):
        hunt.score("shoot", "patient", "deer", given={"agent": "hunter", "subject": "lion"})
    table = {"verb": ["shoot"], "noun": "deer", "given_agent": "hunter", "given_subj": "lion"}
    with pytest.raises(selpref.InputError, match="'given_agent' and 'given_subj' both give"):
        hunt.score_table(table, role="patient")


def test_rescoring_keeps_a_pandas_index_and_types(hunt):
    table = pd.DataFrame({"sentence": "The lion shot the deer.", "list": 1}, index=["x", "y"])
    scored = hunt.score_sentences(table.astype({"list": "category"}))
    scored.loc["y", "agent"] = "hunter"
    again = hunt.rescore(scored)
    pd.testing.assert_frame_equal(again[["list", "agent"]], scored[["list", "agent"]])
    assert again.loc["x", "fit"] == scored.loc["y", "fit"] < again.loc["y", "fit"]


def test_one_verb_to_rank_needs_no_list(hunt):
    assert hunt.verbs({"agent": "hunter"}, among="shoot")["verb"].to_list() == ["shoot"]


def test_extract_takes_a_column_with_empty_cells():
    texts = [None, "Cats eat fish."]
    for column in (texts, pl.Series(texts), pd.Series(texts)):
        assert selpref.extract(column)["document"].to_list() == ["2", "2"]
    with pytest.raises(selpref.InputError, match="type int is no text"):
        selpref.extract([7])
