"""A user's table: scored, checked, plotted and downloaded."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import PurePath
from typing import Any

import polars as pl
from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from selpref.errors import InputError, SelprefError
from selpref.explorer import corrections, downloads, forms, plots, ratings
from selpref.explorer.state import Upload, attempt, state
from selpref.items import Shape, score_items
from selpref.items.columns import cells, listed, own_heading
from selpref.items.conditions import Condition, conditions
from selpref.items.labels import read_labels
from selpref.items.sentences import EVENT
from selpref.items.uses import EXPECTED, LABELS, VERSION, guess_uses, label_column
from selpref.norms import Norms
from selpref.roles import ROLES
from selpref.scorers import Scorer
from selpref.scorers.queries import given_name
from selpref.stimuli import Check, check
from selpref.stimuli.results import BALANCED
from selpref.tables import Sheet, add_columns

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
_RENAMED = re.compile(r"(?s)^selpref_(.+?)(_[0-9]+)?$")  # a result whose name a marked column has
_WEAKEST = pl.selectors.ends_with("weakest_word")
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
    """An upload, read, scored and corrected as the address says."""

    def __init__(self, token: str) -> None:
        self.upload = state().uploads.get(token)[0]

    @property
    def scorer(self) -> Scorer:
        return state().model.scorer(request.args.get("scorer") or "default")

    @cached_property
    def sheet(self) -> Sheet:
        return forms.read_sheet(self.upload, EXPECTED)

    @cached_property
    def _parts(self) -> tuple[pl.DataFrame, pl.DataFrame | None]:
        return corrections.take_apart(self.sheet)

    @property
    def own(self) -> pl.DataFrame:
        """The user's columns, less any results of ours."""
        return self._parts[0]

    @property
    def was_scored(self) -> bool:
        return self._parts[1] is not None

    @property
    def earlier(self) -> pl.DataFrame | None:
        """The results that came with the table, unless its sentences are to be read afresh."""
        return None if forms.field("afresh") else self._parts[1]

    @cached_property
    def uses(self) -> list[str]:
        if chosen := forms.marks(self.sheet, self.own.width):
            return chosen
        factors = []
        with suppress(InputError):  # the table need have no items and conditions
            factors = read_labels(self.own).factor_columns
        guessed = zip(self.own.columns, guess_uses(self.own), strict=True)
        return [use or "condition" * (heading in factors) for heading, use in guessed]

    @cached_property
    def shape(self) -> Shape:
        headings, uses = self.own.columns, self.uses
        if self.earlier is None or any("sentence" in use or VERSION in use for use in uses):
            return Shape.of_uses(headings, uses, request.args.get("role", ""))
        item, condition = (forms.marked_as(use, headings, uses) for use in ("item", "condition"))
        return Shape(rescore=True, item=next(iter(item), None), condition=condition or None)

    @cached_property
    def table(self) -> pl.DataFrame:
        """The columns that have a use."""
        used = zip(self.own, self.uses, strict=True)
        return pl.DataFrame({column.name: column for column, use in used if use})

    @property
    def ignored(self) -> list[str]:
        return [name for name in self.own.columns if name not in self.table.columns]

    @cached_property
    def fixes(self) -> dict[tuple[int, str], str | None]:
        """The corrected words, by row and column."""
        fields = map(forms.FIX.fullmatch, request.args if forms.is_marked(self.sheet) else ())
        return {(int(fix[1]), fix[2]): forms.field(fix[0]) or None for fix in fields if fix}

    @cached_property
    def conditions(self) -> list[Condition]:
        """Those of the user's own columns, so none for readings with no sentences."""
        return [] if self.shape.rescore else conditions(self.scorer, self.table, self.shape)

    @property
    def has_conditions(self) -> bool:
        """Whether rows or columns may stand for conditions. Items 1a and 1b need no more."""
        several = len(self.conditions) > 1
        return (
            bool(self.shape.condition or self.shape.item) or several or "agent patient" in self.uses
        )

    def uncorrected(self, rows: slice = slice(None)) -> pl.DataFrame:
        """The columns that scoring adds, with the weakest words of any sentences that it rates."""
        if self.earlier is not None:
            with self.sheet.located():
                return corrections.rescore(self.scorer, self.earlier[rows])
        explain = self.shape.kind == "sentences" and bool(self.scorer.rater)
        with self._reading():
            scored = score_items(
                self.scorer, self.table[rows], self.shape, parser=state().parser, explain=explain
            )
        added = scored[:, self.table.width :]
        added.columns = [_RENAMED.sub(r"\1", name) for name in added.columns]
        return added

    @cached_property
    def results(self) -> pl.DataFrame:
        return corrections.correct(self.scorer, self.uncorrected(), self.fixes)

    @property
    def scored(self) -> pl.DataFrame:
        return add_columns(self.own, self.results.drop(_WEAKEST))

    def checked(self, norms: Norms | None = None) -> Check:
        # An unmarked column may tell the fillers, but gives no item, condition or noun.
        usual = [label_column(self.own, name) for name in LABELS]
        columns = {
            column.name: column
            for column, use in zip(self.own, self.uses, strict=True)
            if use or not (column.name in usual or given_name(column.name))
        }
        table, shape = pl.DataFrame(columns), self.shape
        if (self.earlier is not None or self.fixes) and corrections.prefixes(self.results) == [""]:
            if self.conditions:
                table = pl.DataFrame(columns | {"sentence": self.conditions[0].texts})
            table = add_columns(table, self.results)
            shape = Shape(rescore=True, item=shape.item, condition=shape.condition)
        with self._reading():
            return check(
                self.scorer,
                table,
                shape,
                parser=state().parser,
                expect=forms.field("expect"),
                critical=forms.field("critical") or None,
                ratings=norms,
                suggestions=3 if table.height <= _MENDED else 0,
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
    if "example" in request.form:
        token: str | None = state().uploads.put([Upload("example.csv", _EXAMPLE)])
    elif not (token := forms.keep_files("file")):
        return render_template("upload.html", error="choose a file first"), 400
    return redirect(url_for(".table", token=token), 303)


@views.post("/items/<token>")
@views.post("/items/<token>/scored.<any(csv, xlsx):format>")
@views.post("/items/<token>/check.zip")
def submit(**_: str) -> ResponseReturnValue:
    return forms.forward(request.path, "ratings")


@views.get("/items/<token>")
def table(token: str) -> ResponseReturnValue:
    items = _Items(token)
    page: dict[str, Any] = {"token": token, "name": items.upload.name, "choices": _USES}
    if attached := forms.field("ratings"):
        page["ratings"] = ratings.title(attached)
    try:
        if not forms.is_marked(items.sheet):
            return forms.unmarked()
        page |= {"sheet": items.sheet, "own": items.own, "uses": items.uses, "fixes": items.fixes}
        page |= {"was_scored": items.was_scored}
        page |= {"scale": items.scorer.scale, "rated": items.scorer.scale is not None}
        several, fits = items.has_conditions, items.results
    except SelprefError as error:
        # Where the headings gave nothing away, the user has done nothing wrong yet.
        marked = "own" in page and forms.marks(items.sheet, items.own.width)
        asking = "scale" in page and "shape" not in vars(items) and not marked
        page |= {"error": error, "asking": asking}
        return render_template("items.html", **page), 200 if asking else 400
    page |= {"scored": items.scored, "pinned": _pinned(items)}
    page["ignored"] = [] if items.shape.rescore else items.ignored
    page |= {"weakest": _weakest(items, fits.select(_WEAKEST)), "read": corrections.prefixes(fits)}
    if several or forms.field("ratings"):
        page |= _report(items)
    return render_template("items.html", balanced=BALANCED, mended=_MENDED, **page)


@views.get("/items/<token>/reading/<int:row>")
def reading(token: str, row: int) -> str:
    items = _Items(token)
    if row >= items.sheet.table.height:
        abort(404)
    read = items.uncorrected(slice(row, row + 1))
    if not (texts := dict.fromkeys(corrections.prefixes(read))):
        abort(404)
    for prefix, condition in zip(texts, items.conditions, strict=False):
        texts[prefix] = None if condition.texts is None else condition.texts[row]
    page = {"token": token, "sheet": items.sheet, "row": row, "texts": texts, "event": EVENT}
    return render_template("reading.html", read=read.row(0, named=True), **page)


@views.get("/items/<token>/scored.<any(csv, xlsx):format>")
def download(token: str, format: str) -> Response:
    items = _Items(token)
    stem = PurePath(items.upload.name).stem.removesuffix("-scored")
    return downloads.table_file(items.scored, f"{stem}-scored", format, items.sheet)


@views.get("/items/<token>/check.zip")
def download_check(token: str) -> Response:
    items = _Items(token)
    attached = forms.field("ratings")
    report = items.checked(ratings.read(attached) if attached else None)
    return downloads.archive(report.tables(), f"{PurePath(items.upload.name).stem}-check")


def _report(items: _Items) -> dict[str, Any]:
    """The check and its plots. Ratings that cannot be used say why, and the predictions stand."""
    attached = forms.field("ratings")
    norms = attempt(lambda: ratings.read(attached) if attached else None)
    report = attempt(lambda: items.checked(norms.value))
    page: dict[str, Any] = {"norms": norms.value, "unrated": norms.reason}
    if norms.value and not report.value and (plain := attempt(items.checked)).value:
        page["unrated"], report = report.reason, plain
    if (points := _points(items, items.results, report.value)) is not None:
        page["strips"] = plots.strips(points, items.scorer.scale)
        if report.value and (scale := report.value.rating_scale):
            page["rated_strips"] = plots.strips(points.with_columns(fit="rating"), scale)
            page["scatter"] = plots.scatter(points, items.scorer.scale, scale)
    return page | {"report": report}


def _pinned(items: _Items) -> list[str]:
    """The headings of the fits and the note, which stay in view however wide the table is."""
    names = items.results.drop(_WEAKEST).columns
    headings = dict(zip(names, items.scored.columns[items.own.width :], strict=True))
    fits = ["_".join([*each.name, "fit"]) for each in items.conditions] or ["fit"]
    fits = [name for name in fits if name in headings] or [n for n in names if n.endswith("_fit")]
    return [headings[name] for name in [*fits[:4], "note"]]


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
        return report.rows.select("condition", "fit", "^rating$", label=label)
    heading = own_heading(added, "fit")
    if heading is None or not items.shape.condition:
        return None
    factors = [pl.lit(cells(items.table, name)) for name in listed(items.shape.condition)]
    return pl.select(
        condition=pl.concat_str(factors, separator=" ").fill_null("(empty)"),
        fit=added[heading],
        label=pl.format("line {}", pl.lit(items.sheet.lines)),
    )
