import pandas as pd
import polars as pl
import pytest

from selpref.errors import InputError, RowError
from selpref.tables import add_columns, find_column, like, numbers, to_polars


def test_columns_are_found_in_any_case_and_by_alias():
    table = pl.DataFrame({" VERB ": ["eat"], "Score": ["1"]})
    assert find_column(table, "verb") == " VERB "
    assert find_column(table, "rating", aliases=["score"]) == "Score"
    assert find_column(table, "noun", required=False) is None
    with pytest.raises(InputError, match=r"'VERB', 'Score'.*`noun`"):
        find_column(table, "noun")


def test_a_repeated_column_is_not_guessed():
    with pytest.raises(InputError, match="2 columns are named 'verb'"):
        find_column(pl.DataFrame({"verb": ["eat"], "verb ": ["cut"]}), "verb")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["6.5", " 7 ", None, "NA", "−1e-2", ".5"], [6.5, 7, None, None, -0.01, 0.5]),
        (["6,5", "1,250", "7"], [6.5, 1.25, 7]),
        (["1,250.5", "1,250"], [1250.5, 1250]),
        (["1.250,5", "1 250"], [1250.5, 1250]),
        (["1.250"], [1.25]),
        (["TRUE", "false"], [1, 0]),
        ([], []),
    ],
)
def test_numbers(cells, values):
    assert numbers(pl.Series("^a$", cells, pl.String)).to_list() == values


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "high"], "'high' in the column 'r' is not a number"),
        (["1", "-"], "not a number"),
        (["1", "1e999"], "not a finite number"),
        (["1", "1,250"], "decimal mark or a thousands mark"),
        (["1.5", "2,5", "3.5"], "another decimal mark"),
    ],
)
def test_what_is_no_clear_number_is_refused(cells, message):
    with pytest.raises(RowError, match=f"row 2: .*{message}"):
        numbers(pl.Series("r", cells))


def test_the_dialect_settles_three_decimals():
    assert numbers(pl.Series(["1,250"]), decimal_comma=True).item() == 1.25


def test_added_columns_give_way():
    own = pl.DataFrame({"fit": ["a"], "note": ["b"], "selpref_fit": ["c"], "*": ["d"]})
    result = add_columns(own, pl.DataFrame({"fit": [1.0], "note": ["e"]}))
    assert result.columns == [*own.columns, "selpref_fit_2", "selpref_note"]
    assert result.row(0) == ("a", "b", "c", "d", 1.0, "e")


def test_pandas_keeps_its_index_and_types():
    own = pd.DataFrame(
        {
            "mixed": ["nan", 3, float("nan")],
            "kind": pd.Categorical(["a", None, "b"]),
            "n": pd.array([1, None, 3], dtype="Int64"),
            7: [0.5, float("nan"), 1],
        },
        index=[9, 9, 2],
    )
    table = to_polars(own)
    assert table.rows() == [("nan", "a", 1, 0.5), ("3", None, None, None), (None, "b", 3, 1.0)]
    result = like(add_columns(table, pl.DataFrame({"fit": [1.0, None, 3.0]})), own)
    pd.testing.assert_frame_equal(result, own.assign(fit=[1.0, None, 3.0]))
    assert "fit" not in own
    assert like(table.head(1), own)["mixed"].tolist() == ["nan"]


def test_a_path_is_no_table():
    with pytest.raises(InputError, match="read_table"):
        to_polars("items.csv")


@pytest.mark.parametrize("heading", ["given.agent", "Given-Agent", " given  agent.", "given_agent"])
def test_dots_hyphens_and_spaces_are_alike(heading):
    assert find_column(pl.DataFrame({heading: ["cow"]}), "given_agent") == heading
