import polars as pl
import pytest

from selpref.errors import InputError
from selpref.items.labels import read_labels


def table(text):
    """Rows part at a slash and cells at a space. A dash is an empty cell."""
    header, *rows = ([None if c == "-" else c for c in row.split()] for row in text.split("/"))
    return pl.DataFrame(rows, dict.fromkeys(header, pl.String), orient="row")


def told(labels):
    rows = labels.rows.select("item", "condition", "filler").rows()
    return " / ".join(f"{'*' * filler}{item} {condition}" for item, condition, filler in rows)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("item cond/1a x/1b y/2a X./2b y", "1 x / 1 y / 2 x / 2 y"),
        ("item/1a/1b/2-a/2-b/F1", "1 a / 1 b / 2 a / 2 b / *F1 filler"),
        ("item cond/1a x/1a y/1b x/1b y", "1a x / 1a y / 1b x / 1b y"),
        ("item cond/1 x/- y/2 x/- y", "1 x / 1 y / 2 x / 2 y"),
        ("item cond/1 x/- y/- Filler/- -", "1 x / 1 y / *filler_1 Filler / *filler_2 filler"),
        ("item cond/1 x/1 y/- x/- y", "1 x / 1 y / *filler_1 x / *filler_2 y"),
        ("item cond/1 x/1 y/- catch", "1 x / 1 y / *filler_1 catch"),
        ("item cond/1 x/1 y/1 filler_bad/9 -", "1 x / 1 y / *filler_1 filler_bad / *9 filler"),
        ("item cond type/1 x exp/1 y exp/2 x filler", "1 x / 1 y / *2 x"),
        ("item cond filler/1 x 0/1 y 0/2 x 1", "1 x / 1 y / *2 x"),
        ("item cond/1 fulfilled/1 filled", "1 fulfilled / 1 filled"),
        (
            "item cond/1 x/- y/2 x/- y/3 x/- y/- other/- other",
            "1 x / 1 y / 2 x / 2 y / 3 x / 3 y / *filler_1 other / *filler_2 other",
        ),
    ],
)
def test_items_conditions_and_fillers(text, right):
    assert told(read_labels(table(text))) == right


def test_factors_are_found_or_named():
    rows = [f"{n} {n}{a}{b} {a} {b}" for n in "12" for a in "pq" for b in "xy"]
    draft = table("/".join(["item text fit voice", *rows, "- so - -"]))
    for labels in (read_labels(draft), read_labels(draft, condition="fit,voice")):
        assert labels.factors.rows()[2:4] == [("q", "x"), ("q", "y")]
        assert labels.factors.columns == ["fit", "voice"]
        assert told(labels).endswith("2 q y / *filler_1 filler")


def test_columns_stand_for_conditions():
    labels = read_labels(table("item a b/7 s t/- u -"), columns=[["a"], ["b"]])
    assert told(labels) == "7 a / 7 b / *filler_1 filler / *filler_1 filler"
    assert labels.rows["row"].to_list() == [0, 0, 1, 1]
    assert told(read_labels(table("a b/s t"), columns=[["a"], ["b"]])) == "1 a / 1 b"


def test_experiments_may_share_their_numbers():
    draft = table("study item cond/A 1 x/A 1 y/B 1 x/B 1 y")
    assert told(read_labels(draft, "study,item")) == "A 1 x / A 1 y / B 1 x / B 1 y"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("item cond/1 x/1 y/1 x", "row 3: item 1 has the condition 'x' twice"),
        ("item cond/1 x/- y/- x/- y/3 x/- y", "row 3: item 1 has the condition 'x' twice"),
        ("item cond/1 x/1 -", "row 2: the condition is empty"),
        ("item text/1 s/2 t", "no column 'condition'"),
        ("cond/x/y", "no column 'item'"),
    ],
)
def test_faulty_labels_are_refused(text, said):
    with pytest.raises(InputError, match=said):
        read_labels(table(text))
