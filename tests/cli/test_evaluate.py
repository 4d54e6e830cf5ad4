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


def test_a_code_for_no_answer_is_not_averaged_in(evaluate):
    _, out, err = evaluate(CLEAN + CLEAN.partition("\n")[2] + "buy,obj,rifle,99\n")
    assert pl.read_csv(io.StringIO(out))["value"][0] == pytest.approx(0.8)
    assert "ratings.csv: Left out 1 rating off the scale of 1 to 7: 99" in err


def test_a_file_for_each_participant_is_one_data_set(run, hunt, tmp_path):
    for name in "ab":
        trials = [
            {"trial_type": "survey-likert", "response": {"Q0": at}, "verb": "buy", "noun": noun}
            for at, noun in enumerate(["rifle", "forest", "lion", "deer"])
        ]
        (tmp_path / f"{name}.json").write_text(json.dumps(trials))
    options = ["--model", hunt.store.path, "--scorer", "frequency", "--role", "patient"]
    results = pl.read_csv(run("evaluate", tmp_path, *options).out.encode())
    assert results["metric"].to_list() == ["rho", "split_half"]
    assert results["value"].to_list() == pytest.approx([0.8, 1])


def test_a_column_of_labels_can_mark_the_typical_rows(evaluate):
    content = "verb,role,noun,label\nbuy,obj,deer,good\nbuy,obj,rifle,bad\n"
    out = evaluate(content, "--typical", "label=good")[1]
    assert pl.read_csv(io.StringIO(out)).select("metric", "value").row(0) == ("accuracy", 1)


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
