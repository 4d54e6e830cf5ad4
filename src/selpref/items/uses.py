"""What each column of an item table seems to hold, going by its heading and its cells."""

import re

import polars as pl

from selpref.items.events import OBLIQUE
from selpref.language.spelling import tidy
from selpref.roles import ROLES
from selpref.scorers.queries import ALIASES, GIVEN, given_name
from selpref.tables.columns import fold

VERSION = "version"  # one condition's sentence, or its words between shared regions
LABELS = {
    "item": ("item_id", "itemid", "item_number", "item_no", "set"),
    "condition": ("cond", "plausibility"),
}
_HEADINGS = {
    **{use: (use, *aliases) for use, aliases in (LABELS | ALIASES).items()},
    "sentence": ("sentence", "sentences", "stimulus"),
    **{role: (role,) for role in ROLES},
    "agent": ("agent", "subject"),
    "patient": ("patient", "object"),
}
EXPECTED = [
    *(heading for headings in _HEADINGS.values() for heading in headings),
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
_MOST_LEVELS = 4  # of a condition that is coded in numbers; a column with more holds ratings


def guess_uses(table: pl.DataFrame) -> list[str]:
    """Each column's use, or "". Triples come first, then sentences, then a column a role."""
    known = {heading: use for use, names in _HEADINGS.items() for heading in names}
    headings = [fold(heading) for heading in table.columns]
    uses = [
        "" if _holds_ratings(column) else known.get(heading, "")
        for heading, column in zip(headings, table, strict=True)
    ]
    given = [(given_name(heading) or "").removeprefix(GIVEN) for heading in headings]

    def keeping(*kept: str) -> list[str]:
        return [use if use in (*LABELS, "verb", *kept) else "" for use in uses]

    if "noun" in uses and ("role" in uses or "sentence" not in uses):
        return [use or role for use, role in zip(keeping("role", "noun"), given, strict=True)]
    if "sentence" in uses:
        return keeping("sentence")
    # Columns that are named like conditions hold sentences, words between regions, or patients.
    sizes = [
        _words(table[:, at]) if _CONDITION.fullmatch(h) else 0 for at, h in enumerate(headings)
    ]
    regions = [bool(_REGION.fullmatch(heading)) for heading in headings]
    if any(sizes) and any(regions):
        framing = (
            region or use in ("verb", *ROLES) for region, use in zip(regions, uses, strict=True)
        )
        uses = [
            "sentence" if frames else use for frames, use in zip(framing, keeping(), strict=True)
        ]
        version = VERSION
    elif max(sizes, default=0) >= (4 if "verb" in uses else 3):
        uses, version = keeping(), VERSION
    else:
        uses, version = [use or role for use, role in zip(uses, given, strict=True)], "patient"
    return [version if size else use for size, use in zip(sizes, uses, strict=True)]


def is_scored(table: pl.DataFrame) -> bool:
    """Whether a table is a result of scoring sentences."""
    return {"voice", f"{OBLIQUE}_fit"} <= {name.removeprefix("selpref_") for name in table.columns}


def _holds_ratings(column: pl.Series) -> bool:
    """A column headed "plausibility" may hold conditions or ratings."""
    if fold(column.name) != "plausibility":
        return False
    cells = tidy(column).drop_nulls()
    return cells.n_unique() > _MOST_LEVELS and not cells.str.contains(r"\p{L}").any()


def _words(column: pl.Series) -> float:
    """How many words a column's cells usually have."""
    counts = tidy(column.head(200)).str.count_matches(r"\p{L}[\w'’-]*")
    return float(counts.to_frame().select(pl.median("cell").fill_null(0)).item())
