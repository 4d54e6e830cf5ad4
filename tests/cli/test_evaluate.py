import io
import json

import polars as pl
import pytest

# By frequency: forest < rifle < lion < deer.
CLEAN = """verb,role,noun,rating
buy,obj,rifle,1.5
buy,obj,forest,2
buy,obj,lion,3
buy,obj,deer,7
"""


@pytest.fixture
def evaluate(run, hunt, tmp_path, monkeypatch):
    def evaluate(content, *options):
        (tmp_path / "ratings.csv").write_bytes(content.encode())
        return run(
            "evaluate", "ratings.csv", "--model", hunt.store.path, "--scorer", "frequency", *options
        )

    monkeypatch.chdir(tmp_path)
    return evaluate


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
def test_any_layout_gives_the_same_result(evaluate, content, options):
    code, out, _ = evaluate(content, *options)
    assert code == 0
    result = pl.read_csv(io.StringIO(out)).select("data", "metric", "n", "coverage", "value", "p")
    assert result.rows() == [pytest.approx(("ratings.csv", "rho", 4, 1, 0.8, 0.2))]


def test_json_and_latex(evaluate, tmp_path):
    assert json.loads(evaluate(CLEAN, "--format", "json")[1])[0]["value"] == pytest.approx(0.8)
    evaluate(CLEAN, "-o", "results.tex")
    assert "rho & 4 & 1.000 & 0.800" in (tmp_path / "results.tex").read_text("utf-8")


def test_a_plot_takes_names_as_text(evaluate, tmp_path):
    content = "verb,role,noun,rating,$\\x$\n" + CLEAN.partition("\n")[2].replace("\n", ",1\n")
    assert evaluate(content, "--predictions", "$\\x$", "--plot", "fit.svg")[0] == 0
    assert "ρ = 0.800" in (tmp_path / "fit.svg").read_text("utf-8")


def test_averaging_is_announced(evaluate):
    assert "8 rows were averaged into 4 items" in evaluate(CLEAN + CLEAN.partition("\n")[2])[2]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("Title\n" + CLEAN.replace(",3", ",x"), [], "ratings.csv, line 5: 'x'"),
        (CLEAN.replace("obj,lion", "boss,lion"), [], "ratings.csv, line 4: unknown role 'boss'"),
        (CLEAN, ["-o", "ratings.csv"], "--overwrite"),
        (CLEAN, ["--plot", "ratings.csv"], ".png"),
    ],
)
def test_errors(evaluate, tmp_path, content, options, message):
    code, out, err = evaluate(content, *options)
    assert (code, out) == (1, "")
    assert message in err
    assert (tmp_path / "ratings.csv").read_text("utf-8") == content


def test_pseudo_disambiguation_on_the_training_text_warns(run, hunt, tmp_path):
    text = tmp_path / "old.conllu"
    rows = ["1 shoot shoot VERB _ _ 0 root _ _", "2 deer deer NOUN _ _ 1 obj _ _", ""]
    text.write_text("\n".join(rows).replace(" ", "\t"), "utf-8")
    code, out, err = run(
        "pseudo-disambiguate", text, "--model", hunt.store.path, "--scorer", "similarity"
    )
    assert code == 0
    assert pl.read_csv(io.StringIO(out)).select("group", "value").rows() == [
        ("all", 1),
        ("seen", 1),
    ]
    assert "Was it built from this text?" in err
