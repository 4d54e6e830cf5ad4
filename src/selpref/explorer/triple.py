"""One triple: its fit, the evidence, its map and, on request, the other scorers."""

from functools import partial
from typing import Any

import polars as pl
from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from selpref import profiles
from selpref.errors import InputError
from selpref.explorer.state import attempt, state
from selpref.roles import ROLES
from selpref.scorers import SCORERS
from selpref.scorers.components import COMPONENTS

views = Blueprint("triple", __name__)


@views.get("/triple")
def triple() -> ResponseReturnValue:
    asked = {name: request.args.get(name, "").strip() for name in ("verb", "role", "noun")}
    given = {r: noun for r in ROLES if (noun := request.args.get(f"given_{r}", "").strip())}
    page = partial(render_template, "triple.html", asked=asked, given=given)
    if not (asked["verb"] or asked["noun"]):
        return page()
    model = state().model
    verb, role, noun = asked.values()
    try:
        row = model.explain(verb, role, noun, given=given).row(0, named=True)
        role = model.scorer().read_role(role)
    except InputError as error:
        return page(error=error), 400
    if row["fit"] is None:
        return page(error=row["note"]), 404

    def scored(scorer: str) -> dict[str, Any]:
        query = pl.DataFrame([asked])
        return model.score_table(query, scorer=scorer, given=given).row(0, named=True)

    others = [name for name in SCORERS if name != "default" and request.args.get("others")]
    rival = {"agent": "patient", "patient": "agent"}.get(role)
    return page(
        row=row,
        role=role,
        verb=profiles.read_word(model.scorer(), verb, "noun" if role == "amod" else "verb").lemma,
        noun=profiles.read_word(model.scorer(), noun, "noun").lemma,
        rival=rival,
        rival_fit=rival and model.score(verb, rival, noun),
        shares={name[5:]: share for name, share in row.items() if name.startswith("from_")},
        components=COMPONENTS,
        map=attempt(lambda: profiles.noun_map(model.store, verb, noun, role=role)),
        others={name: attempt(partial(scored, name)) for name in others},
    )
