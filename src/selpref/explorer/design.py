"""New items from a form."""

from functools import partial

import polars as pl
from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from selpref import stimuli
from selpref.errors import InputError, SelprefError, option
from selpref.explorer import downloads, forms, plots
from selpref.explorer.state import Upload, state
from selpref.language import word_lists
from selpref.roles import ROLES
from selpref.stimuli.lists import MAX_RUN
from selpref.stimuli.measures import TOLERANCES
from selpref.stimuli.results import BALANCED

views = Blueprint("design", __name__)

_MOST = 500  # items
_MOST_WORDS = 10_000  # to choose from


@views.get("/design")
def form() -> ResponseReturnValue:
    page = {"tolerances": TOLERANCES, "balanced": BALANCED, "max_run": MAX_RUN}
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


@views.get("/design/lists.<any(csv, xlsx):format>")
def download(format: str) -> Response:
    return downloads.table_file(_design().lists, "lists", format)


@views.get("/design/study.zip")
def download_study() -> Response:
    return downloads.archive(_design().tables(), "study")


@views.post("/design/deal")
def deal() -> ResponseReturnValue:
    """Open the designed items in the Lists view, as if they had been uploaded."""
    designed = Upload("designed.xlsx", downloads.content(_design().items, "xlsx"))
    return forms.forward(url_for("lists.table", token=state().uploads.put([designed])))


def _design() -> stimuli.Design:
    vary = forms.field("vary") or "noun"
    if len(forms.field("words").split()) > _MOST_WORDS:
        raise InputError(f"{option('words')} takes up to {_MOST_WORDS:,} words on the page")
    too_many = len(forms.field("items").split()) > 5 * _MOST
    if too_many or len(items := _words("items", vary != "verb")) > _MOST:
        raise InputError(f"the page designs up to {_MOST} items; for more, use selpref design")
    middle = ["intermediate"] if forms.field("intermediate") else []
    return stimuli.design(
        state().model.scorer(),
        items,
        vary=vary,
        role=forms.field("role") or "patient",
        bands=["plausible", *middle, "implausible"],
        template=forms.lines("template") or None,
        given={role: noun for role in ROLES if (noun := forms.field(f"given_{role}"))},
        words=_words("words", vary == "verb") or None,
        types=forms.field("types") or None,
        match={name: forms.number(name, float) for name in TOLERANCES},
        any_animacy=bool(forms.field("any_animacy")),
        repeats=bool(forms.field("repeats")),
        max_run=forms.longest_run(),
        seed=forms.number("seed", int) or 0,
    )


def _words(name: str, verbs: bool) -> list[str]:
    """A field's words. Spaces part them too, but not within "pick up" or "the ice cream".

    Where nouns have commas or lines between them, each may be any phrase.
    """
    parts = forms.entries(name)
    if parts[1:] and not verbs:
        return parts
    scorer = state().model.scorer()
    read = scorer.vocabulary.verbs if verbs else partial(scorer.vocabulary.nouns, names=False)
    leading = word_lists(scorer.store.language).get("lookup", {}).get("determiners", ())

    def together(start: str, word: str) -> bool:
        *apart, whole = read(pl.Series([*start.split(), start, word, f"{start} {word}"]))["word"]
        known = whole is not None and " " not in whole and whole not in apart
        return known or start.lower() in (("to",) if verbs else leading)

    found: list[str] = []
    for first, *rest in map(str.split, parts):
        found.append(first)
        for word in rest:
            found += [f"{found.pop()} {word}" if together(found[-1], word) else word]
    return found
