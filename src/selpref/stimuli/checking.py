"""Check a draft: do its conditions differ in plausibility, and in nothing else?"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.items.columns import Columns
from selpref.scorers import Scorer
from selpref.stimuli import draft
from selpref.stimuli.bands import clear_difference
from selpref.stimuli.measures import Match, Measures
from selpref.stimuli.results import Check, rounded, summarise
from selpref.stimuli.suggestions import Needed, suggest
from selpref.tables import to_polars

_POOR = re.compile(
    r"(?i)implaus|impossible|anomal|violat|atypical|incongru|unexpect|unlikely|unpredict|revers"
)


def check(
    scorer: Scorer,
    table: Any,
    *,
    item: str | None = None,
    condition: Columns | None = None,
    sentence: Columns | None = None,
    rescore: bool = False,
    roles: Mapping[str, Columns] | None = None,
    verb: Columns | None = None,
    preposition: Columns | None = None,
    columns: Mapping[str, str] | None = None,
    role: str | None = None,
    given: Mapping[str, str] | None = None,
    parser: str | None = None,
    expect: str | Sequence[str] = (),
    min_difference: float | None = None,
    critical: str | None = None,
    norms: Any = None,
    match: Match = (),
    words: Sequence[str] | None = None,
    suggestions: int = 3,
) -> Check:
    """Report on a table that has an `item` and a `condition` column, or a column a condition.

    It holds sentences (`sentence`, `verb`), corrected readings (`rescore`), a column a role
    (`roles`, `verb`, `preposition`), or else triples (`columns`, `role`, `given`), as for scoring.
    `expect` says which conditions should fit better: "a>b", "a>b>c" or "a,b>c,d". Frequency and
    length are those of the word that differs within an item, or of the `critical` role or verb.
    """
    table = to_polars(table)
    if table.is_empty():
        raise InputError("the draft has no rows")
    if suggestions < 0 or not (min_difference or 0) >= 0:
        raise InputError("the number of suggestions and the least difference cannot be negative")
    if sum([sentence is not None, rescore, roles is not None, bool(columns or role or given)]) > 1:
        raise InputError(
            "a draft has one shape: give sentence, rescore, roles, or those of triples"
        )
    measures = Measures(scorer.store, norms, match)
    if sentence is not None:
        named = verb if verb is None or isinstance(verb, str) else verb[0]
        reading = draft.from_sentences(scorer, table, sentence, named, parser)
    elif rescore:
        reading = draft.from_corrected(table)
    elif roles is not None:
        reading = draft.from_wide(scorer, table, roles, verb or "verb", preposition)
    else:
        verbs = {"verb": verb} if isinstance(verb, str) else {}
        reading = draft.from_triples(scorer, table, {**verbs, **(columns or {})}, role, given)

    rows = draft.labels(table, reading, item, condition)
    events, fits = draft.lemmas(scorer, reading), draft.fits(scorer, reading)
    filled = [c.name for c in events if c.count() and c.name != "preposition"] or ["verb"]
    shown = pl.DataFrame(
        [pl.Series(n, draft.as_displayed(scorer, reading, events, n), pl.String) for n in filled]
    )
    slots = _critical_slots(scorer, rows["item"], events.select(filled), critical)
    word, lemma = (
        pl.Series([words[row, slot] for row, slot in enumerate(slots)], dtype=pl.String)
        for words in (shown, events)
    )
    values = measures.of(word, lemma)
    texts = [] if reading.texts is None else [reading.texts.alias("sentence")]
    rows = rows.with_columns(
        *texts, *shown, critical=pl.Series(slots), word=word, fit=fits["fit"]
    ).with_columns(*values, fits["note"])

    spread = float(np.std(rows["fit"].drop_nulls().to_numpy())) if rows["fit"].count() else 0.0

    def needed(higher: Any, lower: Any) -> Any:
        if min_difference is not None:
            return np.full(np.shape(higher), min_difference)
        return clear_difference(scorer, higher, lower, spread)

    whole = rows.with_columns(fits["partial"])
    contrasts = _contrasts(whole, _expected(rows, expect, needed), needed)
    found = suggest(scorer, measures, events, shown, contrasts, needed, words, suggestions)
    return Check(
        *summarise(rows, values.columns),
        rows=rounded(rows),
        contrasts=rounded(contrasts.drop("higher_row", "lower_row")),
        suggestions=rounded(found),
    )


def _critical_slots(
    scorer: Scorer, items: pl.Series, events: pl.DataFrame, critical: str | None
) -> list[str]:
    """Each row's last slot that differs within its item, or else the draft's usual one."""
    if critical is not None:
        slot = critical.strip().lower()
        slot = slot if slot in ("verb", "oblique") else scorer.read_role(slot)
        if slot not in events.columns:
            raise InputError(f"no row has a {slot}; the draft has {', '.join(events.columns)}")
        return [slot] * events.height

    def last(holds: Any) -> pl.Expr:
        return pl.coalesce(
            pl.when(holds(pl.col(name)), pl.col(name).is_not_null()).then(pl.lit(name))
            for name in reversed(events.columns)
        )

    slots = events.with_columns(item=items).select(
        swapped=last(lambda word: word.drop_nulls().n_unique().over("item") > 1),
        differing=last(lambda word: word.n_unique().over("item") > 1),
        filled=last(lambda word: word.is_not_null()).fill_null("verb"),
    )
    found = slots.select(pl.coalesce("swapped", "differing")).to_series()
    usual = Counter(found.drop_nulls()).most_common(1)
    return [
        slot or (usual[0][0] if usual and events[row, usual[0][0]] else slots[row, "filled"])
        for row, slot in enumerate(found)
    ]


def _expected(
    rows: pl.DataFrame, expect: str | Sequence[str], needed: Needed
) -> list[tuple[str, str]]:
    """The pairs of conditions in which the first should fit better.

    Unless the user says, names such as "implausible" tell, and failing those the mean fits do.
    """
    means = dict(rows.group_by("condition", maintain_order=True).agg(pl.mean("fit")).rows())
    if len(means) < 2:
        raise InputError(f"every row has the condition {next(iter(means))!r}; a draft needs two")
    if expect:
        claims = [expect] if isinstance(expect, str) else expect
        return list(dict.fromkeys(p for claim in claims for p in _claimed(claim, list(means))))
    # A condition that shares no item with another, as that of distractor trials, has no contrast.
    paired = set(rows.filter(pl.len().over("item") > 1)["condition"])
    means = {name: mean for name, mean in means.items() if name in paired}
    if not means:
        return []
    poor = [name for name in means if _POOR.search(name)]
    if good := [name for name in means if name not in poor] if poor else []:
        pairs = list(product(good, poor))
        # In a factorial draft, "plausible passive" is compared with "implausible passive".
        alike = [p for p in pairs if len(_parts(p[0]) ^ _parts(p[1])) <= 2]
        return alike if {name for pair in alike for name in pair} == set(means) else pairs
    ranked = sorted(means, key=lambda name: -np.inf if means[name] is None else means[name])[::-1]
    fits = {name: np.array(means[name], float) for name in means}
    apart = [
        (a, b)
        for a, b in combinations(ranked, 2)
        if fits[a] - fits[b] >= needed(fits[a], fits[b]) / 2
    ]
    return apart or [(ranked[0], ranked[-1])]


def _parts(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.lower()))


def _claimed(claim: str, conditions: list[str]) -> list[tuple[str, str]]:
    known = {name.lower(): name for name in conditions}
    steps = []
    for step in unicodedata.normalize("NFKC", claim).lower().split(">"):
        names = [step] if step.strip() in known else step.split(",")
        steps.append([known.get(name.strip(), "") for name in names])
    if len(steps) < 2 or not all(map(all, steps)):
        raise InputError(
            f"cannot expect {claim!r}; write it like '{conditions[0]}>{conditions[1]}', in quotes, "
            f"with the conditions {', '.join(map(repr, conditions[:30]))}"
        )
    return [pair for above, below in pairwise(steps) for pair in product(above, below)]


def _contrasts(rows: pl.DataFrame, pairs: list[tuple[str, str]], needed: Needed) -> pl.DataFrame:
    sides = pl.DataFrame(pairs, dict.fromkeys(["higher", "lower"], pl.String), orient="row")
    table = rows.select(pl.col("item").unique(maintain_order=True))
    table = table.join(sides, how="cross", maintain_order="left_right")
    for side in sides.columns:
        own = rows.with_row_index("row").select(
            "item",
            pl.col("condition").alias(side),
            pl.col("row", "word", "fit", "partial").name.prefix(f"{side}_"),
        )
        table = table.join(own, on=["item", side], how="left", maintain_order="left")
    table = table.filter(pl.col("higher_row").is_not_null() | pl.col("lower_row").is_not_null())
    least = needed(table["higher_fit"].to_numpy(), table["lower_fit"].to_numpy())
    difference = pl.col("higher_fit") - pl.col("lower_fit")
    verdict = (
        pl.when(pl.col("higher_row").is_null() | pl.col("lower_row").is_null())
        .then(pl.lit("missing"))
        .when(difference.is_null() | pl.col("higher_partial") | pl.col("lower_partial"))
        .then(pl.lit("unscored"))
        .when(difference < 0)
        .then(pl.lit("reversed"))
        .when((difference == 0) | (difference < pl.col("needed")))
        .then(pl.lit("weak"))
        .otherwise(pl.lit("ok"))
    )
    table = table.with_columns(difference=difference, needed=pl.Series(least).fill_nan(None))
    return table.with_columns(verdict=verdict).drop("higher_partial", "lower_partial")
