"""What each column of an item table seems to hold, going by its heading and its cells."""

import re
from typing import cast

import polars as pl

from selpref.items.events import OBLIQUE
from selpref.language.spelling import tidy
from selpref.roles import ROLES
from selpref.scorers.queries import ALIASES, GIVEN, given_name
from selpref.tables.columns import find_column, fold

VERSION = "version"  # one condition's sentence, or its words between shared regions
LABELS = {
    "item": ("item", "item_id", "itemid", "item_number", "item_no", "set"),
    "condition": ("condition", "cond", "plausibility"),
}
SENTENCE = ("sentence", "sentences", "stimulus")
_PHRASE = ("preposition", OBLIQUE)
_HEADINGS = {
    **{use: (use, *aliases) for use, aliases in ALIASES.items()},
    "sentence": SENTENCE,
    **{role: (role,) for role in ROLES},
    "agent": ("agent", "subject"),
    "patient": ("patient", "object"),
    **{name: (name,) for name in _PHRASE},
}
EXPECTED = [
    *(heading for headings in (LABELS | _HEADINGS).values() for heading in headings),
    *(GIVEN + role for role in ROLES),
    *("plausible", "implausible"),
]
_CONDITION = re.compile(
    r"(sentence_)?((im)?plausible|(im)?possible|(un)?(expected|related|predictable)|a?typical"
    r"|(in)?congruent|good|bad|anomalous|control)(_sentence)?|(sentence|version)_[a-h]"
)
_REGION = re.compile(
    r"prefix|context|preamble|start|beginning|before|after|rest|suffix|spillover|continuation|ending"
    r"|(r|region_?)\d+"
)
_FLAG = "(?i)^(yes|no|y|n|true|false)$"
_MOST_LEVELS = 4  # of a condition that is coded in numbers; a column with more holds ratings


def guess_uses(table: pl.DataFrame) -> list[str]:
    """Each column's use, or "". Triples come first, then sentences, then a column a role."""
    labels = {label_column(table, name): name for name in LABELS}
    uses = _uses_of_words(table)
    return [labels.get(heading, use) for heading, use in zip(table.columns, uses, strict=True)]


def label_column(table: pl.DataFrame, name: str) -> str | None:
    """The heading of the column that seems to hold the "item" or the "condition"."""
    found = (find_column(table, heading, required=False) for heading in LABELS[name])
    return next((h for h in found if h is not None and not _holds_ratings(table[h])), None)


def _uses_of_words(table: pl.DataFrame) -> list[str]:
    known = {heading: use for use, names in _HEADINGS.items() for heading in names}
    # Numbers and flags are no words, whatever their heading: "subject", "filler", "typical".
    headings = [
        "" if (h in known or _CONDITION.fullmatch(h)) and _words(column) == 0 else h
        for column in table
        for h in [fold(column.name)]
    ]
    uses = [known.get(heading, "") for heading in headings]
    given = [(given_name(heading) or "").removeprefix(GIVEN) for heading in headings]

    def keeping(*kept: str) -> list[str]:
        return [use if use in ("verb", *kept) else "" for use in uses]

    def either(first: list[str], second: list[str]) -> list[str]:
        return [one or other for one, other in zip(first, second, strict=True)]

    if "noun" in uses and ("role" in uses or "sentence" not in uses):
        return either(keeping("role", "noun"), given)
    if "sentence" in uses:
        return keeping("sentence")

    # Columns that are named like conditions hold words between regions, sentences, or patients.
    conditions = [at for at, heading in enumerate(headings) if _CONDITION.fullmatch(heading)]
    size = max((_words(table[:, at]) or 0 for at in conditions), default=0)

    def conditions_as(use: str) -> list[str]:
        return [use if at in conditions else "" for at in range(table.width)]

    if size and any(map(_REGION.fullmatch, headings)):
        regions = either(keeping(*ROLES), [h if _REGION.fullmatch(h) else "" for h in headings])
        return either(conditions_as(VERSION), ["sentence" if region else "" for region in regions])
    if size >= (4 if "verb" in uses else 3):
        return either(conditions_as(VERSION), keeping())
    phrase = _PHRASE if set(uses).issuperset(_PHRASE) else ()
    return either(conditions_as("patient"), either(keeping(*ROLES, *phrase), given))


def is_scored(table: pl.DataFrame) -> bool:
    """Whether a table is a result of scoring sentences."""
    return {"voice", f"{OBLIQUE}_fit"} <= {name.removeprefix("selpref_") for name in table.columns}


def _holds_ratings(column: pl.Series) -> bool:
    """A column headed "plausibility" may hold conditions or ratings."""
    if fold(column.name) != "plausibility":
        return False
    cells = tidy(column).drop_nulls()
    return cells.n_unique() > _MOST_LEVELS and not cells.str.contains(r"\p{L}").any()


def _words(column: pl.Series) -> float | None:
    """How many words a column's cells usually have, or None if it is empty."""
    cells = tidy(column.head(200)).str.replace(_FLAG, "")
    return cast("float | None", cells.str.count_matches(r"\p{L}[\w'’-]*").median())
