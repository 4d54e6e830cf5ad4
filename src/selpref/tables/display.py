"""Tables for people to read: rounded cells, and LaTeX."""

import json
from collections.abc import Sequence

import polars as pl

_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # at the start of a row, these two would belong to the \\ before them
        "*": "{*}",
        "ρ": r"$\rho$",
        "\n": " ",
        "\r": " ",
    }
)


def flatten(table: pl.DataFrame) -> pl.DataFrame:
    """A table of plain cells: a list is joined by commas, and NaN is an empty cell."""

    def text(cell: object) -> str | None:
        if isinstance(cell, list):
            return ", ".join(text(item) or "" for item in cell)
        if isinstance(cell, dict):
            return json.dumps(cell, ensure_ascii=False, default=str)
        return None if cell is None else str(cell)

    def plain(column: pl.Series) -> pl.Series:
        if column.dtype.is_nested():
            return pl.Series([text(cell) for cell in column.to_list()], dtype=pl.String)
        return column.fill_nan(None) if column.dtype.is_float() else column

    return pl.DataFrame({column.name: plain(column.alias("")) for column in table})


def rounded_rows(table: pl.DataFrame) -> list[tuple[str, ...]]:
    """Each row as text, with numbers to three decimals and p-values as journals print them."""
    return list(zip(*map(_rounded, table), strict=True))


def _rounded(column: pl.Series) -> list[str]:
    def text(cell: object) -> str:
        if not isinstance(cell, float):
            return "" if cell is None else str(cell)
        if column.name == "p" and cell < 0.001:
            return "<0.001"
        return f"{cell:.2e}" if 0 < abs(cell) < 0.0005 else f"{cell:.3f}"

    return [text(cell) for cell in column]


def latex(table: pl.DataFrame, headings: Sequence[str]) -> str:
    """A `tabular` for the booktabs package."""
    numeric = [dtype.is_numeric() for dtype in table.dtypes]

    def line(cells: Sequence[str], maths: Sequence[bool]) -> str:
        shown = (
            f"${cell}$" if math and cell.startswith(("-", "<")) else cell.translate(_LATEX)
            for cell, math in zip(cells, maths, strict=True)
        )
        return " & ".join(shown) + r" \\"

    lines = [
        r"\begin{tabular}{" + "".join("r" if right else "l" for right in numeric) + "}",
        r"\toprule",
        line(headings, [False] * table.width),
        r"\midrule",
        *(line(row, numeric) for row in rounded_rows(table)),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"
