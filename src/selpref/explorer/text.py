"""A pasted text: its arguments, their fit, and what its pronouns stand for."""

from itertools import pairwise
from typing import Any
from urllib.parse import quote

import polars as pl
from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from selpref.errors import InputError, SelprefError
from selpref.explorer import downloads
from selpref.explorer.state import state
from selpref.profiles.texts import TextProfile, text_profile
from selpref.roles import canonical_role

views = Blueprint("text", __name__)

_LONGEST = 50_000  # characters
_IN_ADDRESS = 2000  # a text that is longer once quoted is kept in memory instead


@views.post("/text")
def send() -> ResponseReturnValue:
    text = request.form.get("text", "").replace("\r\n", "\n").strip()
    if len(quote(text)) <= _IN_ADDRESS:
        return redirect(url_for(".show", text=text), 303)
    return redirect(url_for(".show", kept=state().texts.put(text)), 303)


@views.get("/text")
def show() -> ResponseReturnValue:
    text = _text()
    try:
        state().need_parser()
        if not text.strip():
            return render_template("text.html", text="")
        arguments, pronouns = profile = _read(text)
    except SelprefError as error:
        return render_template("text.html", text=text, error=error), 400 if text else 200
    roles = {slot: canonical_role(slot) for slot in arguments["slot"].unique()}
    return render_template(
        "text.html",
        text=text,
        arguments=arguments.with_columns(role=pl.col("slot").replace(roles)),
        pronouns=pronouns,
        pieces=_pieces(text, profile, roles),
    )


@views.get("/text/arguments.<any(csv, xlsx):format>")
def download(format: str) -> Response:
    return downloads.table_file(_read(_text()).arguments, "arguments", format)


def _text() -> str:
    token = request.args.get("kept")
    return state().texts.get(token) if token else request.args.get("text", "")


def _read(text: str) -> TextProfile:
    state().need_parser()
    if len(text) > _LONGEST:
        raise InputError(
            f"the text has {len(text):,} characters, and the page reads up to {_LONGEST:,}; "
            "for a longer one, use selpref extract and selpref resolve"
        )
    with state().parsing:
        return text_profile(state().model.store, text, state().parser)


def _pieces(text: str, profile: TextProfile, roles: dict[str, str]) -> list[dict[str, Any]]:
    """The text in pieces, each with the `verb`, the `argument` or the `antecedent` that it has."""
    marks: dict[tuple[int, int], dict[str, Any]] = {}
    for row in profile.arguments.sort("fit", nulls_last=True).iter_rows(named=True):
        row["role"] = roles[row["slot"]]
        marks.setdefault((row["verb_start"], row["verb_end"]), {})["verb"] = row["verb"]
        if row["kind"] != "clause":  # a noun of several verbs shows its worst fit
            marks.setdefault((row["head_start"], row["head_end"]), {}).setdefault("argument", row)
    if profile.pronouns is not None:
        for start, end, noun in profile.pronouns.select("start", "end", "antecedent").rows():
            marks.setdefault((start, end), {})["antecedent"] = noun
    cuts = sorted({0, len(text), *(end for span in marks for end in span)})
    return [{"text": text[slice(*span)], **marks.get(span, {})} for span in pairwise(cuts)]
