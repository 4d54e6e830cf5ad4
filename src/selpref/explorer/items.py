"""A user's table: scored, checked, plotted and downloaded."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from io import BytesIO
from pathlib import PurePath
from typing import Any

import polars as pl
from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from selpref.errors import SelprefError
from selpref.explorer import downloads, plots
from selpref.explorer.state import Upload, attempt, state
from selpref.items import Shape, score_items
from selpref.items.columns import cells, listed, own_heading
from selpref.items.conditions import Condition, conditions
from selpref.items.uses import EXPECTED, VERSION, guess_uses
from selpref.roles import ROLES
from selpref.scorers import Scorer
from selpref.stimuli import Check, check
from selpref.stimuli.results import BALANCED
from selpref.tables import Sheet, add_columns, read_table

views = Blueprint("items", __name__)

# What a column can hold, as the page groups it. A column with two uses has both names.
_USES = {
    "Design": {"item": "item", "condition": "condition"},
    "Words": {"verb": "verb", "role": "role", "noun": "noun"},
    "Sentences": {
        "sentence": "sentence or region",
        "sentence verb": "region with the verb",
        VERSION: "a condition’s text",
        f"{VERSION} verb": "a condition’s verb",
    },
    "A column a role": {
        **{role: role for role in ROLES},
        "agent patient": "agent versus patient",
        "preposition": "preposition",
        "oblique": "preposition's noun",
    },
}
_MENDED = 1000  # rows, up to which replacements are suggested
_EXAMPLE = b"""item,condition,sentence
1,plausible,The waiter poured the wine.
1,implausible,The waiter poured the fence.
2,plausible,The farmer milked the goat.
2,implausible,The farmer milked the lamp.
3,plausible,The pilot landed the plane.
3,implausible,The pilot landed the cheek.
4,plausible,The child drew the horse.
4,implausible,The child drew the cloud.
5,plausible,The tailor mended the coat.
5,implausible,The tailor mended the lake.
6,plausible,The guest drank the juice.
6,implausible,The guest drank the brick.
"""


class _Items:
    """An upload, read and scored as the address says."""

    def __init__(self, token: str) -> None:
        self.upload = state().uploads.get(token)

    @property
    def scorer(self) -> Scorer:
        return state().model.scorer(request.args.get("scorer") or "default")

    @cached_property
    def sheet(self) -> Sheet:
        header = request.args.get("header", "").strip()
        return read_table(
            BytesIO(self.upload.content),
            name=self.upload.name,
            expect=EXPECTED,
            encoding=request.args.get("encoding", "").strip() or "utf-8",
            delimiter=request.args.get("delimiter") or None,
            sheet=request.args.get("sheet") or None,
            header=[name.strip() for name in header.split(",")] if header else None,
            header_row=request.args.get("header_row", type=int),
        )

    @cached_property
    def uses(self) -> list[str]:
        chosen, table = request.args.getlist("use"), self.sheet.table
        return chosen if len(chosen) == table.width else guess_uses(table)

    @cached_property
    def shape(self) -> Shape:
        return Shape.of_uses(self.sheet.table.columns, self.uses, request.args.get("role", ""))

    @cached_property
    def table(self) -> pl.DataFrame:
        """The columns that have a use."""
        used = zip(self.sheet.table, self.uses, strict=True)
        return pl.DataFrame({column.name: column for column, use in used if use})

    @cached_property
    def conditions(self) -> list[Condition]:
        return conditions(self.scorer, self.table, self.shape)

    @property
    def has_conditions(self) -> bool:
        """Whether rows or columns stand for conditions."""
        several = len(self.conditions) > 1
        return bool(self.shape.condition) or several or "agent patient" in self.uses

    def fits(self, *, explain: bool = False) -> pl.DataFrame:
        """The columns that scoring adds."""
        with self._reading():
            scored = score_items(
                self.scorer, self.table, self.shape, parser=state().parser, explain=explain
            )
        return scored[:, self.table.width :]

    def checked(self) -> Check:
        with self._reading():
            return check(
                self.scorer,
                self.table,
                self.shape,
                parser=state().parser,
                expect=request.args.get("expect", "").strip(),
                suggestions=3 if self.table.height <= _MENDED else 0,
            )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        parses = self.shape.kind == "sentences"
        if parses:
            state().need_parser()
        with state().parsing if parses else nullcontext(), self.sheet.located():
            yield


@views.get("/items")
def start() -> str:
    return render_template("upload.html")


@views.post("/items")
def upload() -> ResponseReturnValue:
    file = request.files.get("file")
    if "example" in request.form:
        sent = Upload("example.csv", _EXAMPLE)
    elif file and file.filename:
        sent = Upload(file.filename[-200:], file.read())
    else:
        return render_template("upload.html", error="choose a file first"), 400
    return redirect(url_for(".table", token=state().uploads.put(sent)), 303)


@views.get("/items/<token>")
def table(token: str) -> ResponseReturnValue:
    items = _Items(token)
    page: dict[str, Any] = {"token": token, "name": items.upload.name, "choices": _USES}
    try:
        page |= {"sheet": items.sheet, "uses": items.uses}
        fits = items.fits(explain=items.shape.kind == "sentences" and bool(items.scorer.rater))
    except SelprefError as error:
        # Where the headings gave nothing away, the user has done nothing wrong yet.
        asking = "sheet" in page and "shape" not in vars(items) and "use" not in request.args
        page |= {"error": error, "asking": asking}
        return render_template("items.html", **page), 200 if asking else 400
    weakest = pl.selectors.ends_with("weakest_word")
    page["scored"] = add_columns(items.sheet.table, fits.drop(weakest))
    page["weakest"] = _weakest(items, fits.select(weakest))
    if items.has_conditions:
        page["report"] = report = attempt(items.checked)
        points = _points(items, fits, report.value)
        page["strips"] = points is not None and plots.strips(points, items.scorer.scale)
    return render_template("items.html", balanced=BALANCED, mended=_MENDED, **page)


@views.get("/items/<token>/scored.<any(csv, xlsx):format>")
def download(token: str, format: str) -> Response:
    items = _Items(token)
    stem = PurePath(items.upload.name).stem
    scored = add_columns(items.sheet.table, items.fits())
    return downloads.table_file(scored, f"{stem}-scored", format, items.sheet)


@views.get("/items/<token>/check.zip")
def download_check(token: str) -> Response:
    items = _Items(token)
    return downloads.archive(items.checked().tables(), f"{PurePath(items.upload.name).stem}-check")


def _weakest(items: _Items, words: pl.DataFrame) -> dict[str, list[pl.Series]]:
    """For each column of text, the weakest words of the conditions that it is a part of."""
    found: dict[str, list[pl.Series]] = {}
    for condition, column in zip(items.conditions, words, strict=False):
        for heading in condition.regions:
            found.setdefault(heading, []).append(column)
    return found


def _points(items: _Items, added: pl.DataFrame, report: Check | None) -> pl.DataFrame | None:
    """What to plot. A table that cannot be checked, for want of items, may yet have conditions."""
    if report:
        label = pl.format("item {}: {}", "item", pl.col("word").fill_null(""))
        return report.rows.select("condition", "fit", label=label)
    heading = own_heading(added, "fit")
    if heading is None or not items.shape.condition:
        return None
    factors = [pl.lit(cells(items.table, name)) for name in listed(items.shape.condition)]
    return pl.select(
        condition=pl.concat_str(factors, separator=" ").fill_null("(empty)"),
        fit=added[heading],
        label=pl.format("line {}", pl.lit(items.sheet.lines)),
    )
