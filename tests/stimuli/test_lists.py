import io
from itertools import groupby, product

import polars as pl
import pytest

import selpref
from selpref.errors import InputError
from selpref.tables import read_table


def items(count, conditions="ab", first=1):
    numbers = range(first, first + count)
    rows = [(str(n), c, f"Text {n}{c}.") for n, c in product(numbers, conditions)]
    return pl.DataFrame(rows, ["item", "condition", "sentence"], orient="row")


def longest_run(lists):
    runs = groupby(lists.select("list", "condition").rows())
    return max(len(list(run)) for (_, condition), run in runs if condition != "filler")


def dealt(run, tmp_path, content, *options):
    (file := tmp_path / "items.csv").write_text(content, "utf-8")
    result = run("lists", file, "--no-shuffle", *options)
    assert result.status == 0, result.err
    return pl.read_csv(io.StringIO(result.out), infer_schema=False)


@pytest.mark.filterwarnings("error")
def test_lists_are_a_latin_square_with_the_fillers_in_each():
    lists = selpref.lists(items(12, "abc"), fillers=["One.", "Two."])
    assert lists.columns == ["list", "position", "item", "condition", "sentence"]
    assert lists["position"].to_list() == [*range(1, 15)] * 3
    assert lists.select("list", "item").n_unique() == 42
    assert lists["sentence"].n_unique() == 38
    counts = lists.group_by("list", "condition").len().select("condition", "len").unique()
    assert dict(counts.rows()) == {"a": 4, "b": 4, "c": 4, "filler": 2}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("conditions", "limit"), list(product(["ab", "abcd"], [1, 2, 3])))
def test_runs_are_limited_for_any_seed(conditions, limit):
    for seed in range(10):
        lists = selpref.lists(items(24, conditions), max_run=limit, seed=seed, fillers=["F."])
        assert longest_run(lists) <= limit


def test_a_seed_fixes_the_order_and_not_the_square():
    first, again, other = (selpref.lists(items(12), seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)
    assert set(first["list", "sentence"].rows()) == set(other["list", "sentence"].rows())


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (items(10, "abcd"), "10 items do not divide among the 4 conditions.*Add 2 or drop 2"),
        (items(4)[1:], "item 1 lacks a condition"),
        (items(2, "a"), "just one list"),
    ],
)
def test_an_imbalance_is_told(table, said):
    with pytest.warns(UserWarning, match=said):
        selpref.lists(table)


def test_a_limit_that_cannot_be_met_is_told_and_nearly_met():
    table = pl.concat([items(2), items(12, "c", first=3)])
    with pytest.warns(UserWarning, match="cannot be met, so there are up to 4"):
        assert longest_run(selpref.lists(table, max_run=2)) == 4


@pytest.mark.filterwarnings("error")
def test_experiments_share_the_lists():
    lists = selpref.lists(pl.concat([items(2), items(3, "xyz", first=3)]))
    assert lists.group_by("list", "condition").len()["len"].to_list() == [1] * 30


def test_lists_can_be_dealt_again():
    table = items(4).with_columns(position=5, list=pl.lit("mine"))
    lists = selpref.lists(table, fillers=["F."])
    assert lists.columns == ["list", "trial", *table.columns[:-1], "own_list"]
    again = selpref.lists(lists, seed=1)
    assert sorted(again["sentence"]) == sorted(lists["sentence"])


def test_practice_comes_first():
    table = pl.concat([items(8), items(2, ["practice"])])
    assert selpref.lists(table).filter(pl.col("position") < 3)["condition"].eq("practice").all()


def test_pandas_gets_pandas():
    assert list(selpref.lists(items(2).to_pandas())["position"]) == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("content", "options", "first"),
    [
        (
            "Item,Cond,s\n1,a,A\n,b,B\n2,a,C\n,b,D\n,,E\n",
            [],
            "Item,Cond,s\n1,a,A\n2,b,D\nfiller_1,filler,E\n",
        ),
        ("item,s\n1a,A\n1b,B\n2a,C\n2b,D\n", [], "item,condition,s\n1a,a,A\n2b,b,D\n"),
        (
            "item,plausible,implausible\n1,We ate pie,We ate tin\n2,I read it,I read mud\n"
            ",So it is,\n",
            [],
            "item,condition,sentence\n1,plausible,We ate pie\n2,implausible,I read mud\n"
            "filler_1,filler,So it is\n",
        ),
        (
            "s_x,s_y,q_x,q_y\nWe ate the pie,We ate the tin,P,T\n"
            "I read the law,I read the mud,L,M\n",
            [],
            "item,condition,sentence,q\n1,s_x,We ate the pie,P\n2,s_y,I read the mud,M\n",
        ),
        (
            "prefix,good,bad,rest\nWe,ate,hid,it.\nI,read,lit,that.\n",
            [],
            "item,condition,prefix,word,rest,sentence\n1,good,We,ate,it.,We ate it.\n"
            "2,bad,I,lit,that.,I lit that.\n",
        ),
        (
            "hi,lo\na.wav,b.wav\nc.wav,d.wav\n",
            ["--versions", "hi,lo"],
            "item,condition,word\n1,hi,a.wav\n2,lo,d.wav\n",
        ),
    ],
)
def test_layouts(run, tmp_path, content, options, first):
    lists = dealt(run, tmp_path, content, *options)
    assert lists.filter(list="1").drop("list", "position").write_csv() == first


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.txt", "Well, it rose.\nSo, it set.\n"),
        ("f.csv", 'Text,answer\n"Well, it rose.",y\n"So, it set.",n\n'),
    ],
)
def test_fillers_come_from_a_second_file(run, tmp_path, name, content):
    (fillers := tmp_path / name).write_text(content, "utf-8")
    lists = dealt(run, tmp_path, items(2).write_csv(), "--fillers", fillers)
    assert lists.filter(condition="filler")["item", "sentence"].rows() == 2 * [
        ("filler_1", "Well, it rose."),
        ("filler_2", "So, it set."),
    ]


def test_a_file_or_a_sheet_for_each_list(run, tmp_path):
    items(3).with_columns(note=pl.lit("=1+1")).write_csv(file := tmp_path / "items.csv")
    assert "cannot be balanced" in run("lists", file, "-o", tmp_path / "out").err
    assert "--overwrite" in run("lists", file, "-o", tmp_path / "out").err
    run("lists", file, "-o", tmp_path / "out.xlsx", "--sheets")
    second = read_table(tmp_path / "out.xlsx", sheet="list_2").table
    assert second.equals(read_table(tmp_path / "out" / "list_2.csv").table)
    assert second["list", "note"].rows() == [("2", "=1+1")] * 3


@pytest.mark.parametrize(
    ("table", "options", "said"),
    [
        (items(2), {"max_run": 0}, "give 1 or more"),
        (items(0), {}, "0 rows"),
        (items(2).drop("condition"), {}, "versions"),
        (items(40), {"condition": "sentence"}, "80 conditions"),
        (items(2), {"fillers": {"prose": ["So."]}}, "no column of text"),
    ],
)
def test_faulty_input_is_refused(table, options, said):
    with pytest.raises(InputError, match=said):
        selpref.lists(table, **options)
