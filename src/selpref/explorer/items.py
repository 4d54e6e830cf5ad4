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
from selpref.explorer import columns, downloads, plots
from selpref.explorer.state import Upload, attempt, state
from selpref.items.columns import cells
from selpref.items.sentences import own_heading
from selpref.stimuli import Check, check
from selpref.stimuli.results import BALANCED
from selpref.tables import Sheet, read_table

views = Blueprint("items", __name__)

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
        self.scorer = request.args.get("scorer") or "default"

    @cached_property
    def sheet(self) -> Sheet:
        header = request.args.get("header", "").strip()
        return read_table(
            BytesIO(self.upload.content),
            name=self.upload.name,
            expect=columns.EXPECTED,
            encoding=request.args.get("encoding", "").strip() or "utf-8",
            delimiter=request.args.get("delimiter") or None,
            sheet=request.args.get("sheet") or None,
            header=[name.strip() for name in header.split(",")] if header else None,
        )

    @cached_property
    def uses(self) -> list[str]:
        chosen, headings = request.args.getlist("use"), self.sheet.table.columns
        return chosen if len(chosen) == len(headings) else columns.guess(headings)

    @cached_property
    def columns(self) -> columns.Columns:
        return columns.Columns(self.sheet.table, self.uses, request.args.get("role", ""))

    def scored(self) -> pl.DataFrame:
        with self._reading():
            return self.columns.score(state().model, self.scorer, state().parser)

    def checked(self) -> Check:
        with self._reading():
            return check(
                state().model.scorer(self.scorer),
                self.columns.table,
                **self.columns.for_check(),
                parser=state().parser,
                expect=request.args.get("expect", "").strip(),
                suggestions=3 if self.sheet.table.height <= _MENDED else 0,
            )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        if self.columns.has_sentences:
            state().need_parser()
        with state().parsing if self.columns.has_sentences else nullcontext(), self.sheet.located():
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
    page: dict[str, Any] = {"token": token, "name": items.upload.name, "choices": columns.USES}
    try:
        page |= {"sheet": items.sheet, "uses": items.uses}
        page["scored"] = scored = items.scored()
    except SelprefError as error:
        # Where the headings gave nothing away, the user has done nothing wrong yet.
        asking = "sheet" in page and "columns" not in vars(items) and "use" not in request.args
        page |= {"error": error, "asking": asking}
        return render_template("items.html", **page), 200 if asking else 400
    if items.columns.has_conditions:
        page["report"] = report = attempt(items.checked)
        points = _points(items, scored, report.value)
        scale = state().model.scorer(items.scorer).scale
        page["strips"] = points is not None and plots.strips(points, scale)
    return render_template("items.html", balanced=BALANCED, mended=_MENDED, **page)


@views.get("/items/<token>/scored.<any(csv, xlsx):format>")
def download(token: str, format: str) -> Response:
    items = _Items(token)
    stem = PurePath(items.upload.name).stem
    return downloads.table_file(items.scored(), f"{stem}-scored", format, items.sheet)


@views.get("/items/<token>/check.zip")
def download_check(token: str) -> Response:
    items = _Items(token)
    return downloads.archive(items.checked().tables(), f"{PurePath(items.upload.name).stem}-check")


def _points(items: _Items, scored: pl.DataFrame, report: Check | None) -> pl.DataFrame | None:
    """What to plot. A table that cannot be checked, for want of items, may yet have conditions."""
    if report:
        label = pl.format("item {}: {}", "item", pl.col("word").fill_null(""))
        return report.rows.select("condition", "fit", label=label)
    added = scored[:, items.sheet.table.width :]
    heading = attempt(lambda: own_heading(added, "fit")).value
    if heading is None or not items.columns.conditions:
        return None
    factors = [pl.lit(cells(scored, name)) for name in items.columns.conditions]
    return pl.select(
        condition=pl.concat_str(factors, separator=" ").fill_null("(empty)"),
        fit=added[heading],
        label=pl.format("line {}", pl.lit(items.sheet.lines)),
    )
