import io

import polars as pl
import pytest


def table(text):
    return pl.read_csv(io.StringIO(text))


@pytest.mark.parametrize("content", ["bake\n", "Verb\r\nbake\r\n", "verb;agent\nbake;cook\n"])
def test_a_list_of_verbs_needs_no_header(run, tmp_path, content):
    (verbs := tmp_path / "verbs.txt").write_text(content, "utf-8")
    assert table(run("design", "-f", verbs).out)["verb"].to_list() == ["bake", "bake"]


def test_a_pipe_gets_lists_and_failures_are_told(run):
    result = run("design", "drink", "blorf", "--band", "good=5:7", "--band", "implausible")
    assert table(result.out).select("list", "condition").rows() == [(1, "good"), (2, "implausible")]
    assert "No item for blorf" in result.err
    assert run("design", "blorf").status == 1


def test_bands_and_templates_are_named(run):
    bands = ["--band", "implausible", "--band", "plausible,odd=2.5:5"]
    assert set(table(run("design", "drink", *bands).out)["condition"]) == {
        "implausible",
        "plausible",
        "odd",
    }
    templates = [
        "--template",
        "past=We {verb:past} the {noun}.",
        "--template",
        "We {verb} the {noun}.",
    ]
    assert set(table(run("design", "drink", *templates).out)["template"]) == {"past", "b"}


@pytest.mark.parametrize("name", ["study", "study.csv"])
def test_output_is_not_replaced_unasked(run, tmp_path, name):
    output = tmp_path / name
    assert run("design", "drink", "-o", output).status == 0
    file = output / "list_1.csv" if output.is_dir() else output
    assert "--overwrite" in run("design", "read", "-o", output).err
    assert "drink" in file.read_text("utf-8")
    run("design", "read", "-o", output, "--overwrite")
    assert "drink" not in file.read_text("utf-8")


def test_own_words_and_norms(run, tmp_path):
    (words := tmp_path / "words.txt").write_text("coffee\nstatue\ntemple\n", "utf-8")
    (norms := tmp_path / "norms.csv").write_text(
        "Word;AoA\ncoffee;4,9\nstatue;9,5\ntemple;5,2\n", "utf-8"
    )
    options = ["--words", words, "--norms", norms, "--match", "AoA=1", "--match", "frequency=1"]
    found = table(run("design", "drink", *options).out)
    assert found.select("word", "aoa").rows() == [("coffee", 4.9), ("temple", 5.2)]
    norms.write_text("Word;AoA\ncoffee;4,9\nstatue;oops\ntemple;5,2\n", "utf-8")
    assert "norms.csv, line 3" in run("design", "drink", *options).err


def test_check_reports_and_saves(run, tmp_path):
    (draft := tmp_path / "draft.csv").write_text(
        "verb,good,bad\ndrink,coffee,statue\nread,novel,poem\n", "utf-8"
    )
    options = ["--patient", "good,bad", "--expect", "good>bad"]
    report = run("check", draft, *options, "-o", tmp_path / "report").out
    assert "1 of 2 items have a clear contrast" in report
    assert pl.read_csv(tmp_path / "report" / "suggestions.csv")["replace"][0] == "poem"
    assert table(run("check", draft, *options, "--format", "csv").out)["verdict"][0] == "ok"
    guessed = run("check", draft, "--expect", "good>bad")
    assert "read as with --verb-column verb --patient good,bad" in guessed.err
    assert guessed.out == run("check", draft, *options).out
    draft.write_text("a,b\ndrink,coffee\n", "utf-8")
    assert "--sentence" in run("check", draft).err
