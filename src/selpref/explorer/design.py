"""New items from a form."""

import re
from collections.abc import Callable
from typing import TypeVar

import polars as pl
from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from selpref import stimuli
from selpref.errors import InputError, SelprefError
from selpref.explorer import downloads, plots
from selpref.explorer.state import state
from selpref.roles import ROLES
from selpref.stimuli.measures import TOLERANCES
from selpref.stimuli.results import BALANCED

views = Blueprint("design", __name__)

_MOST = 500  # items

Number = TypeVar("Number", int, float)


@views.get("/design")
def form() -> ResponseReturnValue:
    page = {"tolerances": TOLERANCES, "balanced": BALANCED}
    if "items" not in request.args:
        return render_template("design.html", **page)
    try:
        made = _design()
    except SelprefError as error:
        return render_template("design.html", error=error, **page), 400
    label = pl.format("item {}: {}", "item", "word")
    points = made.items.select("condition", "fit", label=label)
    strips = plots.strips(points, state().model.scorer().scale)
    shown = made.items.drop(pl.selectors.ends_with("_position"))
    return render_template("design.html", made=made, shown=shown, strips=strips, **page)


@views.get("/design/items.<any(csv, xlsx):format>")
def download(format: str) -> Response:
    return downloads.table_file(_design().items, "items", format)


@views.get("/design/study.zip")
def download_study() -> Response:
    return downloads.archive(_design().tables(), "study")


def _design() -> stimuli.Design:
    items = _list("items")
    if len(items) > _MOST:
        raise InputError(f"the page designs up to {_MOST} items; for more, use selpref design")
    middle = ["intermediate"] if _field("intermediate") else []
    return stimuli.design(
        state().model.scorer(),
        items,
        vary=_field("vary") or "noun",
        role=_field("role") or "patient",
        bands=["plausible", *middle, "implausible"],
        template=_field("template") or None,
        given={role: noun for role in ROLES if (noun := _field(f"given_{role}"))},
        words=_list("words") or None,
        types=_field("types") or None,
        match={name: _number(name, float) for name in TOLERANCES},
        repeats=bool(_field("repeats")),
        seed=_number("seed", int) or 0,
    )


def _field(name: str) -> str:
    return request.args.get(name, "").strip()


def _list(name: str) -> list[str]:
    return [word for part in re.split(r"[,;\t\n\r]", _field(name)) if (word := part.strip())]


def _number(name: str, kind: Callable[[str], Number]) -> Number | None:
    try:
        return kind(_field(name)) if _field(name) else None
    except ValueError:
        raise InputError(f"the {name} is {_field(name)!r}; give a number") from None
