"""Check a draft: do its conditions differ in plausibility, and in nothing else?"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.items import Shape
from selpref.norms import Norms, read_norms
from selpref.scorers import Scorer
from selpref.stimuli.bands import clear_difference
from selpref.stimuli.draft import read_draft
from selpref.stimuli.measures import Match, Measures
from selpref.stimuli.rated import least_difference, match_ratings, sure_difference
from selpref.stimuli.report import Check
from selpref.stimuli.results import rounded, summarise
from selpref.stimuli.suggestions import Needed, suggest

_POOR = re.compile(
    r"(?i)implaus|impossible|anomal|violat|atypical|incongru|unexpect|unlikely|unpredict|revers"
)


def check(
    scorer: Scorer,
    table: pl.DataFrame,
    shape: Shape,
    *,
    parser: str | None = None,
    expect: str | Sequence[str] = (),
    min_difference: float | None = None,
    critical: str | None = None,
    norms: Any = None,
    match: Match = (),
    words: Sequence[str] | None = None,
    suggestions: int = 3,
    ratings: Any = None,
) -> Check:
    """Report on a draft of any shape. `Model.check` describes the options."""
    if table.is_empty():
        raise InputError("the draft has no rows")
    if suggestions < 0 or not (min_difference or 0) >= 0:
        raise InputError("the number of suggestions and the least difference cannot be negative")
    measures = Measures(scorer.store, norms, match)
    draft = read_draft(scorer, table, shape, parser)
    rows, events = draft.rows, draft.lemmas
    filled = [c.name for c in events if c.count() and c.name != "preposition"] or ["verb"]
    shown = pl.DataFrame([pl.Series(n, draft.displayed(scorer, n), pl.String) for n in filled])
    slots = _critical_slots(scorer, rows["item"], events.select(filled), critical)
    word, lemma = (
        pl.Series([words[row, slot] for row, slot in enumerate(slots)], dtype=pl.String)
        for words in (shown, events)
    )
    values = measures.of(word, lemma)
    rows = rows.drop("fit", "note").with_columns(
        *shown, pl.Series("critical", slots), word.alias("word"), rows["fit"], *values, rows["note"]
    )
    texts = rows.get_column("sentence", default=None) if draft.rated else None
    band = scorer.sentence_band if draft.rated else scorer.event_band
    spread = float(np.std(rows["fit"].drop_nulls().to_numpy())) if rows["fit"].count() else 0.0

    def needed(higher: Any, lower: Any) -> Any:
        if min_difference is not None:
            return np.full(np.shape(higher), min_difference)
        return clear_difference(band, higher, lower, spread)

    contrasts = _contrasts(
        rows, _expected(rows.filter(~pl.col("is_filler")), expect, needed), needed
    )
    people = ratings if ratings is None or isinstance(ratings, Norms) else read_norms(ratings)
    rated = None if people is None else match_ratings(draft, people)
    if people and rated:
        rows = rows.hstack(rated.values)
        sides = contrasts["higher_row"], contrasts["lower_row"]
        higher, lower = (rows["rating"].gather(side) for side in sides)
        least = np.maximum(sure_difference(rows, *sides), least_difference(people.scale))
        contrasts = contrasts.rename({"verdict": "predicted"}).with_columns(
            higher_rating=higher,
            lower_rating=lower,
            rating_difference=higher - lower,
            rating_needed=least,
        )
        contrasts = contrasts.with_columns(verdict=_verdict("rating_", "unrated"))
    found = suggest(scorer, measures, events, shown, texts, contrasts, needed, words, suggestions)
    return Check(
        *summarise(rows, values.columns),
        rows=rounded(rows),
        contrasts=rounded(contrasts.drop("higher_row", "lower_row")),
        suggestions=rounded(found),
        remarks=rated.remarks if rated else [],
        unmatched=rated.unmatched if rated else None,
        rating_scale=people.scale if people else None,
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
            pl.col("row", "word", "fit").name.prefix(f"{side}_"),
        )
        table = table.join(own, on=["item", side], how="left", maintain_order="left")
    table = table.filter(pl.col("higher_row").is_not_null() | pl.col("lower_row").is_not_null())
    least = needed(table["higher_fit"].to_numpy(), table["lower_fit"].to_numpy())
    difference = pl.col("higher_fit") - pl.col("lower_fit")
    table = table.with_columns(difference=difference, needed=pl.Series(least).fill_nan(None))
    return table.with_columns(verdict=_verdict("", "unscored"))


def _verdict(prefix: str, lacking: str) -> pl.Expr:
    difference = pl.col(f"{prefix}difference")
    return (
        pl.when(pl.col("higher_row").is_null() | pl.col("lower_row").is_null())
        .then(pl.lit("missing"))
        .when(difference.is_null())
        .then(pl.lit(lacking))
        .when(difference < 0)
        .then(pl.lit("reversed"))
        .when((difference == 0) | (difference < pl.col(f"{prefix}needed")))
        .then(pl.lit("weak"))
        .otherwise(pl.lit("ok"))
    )
