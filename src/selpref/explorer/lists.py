"""A user's items and fillers, dealt into counterbalanced lists."""

from io import BytesIO
from pathlib import PurePath
from typing import Any

import polars as pl
from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from selpref.errors import SelprefError
from selpref.explorer import downloads, forms
from selpref.explorer.state import Upload, state
from selpref.items import Shape
from selpref.items.uses import EXPECTED, VERSION
from selpref.roles import ROLES
from selpref.stimuli.list_rows import read_fillers, read_trials, with_fillers
from selpref.stimuli.lists import MAX_RUN, Lists, deal
from selpref.tables import Sheet

views = Blueprint("lists", __name__)

_USES = {
    "Design": {"item": "item", "condition": "condition"},
    "Text": {"sentence": "sentence or region", VERSION: "a condition’s text"},
}


@views.get("/lists")
def start() -> str:
    return render_template("lists_upload.html")


@views.post("/lists")
def upload() -> ResponseReturnValue:
    if token := forms.keep_files("file"):
        return forms.forward(url_for(".table", token=token))
    return render_template("lists_upload.html", error="choose a file first"), 400


@views.post("/lists/<token>")
@views.post("/lists/<token>/lists.<any(csv, xlsx, zip):format>")
def submit(**_: str) -> ResponseReturnValue:
    return forms.forward(request.path, "fillers")


@views.get("/lists/<token>")
def table(token: str) -> ResponseReturnValue:
    file = state().uploads.get(token)[0]
    page: dict[str, Any] = {"token": token, "name": file.name, "choices": _USES, "max_run": MAX_RUN}
    page["fillers"] = _filler_file()
    try:
        sheet = forms.read_sheet(file, EXPECTED)
        if not forms.is_marked(sheet):
            return forms.unmarked()
        page |= {"sheet": sheet, "uses": _uses(sheet)}
        dealt = _deal(sheet)
    except SelprefError as error:
        return render_template("lists.html", error=error, **page), 400
    return render_template("lists.html", dealt=dealt, counts=_by_list(dealt.counts), **page)


@views.get("/lists/<token>/lists.<any(csv, xlsx, zip):format>")
def download(token: str, format: str) -> Response:
    file = state().uploads.get(token)[0]
    sheet, stem = forms.read_sheet(file, EXPECTED), f"{PurePath(file.name).stem}-lists"
    if format == "zip":
        return downloads.archive(_deal(sheet).tables(), stem)
    # An experiment's software reads the CSV, so that is plain whatever the items' file was like.
    return downloads.table_file(
        _deal(sheet).table, stem, format, sheet if format == "xlsx" else None
    )


def _uses(sheet: Sheet) -> list[str]:
    """The marks, which may be those of the Items view: two columns for one role are conditions."""
    marks = forms.marks(sheet, sheet.table.width) or [""] * sheet.table.width
    several = [role for role in ("verb", *ROLES) if marks.count(role) > 1]
    uses = [VERSION if mark in several else mark.partition(" ")[0] for mark in marks]
    return [use if use in ("item", "condition", "sentence", VERSION) else "" for use in uses]


def _deal(sheet: Sheet) -> Lists:
    headings, uses = sheet.table.columns, _uses(sheet)
    item, condition, versions = (
        forms.marked_as(use, headings, uses) or None for use in ("item", "condition", VERSION)
    )
    texts, regions = forms.marked_as("sentence", headings, uses), None
    if texts and versions:
        regions = Shape.of_uses(headings, [use * (use != "item") for use in uses]).sentence
    with sheet.located():
        trials = read_trials(
            sheet.table,
            item=item,
            condition=condition,
            sentence=regions,
            versions=None if regions else versions,
        )
    sent: pl.DataFrame | list[str] = []
    if file := _filler_file():
        expect, encoding = [*EXPECTED, *trials.table.columns], forms.field("encoding") or "utf-8"
        sent, _ = read_fillers(BytesIO(file.content), expect, encoding, file.name)
    for fillers in (sent, forms.lines("typed_fillers")):
        if isinstance(fillers, list) and len(texts) == 1 and not versions:
            fillers = pl.DataFrame({texts[0]: fillers})
        if len(fillers):
            trials = with_fillers(trials, fillers)
    return deal(
        trials,
        max_run=forms.longest_run(),
        seed=forms.number("seed", int) or 0,
        shuffle=not forms.field("unshuffled"),
    )


def _filler_file() -> Upload | None:
    return state().uploads.get(token)[0] if (token := forms.field("fillers")) else None


def _by_list(counts: pl.DataFrame) -> pl.DataFrame:
    """A row for each condition, with its number of trials in each list."""
    named = counts.with_columns(list=pl.format("list {}", "list"))
    return named.pivot("list", index="condition", values="n", aggregate_function="sum").fill_null(0)
