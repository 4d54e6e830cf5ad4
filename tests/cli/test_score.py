import io
import json

import polars as pl
import pytest


@pytest.fixture
def score(run, hunt):
    return lambda *words: run("score", *words, "--model", hunt.store.path, "--scorer", "frequency")


def test_one_triple_is_csv_in_a_pipe(score):
    table = pl.read_csv(io.StringIO(score("shoot", "agent", "the lions").out))
    assert table.row(0) == (
        "shoot",
        "agent",
        "the lions",
        pytest.approx(1.079, abs=1e-3),
        "read 'the lions' as 'lion'",
    )


def test_a_file_keeps_its_own_cells(score, tmp_path):
    (tmp_path / "in.csv").write_text("id;Target;Verb\n007;null;shoot\nNA;;shoot\n")
    arguments = ["--noun-column", "target", "--role", "agent"]
    assert score("--file", tmp_path / "in.csv", *arguments).out.splitlines() == [
        "id,Target,Verb,fit,note",
        "007,null,shoot,,'null' was not seen as a common noun",
        "NA,,shoot,,the noun is empty",
    ]


def test_an_unknown_role_names_the_file_and_line(score, tmp_path):
    (tmp_path / "in.csv").write_text("verb,role,noun\nshoot,agent,deer\nshoot,actor,deer\n")
    result = score("--file", tmp_path / "in.csv")
    assert (result.status, result.out, len(result.err.splitlines())) == (1, "", 1)
    assert all(part in result.err for part in ("in.csv", "line 3", "unknown role 'actor'"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["shoot", "agent"], "a verb, a role and a noun"), (["--file", "gone.csv"], "gone.csv")],
)
def test_bad_arguments_get_one_message(score, arguments, message):
    result = score(*arguments)
    assert result.status == 1
    assert message in result.err


def test_fillers(run, hunt):
    result = run("fillers", "shoot", "patient", "-n", 1, "--model", hunt.store.path)
    assert pl.read_csv(io.StringIO(result.out))["noun", "count"].rows() == [("deer", 10)]


def test_sentences_in_regions_are_scored_corrected_and_scored_again(score, tmp_path):
    source, scored = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("id;r1;r2;r3\n007;the hunters;shot;a deer\n", encoding="utf-8")
    score("--file", source, "--sentence", "r1,r2", "--sentence", "R3", "-o", scored)
    first = pl.read_csv(scored, separator=";", infer_schema=False)
    assert first["id", "verb", "agent", "patient"].row(0) == ("007", "shoot", "hunter", "deer")
    first.with_columns(patient=pl.lit("lion")).write_csv(scored, separator=";")
    again = pl.read_csv(io.StringIO(score("--file", scored, "--rescore").out))
    assert again.columns == first.columns
    assert again["patient_fit"].item() == pytest.approx(1.079, abs=1e-3)


def test_one_column_in_two_roles_is_asked_for_in_either_way(score, tmp_path):
    (tmp_path / "in.csv").write_text("verb,noun\nshoot,deer\n", encoding="utf-8")
    by_column = score("--file", tmp_path / "in.csv", "--agent", "noun", "--patient", "noun")
    assert by_column.out.startswith("verb,noun,agent_fit,patient_fit,difference,note")
    assert score("--file", tmp_path / "in.csv", "--role", "agent,patient") == by_column


@pytest.mark.parametrize(
    "arguments",
    [
        ["--file", "in.csv", "--sentence", "s", "--agent", "a"],
        ["--file", "in.csv", "--patient", "p", "--given", "agent=cow"],
        ["--file", "in.csv", "--rescore", "--verb-column", "v"],
        ["shoot", "agent", "deer", "--sentence", "s"],
    ],
)
def test_an_option_is_never_ignored(score, arguments):
    result = score(*arguments)
    assert result.status == 1
    assert "does not go with" in result.err


def test_evidence_is_columns_in_a_pipe_and_lines_for_a_reader(run, hunt):
    command = ["score", "shoot", "patient", "lion", "--explain", "--model", hunt.store.path]
    table = pl.read_csv(io.StringIO(run(*command).out))
    assert table["count"].item() == 4
    lines = [" ".join(line.split()) for line in run(*command, "--format", "table").out.splitlines()]
    assert {f"fit {table['fit'].item():.2f}", "times seen 4"} <= set(lines)
    assert "only the default" in run(*command, "--scorer", "frequency").err


def test_json_lines_come_back_with_their_types(score, hunt, tmp_path):
    rows = [
        {"id": 7, "tags": ["a"], "verb": "shoot", "role": "agent", "noun": "lion"},
        {"id": "007", "verb": "shoot", "role": "agent", "noun": None},
    ]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    assert score("--file", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl").status == 0
    fit = hunt.score("shoot", "agent", "lion", scorer="frequency")
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())) == [
        rows[0] | {"fit": fit, "note": None},
        rows[1] | {"tags": None, "fit": None, "note": "the noun is empty"},
    ]


def test_a_guessed_shape_is_told_as_options_that_give_the_same(score, tmp_path):
    (file := tmp_path / "in.csv").write_text("Subject,Verb,Good,Bad\nlion,shot,deer,rifle\n")
    guessed = score("--file", file)
    options = "--verb-column Verb --agent Subject --patient Good,Bad"
    assert guessed.err == f"{file}: read as with {options}\n"
    assert score("--file", file, *options.split()) == (0, guessed.out, "")


def test_a_reader_sees_each_sentences_fit_and_reading(run, tmp_path):
    (file := tmp_path / "in.csv").write_text("sentence\nThe baker sliced the cloud.\n")
    heading, _, row = run("score", "-f", file, "--explain", "--format", "table").out.splitlines()
    assert heading.split() == ["sentence", "fit", "weakest_word", "reading", "note"]
    assert "slice: agent baker (" in row
