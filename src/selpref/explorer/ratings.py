"""People's raw ratings, averaged into a row for each item."""

from io import BytesIO
from pathlib import PurePath

import polars as pl
from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from selpref.errors import SelprefError
from selpref.explorer import downloads, forms, plots
from selpref.explorer.state import state
from selpref.norms import Norms, Reading, read_norms
from selpref.tables.header import header_names

views = Blueprint("ratings", __name__)

_COLUMNS = ("rating", "sentence", "item", "condition")


def read(token: str) -> Norms:
    """Some uploads, as the address says. The Items view has these fields too, beside its own."""
    named = {name: forms.field(f"{name}_column") for name in _COLUMNS}
    reading = Reading(
        columns={name: heading for name, heading in named.items() if heading},
        rater=forms.field("rater") or None,
        item_by=forms.entries("item_by"),
        scale=forms.field("scale") or None,
        skip=forms.entries("skip"),
        keep=forms.entries("keep"),
        encoding=forms.field("ratings_encoding") or "utf-8",
        delimiter=request.args.get("ratings_delimiter") or None,
        sheet=forms.field("ratings_sheet") or None,
        header=header_names(forms.field("ratings_header") or None),
        header_row=forms.number("ratings_header_row", int),
    )
    return read_norms(
        [(file.name, BytesIO(file.content)) for file in state().uploads.get(token)],
        reading,
        drop_outliers=bool(forms.field("drop_outliers")),
        drop_raters=forms.entries("drop_raters"),
    )


def title(token: str) -> str:
    first, *others = state().uploads.get(token)
    return f"{first.name} and {len(others)} more" if others else first.name


@views.get("/ratings")
def start() -> str:
    return render_template("ratings_upload.html")


@views.post("/ratings")
def upload() -> ResponseReturnValue:
    if token := forms.keep_files("file"):
        return forms.forward(url_for(".table", token=token))
    return render_template("ratings_upload.html", error="choose a file first"), 400


@views.post("/ratings/<token>")
@views.post("/ratings/<token>/<any(items, raters):part>.<any(csv, xlsx):format>")
def submit(**_: str) -> ResponseReturnValue:
    return forms.forward(request.path)


@views.get("/ratings/<token>")
def table(token: str) -> ResponseReturnValue:
    page = {"token": token, "name": title(token)}
    try:
        norms = read(token)
    except SelprefError as error:
        return render_template("ratings.html", error=error, **page), 400
    strips = plots.strips(_points(norms.items), norms.scale)
    return render_template("ratings.html", norms=norms, strips=strips, **page)


@views.get("/ratings/<token>/<any(items, raters):part>.<any(csv, xlsx):format>")
def download(token: str, part: str, format: str) -> Response:
    norms = read(token)
    stem = PurePath(state().uploads.get(token)[0].name).stem
    if part == "raters":
        return downloads.table_file(norms.raters, f"{stem}-raters", format)
    return downloads.table_file(norms.items, f"{stem}-norms", format)


@views.post("/ratings/<token>/draft")
def judge(token: str) -> ResponseReturnValue:
    """Open a draft with these ratings beside it. The form has their token."""
    if draft := forms.keep_files("file"):
        return forms.forward(url_for("items.table", token=draft))
    return forms.forward(url_for(".table", token=token))


def _points(items: pl.DataFrame) -> pl.DataFrame:
    words = [c for c in items[:, : items.columns.index("n")] if c.name != "condition"]
    return pl.select(
        condition=pl.lit(items.get_column("condition", default="all items")).fill_null("(empty)"),
        fit=items["rating"],
        label=pl.concat_str(
            [pl.lit(None, pl.String), *map(pl.lit, words)], separator=" ", ignore_nulls=True
        ),
    )
