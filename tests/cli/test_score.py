import io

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
