"""From a table and its shape to its items: a set of them for each condition that has columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

import polars as pl

from selpref.errors import InputError, option
from selpref.items.columns import cells, headings, own_heading, region_headings
from selpref.items.events import OBLIQUE
from selpref.items.sentences import EVENT
from selpref.items.shape import Shape
from selpref.items.text import plain_sentences
from selpref.roles import ROLES
from selpref.scorers import Scorer
from selpref.scorers.queries import query_columns
from selpref.tables import find_column

MOST_CONDITIONS = 64
BAND = ("low", "high")
_ALIKE = 0.5  # the share of their words that two versions of a sentence have in common


@dataclass(frozen=True)
class Condition:
    """An item for each row of the table, as typed: a query, an event or a sentence."""

    name: Sequence[str] = ()  # the headings that set it apart from the other conditions
    headings: Mapping[str, str] = field(default_factory=dict)  # of the verb and each role
    queries: pl.DataFrame | None = None
    events: pl.DataFrame | None = None
    texts: pl.Series | None = None
    regions: Sequence[str] = ()  # the headings of the texts' parts
    verbs: pl.Series | None = None  # each sentence's critical verb
    earlier: pl.DataFrame | None = None  # of a corrected table: its `note`, and any rated `fit`


def conditions(scorer: Scorer, table: pl.DataFrame, shape: Shape) -> list[Condition]:
    """One for each combination of the columns that stand for conditions, and so at least one."""
    match shape.kind:
        case "triples":
            verbs = headings(table, shape.verb or (), "verb")
            if verbs[1:]:
                raise InputError("triples have one column of verbs; name one, or the nouns' role")
            named = {**({"verb": verbs[0]} if verbs else {}), **(shape.columns or {})}
            return [Condition(queries=query_columns(table, named, shape.role, shape.given))]
        case "corrected":
            return [_corrected(table)]
        case "wide":
            return list(_wide(scorer, table, shape))
        case "sentences":
            return list(_sentences(table, shape))


def _combinations(choices: Sequence[Sequence[str]]) -> Iterator[tuple[list[str], Sequence[str]]]:
    """Each way to take one heading from each list, and its name."""
    for count, chosen in enumerate(product(*choices), 1):
        if count > MOST_CONDITIONS:
            raise InputError(
                f"the columns combine into over {MOST_CONDITIONS} conditions; name fewer"
            )
        varying = (h.strip() for h, among in zip(chosen, choices, strict=True) if len(among) > 1)
        yield list(dict.fromkeys(varying)), chosen


def _wide(scorer: Scorer, table: pl.DataFrame, shape: Shape) -> Iterator[Condition]:
    nouns: dict[str, list[str]] = {}
    for typed, columns in (shape.roles or {}).items():
        role = OBLIQUE if typed == OBLIQUE else scorer.read_role(typed)
        if role in nouns:
            raise InputError(f"the {role} is named twice; give all its columns together")
        nouns[role] = headings(table, columns, role if role in (*ROLES, OBLIQUE) else None)
    if not nouns or not all(nouns.values()):
        raise InputError("name the column of at least one role, such as the patient")
    named = {"verb": headings(table, shape.verb or "verb", "verb"), **nouns}
    if shape.preposition is not None:
        named["preposition"] = headings(table, shape.preposition, "preposition")
    for name, chosen in _combinations(list(named.values())):
        found = dict(zip(named, chosen, strict=True))
        events = pl.DataFrame({role: cells(table, heading) for role, heading in found.items()})
        yield Condition(name, found, events=events)


def _sentences(table: pl.DataFrame, shape: Shape) -> Iterator[Condition]:
    regions = region_headings(table, shape.sentence or ())
    for (first, *_), (second, *_) in pairwise(regions):
        if are_versions(cells(table, first), cells(table, second)):
            both = f"{first.strip()}/{second.strip()}"
            raise InputError(
                f"the columns {first!r} and {second!r} look like versions of one sentence, and "
                f"would be joined as its regions; make them conditions: {option('sentence', both)}"
            )
    critical = headings(table, shape.verb or (), "verb")
    for name, chosen in _combinations(regions):
        texts = plain_sentences([cells(table, heading) for heading in chosen])
        own = critical if len(critical) < 2 else [verb for verb in critical if verb in chosen]
        if critical and len(own) != 1:
            raise InputError("name one column of critical verbs, or one in each condition's words")
        verbs = plain_sentences([cells(table, own[0])]) if own else texts.clear(table.height)
        verbs = verbs.str.strip_chars_end(".").str.to_lowercase()
        yield Condition(name, texts=texts, regions=chosen, verbs=verbs)


def are_versions(first: pl.Series, second: pl.Series) -> bool:
    """Whether most rows' two cells start alike, and have many of their words in common."""
    one, other = (
        pl.lit(c.head(200)).str.to_lowercase().str.extract_all(r"\w+") for c in (first, second)
    )
    shared = one.list.set_intersection(other).list.len()
    every = one.list.set_union(other).list.len()
    alike = (shared >= 2) & (shared >= _ALIKE * every) & (one.list.first() == other.list.first())
    return bool(pl.select(alike.mean() > 0.75).item())


def _corrected(table: pl.DataFrame) -> Condition:
    """A result of scoring sentences. Its texts are those of any column `sentence`."""
    found = {}
    for name in (f"{OBLIQUE}_fit", *EVENT):
        if (heading := own_heading(table, name)) is None:
            raise InputError(
                f"there is no column {name!r}; score again a table of scored sentences, one to a "
                f"row, with all its columns, or name your own with {option('agent')} and "
                f"{option('patient')}"
            )
        found[name] = heading
    events = pl.DataFrame({name: cells(table, found[name]) for name in EVENT})
    column = find_column(table, "sentence", required=False)
    texts = plain_sentences([cells(table, column)]) if column else None
    return Condition(events=events, texts=texts, earlier=_earlier(table))


def _earlier(table: pl.DataFrame) -> pl.DataFrame:
    """A scored table's `note`, and its `fit` if that has a band and is not just `event_fit`."""
    results = ("fit", "event_fit", *BAND)
    own = {name: h for name in (*results, "note") if (h := own_heading(table, name))}
    found = pl.DataFrame({name: cells(table, heading) for name, heading in own.items()})
    rated = own.keys() >= set(results) and not found["fit"].equals(found["event_fit"])
    return found.select(name for name in own if name == "note" or (rated and name == "fit"))
