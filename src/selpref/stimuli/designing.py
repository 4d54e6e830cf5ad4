"""Design items: vary the noun of a verb, vary the verb of some nouns, or swap two nouns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from selpref.errors import InputError, option
from selpref.scorers import Scorer
from selpref.stimuli.bands import Band, Bands, read_bands
from selpref.stimuli.candidates import (
    CHANCE,
    Trial,
    band_costs,
    contrasting,
    reversal_costs,
    reversible,
)
from selpref.stimuli.matching import Options, UnmetError, choose, matched_sets
from selpref.stimuli.measures import Match, Measures
from selpref.stimuli.plan import Plan
from selpref.stimuli.pool import Mask, Pool
from selpref.stimuli.results import Design, latin_square, rounded, summarise

_SYMMETRIC = "no matched pair is plausible one way and clearly less so the other"
_ALL_TAKEN = "other items have taken all its matched words; allow repeats, or give more words"


def design(
    scorer: Scorer,
    items: Any,
    *,
    vary: str = "noun",
    role: str = "patient",
    bands: Bands = ("plausible", "implausible"),
    template: str | None = None,
    given: Mapping[str, str] | None = None,
    words: Sequence[str] | None = None,
    types: str | Mapping[str, str] | None = None,
    norms: Any = None,
    match: Match = (),
    repeats: bool = False,
    seed: int = 0,
) -> Design:
    """Matched items in counterbalanced lists. `Model.design` describes the options."""
    if seed < 0:
        raise InputError(f"the seed is {seed}; give 0 or more")
    measures, random = Measures(scorer.store, norms, match), np.random.default_rng(seed)
    plan = Plan(scorer, items, vary, role, template, given)
    levels = read_bands(scorer, bands)
    if vary == "roles" and len(levels) > 2:
        raise InputError("a reversal has two conditions; leave out the other bands")
    names = plan.slots if vary == "roles" else [band.name for band in levels]
    pool = plan.pool(measures, plan.slots, words)
    for context in plan.unfilled:
        _fill(plan, context, pool, words, random, repeats=repeats)
    if not repeats:
        pool = plan.without_fixed(pool)
    allowed = _allowed(scorer, pool, names, types, vary)

    propose = _proposer(plan, pool, levels, allowed, measures, random)
    options, failed = {}, dict(plan.failed)
    for event in range(plan.events.height):
        try:
            if event not in failed:
                options[event] = propose(event)
        except UnmetError as error:
            failed[event] = str(error)
    if vary == "roles":
        proposed, options = options, reversible(scorer, plan.events, pool, options, levels[0])
        failed |= dict.fromkeys(proposed.keys() - options.keys(), _SYMMETRIC)
    places = list(options)
    picked = choose(pool, list(options.values()), repeats=repeats)
    chosen = {places[place]: rows for place, rows in picked.items()}
    failed |= dict.fromkeys(options.keys() - chosen.keys(), _ALL_TAKEN)

    conditions = ["plausible", "reversed"] if vary == "roles" else names
    made = rounded(plan.items(measures, pool, chosen, conditions))
    return Design(
        *summarise(made, pool.values.columns),
        items=made,
        lists=latin_square(made, len(conditions)),
        failed=plan.failures(failed),
    )


def _allowed(
    scorer: Scorer, pool: Pool, names: list[str], types: str | Mapping[str, str] | None, vary: str
) -> dict[str, Mask]:
    """For each condition, the words of its semantic type."""
    limits = dict.fromkeys(names, types) if isinstance(types, str) else dict(types or {})
    if limits and vary == "verb":
        raise InputError(f"semantic types are for nouns; limit the verbs with {option('words')}")
    for name in limits.keys() - set(names):
        raise InputError(f"there is a type for {name!r}, which is none of {', '.join(names)}")
    everything = np.ones(pool.words.height, bool)
    return {n: pool.of_type(scorer, limits[n]) if n in limits else everything for n in names}


def _fill(
    plan: Plan,
    role: str,
    critical: Pool,
    words: Sequence[str] | None,
    random: np.random.Generator,
    *,
    repeats: bool,
) -> None:
    """Give each event a plausible noun in a role that is the same in all its conditions.

    It is chosen with a typical critical noun in place: who pours wine, not who pours.
    """
    english = plan.scorer.store.language == "en"
    pool = plan.pool(Measures(plan.scorer.store), [role], None if english else words)
    animate = pool.of_class("person", "animal")
    if role == "agent" and animate.any():  # "the cook boiled", not "the kettle boiled"
        pool = pool.where(animate)
    slot = plan.slots[-1]
    typical = Trial.of(plan.scorer, plan.events.select("verb"), slot, critical)
    best = np.nan_to_num(typical.own + np.log1p(typical.seen) / 4, nan=-np.inf).argmax(axis=1)
    events = plan.events.with_columns(critical.words["lemma"].gather(best).alias(slot))
    trial = Trial.of(plan.scorer, events, role, pool)
    uses = np.zeros(pool.words.height)
    unnatural = 2.0 * pool.of_class("animal") * (role == "agent")
    rows: list[int | None] = [None] * plan.events.height
    for event in range(plan.events.height):
        try:
            costs = trial.as_plausible(event) + CHANCE * random.random(len(uses)) + unnatural
        except UnmetError as error:
            plan.failed.setdefault(event, str(error))
            continue
        rows[event] = row = int(np.argmin(costs + uses * (0.1 if repeats else 1e6)))
        uses[row] += 1
    plan.fix(role, pool.words["lemma"].gather(pl.Series(rows, dtype=pl.Int64)))


def _proposer(
    plan: Plan,
    pool: Pool,
    bands: list[Band],
    allowed: Mapping[str, Mask],
    measures: Measures,
    random: np.random.Generator,
) -> Callable[[int], Options]:
    """A function from an event to its matched sets of words."""
    trials = {slot: Trial.of(plan.scorer, plan.events, slot, pool) for slot in plan.slots}
    ours = {band.name for band in bands if not band.own}

    def propose(event: int) -> Options:
        if len(trials) == 2:
            costs = reversal_costs(trials, event, bands[0], allowed)
        else:
            kind = "verb" if "verb" in trials else "noun"
            costs = band_costs(trials[plan.slots[0]], event, bands, allowed, kind)
        costs += CHANCE * random.random(costs.shape)
        options = matched_sets(pool, costs, measures.tolerances)
        if len(trials) == 1 and {"plausible", "implausible"} <= ours:
            return contrasting(plan.scorer, trials[plan.slots[0]].whole[event], options)
        return options

    return propose
