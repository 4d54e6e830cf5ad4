"""Which conditions of a draft are compared, and which of each two should be the more plausible."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.stimuli.differences import compare
from selpref.stimuli.draft import Draft

Needed = Callable[[Any, Any], Any]  # the clear difference between higher and lower values
Pair = tuple[str, str]  # two conditions, the more plausible first
Levels = dict[str, tuple[str, ...]]  # each condition's level of each factor

_POOR = re.compile(
    r"(?i)implaus|impossible|anomal|violat|atypical|incongru|unexpect|unlikely|unpredict|revers"
    r"|nonsens|(?<![a-z])(bad|odd|worse)(?![a-z])"
)
_DENIED = re.compile(rf"(?i)(?<![a-z])(non|not|no|un|ir)[\W_]?({_POOR.pattern[4:]})")
_ABOUT_FIT = re.compile(r"(?i)plaus|typical|congru|anomal|expect|predict")
_SAMPLED = 30  # items, in which two conditions' texts are compared
_AS_ALIKE = 1.5  # changed words, within which two pairs of conditions are equally close


def expected_pairs(
    draft: Draft, values: pl.Series, expect: str | Sequence[str], needed: Needed
) -> list[Pair]:
    """The pairs of conditions in which the first should have the higher of the rows' `values`.

    Unless the user says, names such as "implausible" tell, and failing those the means do. In a
    factorial draft, "plausible passive" is compared only with "implausible passive".
    """
    draft, values = draft.where(own := ~draft.rows["is_filler"]), values.filter(own)
    rows = draft.rows.with_columns(value=values)
    means = dict(rows.group_by("condition", maintain_order=True).agg(pl.mean("value")).rows())
    if not means:
        raise InputError("every row is a filler; a draft needs items in two conditions")
    if len(means) < 2:
        raise InputError(f"every row has the condition {next(iter(means))!r}; a draft needs two")
    if expect:
        claims, levels = (
            [expect] if isinstance(expect, str) else expect,
            _levels(draft, list(means)),
        )
        return list(dict.fromkeys(pair for claim in claims for pair in _claimed(claim, levels)))
    # A condition that shares no item with another, as that of distractor trials, has no contrast.
    paired = set(rows.filter(pl.len().over("item") > 1)["condition"]) or set(means)
    means = {
        name: np.nan if mean is None else mean for name, mean in means.items() if name in paired
    }
    if pairs := _factorial(_levels(draft, list(means)), draft.factors.columns, means, needed):
        return pairs
    return _closest(draft, _ordered({name: name for name in means}, means, needed))


def _is_poor(name: str) -> bool:
    return bool(_POOR.search(name)) and not _DENIED.search(name)


def _ordered(names: dict[str, str], means: dict[str, float], needed: Needed) -> list[Pair]:
    """The pairs among some conditions, each with the name that may say that it is poor."""
    poor = [condition for condition, name in names.items() if _is_poor(name)]
    if 0 < len(poor) < len(names):
        return list(product((condition for condition in names if condition not in poor), poor))
    ranked = sorted(names, key=lambda name: -np.nan_to_num(means[name], nan=-np.inf))
    apart = [
        (a, b)
        for a, b in combinations(ranked, 2)
        if means[a] - means[b] >= needed(np.array(means[a]), np.array(means[b])) / 2
    ]
    return apart or [(ranked[0], ranked[-1])]


def _levels(draft: Draft, conditions: list[str]) -> Levels:
    """From the columns of factors, or from names that cross fully, as "good_active" may."""
    if draft.factors.width > 1:
        known = dict(zip(draft.rows["condition"], draft.factors.rows(), strict=True))
        return {name: known[name] for name in conditions}
    parts = [tuple(re.findall(r"[^\W_]+", name)) for name in conditions]
    sizes = [len(set(levels)) for levels in zip(*parts, strict=False)]
    crossed = len(set(map(len, parts))) == 1 and math.prod(sizes) == len(set(parts)) == len(parts)
    if crossed and sum(size > 1 for size in sizes) > 1:
        return dict(zip(conditions, parts, strict=True))
    return {name: (name,) for name in conditions}


def _within(levels: Levels, factor: int) -> list[dict[str, str]]:
    """For each level of the other factors: its conditions, each with its level of this one."""
    groups: dict[tuple[str, ...], dict[str, str]] = {}
    for name, own in levels.items():
        groups.setdefault(own[:factor] + own[factor + 1 :], {})[name] = own[factor]
    return list(groups.values())


def _factorial(
    levels: Levels, headings: list[str], means: dict[str, float], needed: Needed
) -> list[Pair]:
    """The pairs that differ just in a factor of plausibility. None if no factors cross.

    Its levels or its heading tell which factor that is, or else it has the greatest effect.
    """
    count = len(next(iter(levels.values())))
    groups = {factor: _within(levels, factor) for factor in range(count)}
    crossed = [f for f in groups if count > 1 and all(len(group) > 1 for group in groups[f])]
    if not crossed:
        return []

    def effect(factor: int) -> float:
        spreads = [np.ptp([means[name] for name in group]) for group in groups[factor]]
        return float(np.mean(np.nan_to_num(spreads)))

    named = [f for f in crossed if len({_is_poor(own[f]) for own in levels.values()}) > 1]
    headed = [f for f in crossed if len(headings) == count and _ABOUT_FIT.search(headings[f])]
    chosen = named or [max(headed or crossed, key=effect)]
    return [pair for f in chosen for group in groups[f] for pair in _ordered(group, means, needed)]


def _closest(draft: Draft, pairs: list[Pair]) -> list[Pair]:
    """The minimal pairs: where conditions a to d hide a factor of voice, no active and passive."""
    words = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)
    shown = draft.rows.get_column("sentence", default=draft.typed.select(words).to_series())
    texts: dict[str, dict[str, str]] = {}
    for item, condition, text in draft.rows.select("item", "condition", shown).rows():
        texts.setdefault(condition, {})[item] = text or ""

    def distance(a: dict[str, str], b: dict[str, str]) -> float:
        both = [item for item in a if item in b][:_SAMPLED]
        return float(np.mean([compare(a[item], b[item]).size for item in both] or np.inf))

    distances = {pair: distance(texts[pair[0]], texts[pair[1]]) for pair in pairs}
    least: dict[str, float] = {}
    for pair, far in distances.items():
        least |= {name: min(far, least.get(name, np.inf)) for name in pair}
    return [p for p in pairs if distances[p] <= max(least[p[0]], least[p[1]]) + _AS_ALIKE]


def _claimed(claim: str, levels: Levels) -> list[Pair]:
    """The pairs of a claim about conditions, or about the levels of one factor."""
    conditions = list(levels)
    whole = [[{name: name for name in conditions}]]
    for groups in whole + [_within(levels, f) for f in range(len(levels[conditions[0]]))]:
        known = {level.lower() for group in groups for level in group.values()}
        steps = [
            [name.strip() for name in ([step] if step.strip() in known else step.split(","))]
            for step in unicodedata.normalize("NFKC", claim).lower().split(">")
        ]
        if len(steps) < 2 or not all(map(known.issuperset, steps)):
            continue
        named = [{level.lower(): name for name, level in group.items()} for group in groups]
        claimed = [pair for above, below in pairwise(steps) for pair in product(above, below)]
        pairs = [(n[a], n[b]) for n in named for a, b in claimed if a in n and b in n and a != b]
        if pairs:
            return pairs
    raise InputError(
        f"cannot expect {claim!r}; write it like '{conditions[0]}>{conditions[1]}', in quotes, "
        f"with the conditions {', '.join(map(repr, conditions[:30]))}"
    )
