import io
import json

import polars as pl
import pytest
from evaluation_corpus import build_store, write_conllu

from selpref.cli import main

CLEAN = "verb,role,noun,rating\neat,obj,crumb,1.5\neat,obj,bun,2\neat,obj,fig,3\neat,obj,pear,7\n"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return build_store(tmp_path_factory.mktemp("evaluate")).path


@pytest.fixture
def run(model, tmp_path, monkeypatch, capsys):
    def run(content, *options, command=("evaluate", "ratings.csv")):
        (tmp_path / "ratings.csv").write_bytes(content.encode())
        with pytest.raises(SystemExit) as stop:
            main([*command, "--model", str(model), "--scorer", "frequency", *options])
        return stop.value.code, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, []),
        ("\ufeffPilot\r\n\r\n" + CLEAN.upper().translate(str.maketrans(",.", ";,")), []),
        (CLEAN.replace("rating", "score").replace("obj", "A1"), []),
        (CLEAN.replace("noun,rating", "N,^M$"), ["--noun-column", "n", "--rating-column", "^M$"]),
        (
            CLEAN.partition("\n")[2].replace("obj,", "").replace(",", "\t"),
            ["--header", "verb,noun,rating", "--role", "patient"],
        ),
    ],
)
def test_any_layout_gives_the_same_result(run, content, options):
    code, out, _ = run(content, *options)
    assert code == 0
    result = pl.read_csv(io.StringIO(out)).select("data", "metric", "n", "coverage", "value", "p")
    assert result.rows() == [pytest.approx(("ratings.csv", "rho", 4, 1, 0.8, 0.2))]


def test_json_and_latex(run, tmp_path):
    assert json.loads(run(CLEAN, "--format", "json")[1])[0]["value"] == pytest.approx(0.8)
    run(CLEAN, "-o", "results.tex")
    assert "rho & 4 & 1.000 & 0.800" in (tmp_path / "results.tex").read_text("utf-8")


def test_a_plot_takes_names_as_text(run, tmp_path):
    content = "verb,role,noun,rating,$\\x$\n" + CLEAN.partition("\n")[2].replace("\n", ",1\n")
    assert run(content, "--predictions", "$\\x$", "--plot", "fit.svg")[0] == 0
    assert "ρ = 0.800" in (tmp_path / "fit.svg").read_text("utf-8")


def test_averaging_is_announced(run):
    assert "8 rows were averaged into 4 items" in run(CLEAN + CLEAN.partition("\n")[2])[2]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("Title\n" + CLEAN.replace(",3", ",x"), [], "ratings.csv, line 5: 'x'"),
        (CLEAN.replace("obj,fig", "boss,fig"), [], "ratings.csv, line 4: unknown role 'boss'"),
        (CLEAN, ["-o", "ratings.csv"], "--overwrite"),
        (CLEAN, ["--plot", "ratings.csv"], ".png"),
    ],
)
def test_errors(run, tmp_path, content, options, message):
    code, out, err = run(content, *options)
    assert (code, out) == (1, "")
    assert message in err
    assert (tmp_path / "ratings.csv").read_text("utf-8") == content


def test_pseudo_disambiguation_on_the_training_text_warns(run, tmp_path):
    write_conllu(tmp_path / "old.conllu", {"eat": {"pear": 1}})
    code, out, err = run("", command=("pseudo-disambiguate", "old.conllu"))
    assert code == 0
    assert pl.read_csv(io.StringIO(out))["group"].to_list() == ["all", "seen"]
    assert "Was it built from this text?" in err
