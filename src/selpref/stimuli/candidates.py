"""How well each word would serve each condition of an item, as a cost: lower is better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from selpref.items import score_events
from selpref.scorers import Scorer
from selpref.stimuli.bands import Band, clear_difference
from selpref.stimuli.matching import Options, UnmetError
from selpref.stimuli.pool import Floats, Mask, Pool, times_seen, try_words

CHANCE = 0.25  # the largest cost that the seed adds to a word
_ATTESTED = 0.25  # the gain for each e-fold of a noun's association with the verb
_UNSEEN = 0.5  # the cost of a plausible word that the corpus does not vouch for


@dataclass(frozen=True)
class Trial:
    """Every word of a pool in one slot of every event. Each array is events × words."""

    pool: Pool
    fits: Floats  # of the whole event
    own: Floats  # of the word's slot by itself
    seen: Floats
    free: Mask  # the word is not elsewhere in the event
    notes: pl.Series

    @classmethod
    def of(cls, scorer: Scorer, events: pl.DataFrame, slot: str, pool: Pool) -> "Trial":
        lemmas = pool.words["lemma"]
        fits, own, notes = try_words(scorer, events, slot, lemmas)
        free = np.ones(fits.shape, bool)
        for column in events.drop(slot, strict=False):
            others = column if column.name == "verb" else scorer.vocabulary.nouns(column)["word"]
            for event, other in enumerate(others.fill_null("")):  # nor "the baker baked"
                stem = other.removesuffix("e") if len(other) > 3 else other
                echo = rf"^{pl.escape_regex(stem)}(e|.?er|or)?$"
                free[event] &= ~lemmas.str.contains(echo).to_numpy()
        return cls(pool, fits, own, times_seen(scorer, events, slot, lemmas), free, notes)

    def scored(self, event: int) -> Floats:
        """An event's fits. Raises UnmetError if it has none."""
        if np.isnan(self.fits[event]).all():
            raise UnmetError(self.notes[event] or "it cannot be scored")
        return np.asarray(self.fits[event])

    def as_plausible(self, event: int) -> Floats:
        """A good word fits well, and is seen with the verb more than its frequency explains."""
        seen = self.seen[event]
        common = np.log1p(self.seen.mean(axis=0) if len(self.seen) > 9 else 0)
        attested = _ATTESTED * np.minimum(np.log1p(seen) - common, 3) - _UNSEEN * (seen < 2)
        return np.where(self.free[event], -self._standard(event) - attested, np.inf)

    def as_implausible(self, event: int) -> Floats:
        """A good word fits badly, is never seen with the verb, and is concrete, so that it
        invites no figurative reading."""
        usable = self.free[event] & (self.seen[event] == 0)
        abstract = self.pool.of_class("abstract", "abstract_mass")
        return np.where(usable, self._standard(event) + 2 * abstract, np.inf)

    def _standard(self, event: int) -> Floats:
        """Fits in about points of a 7-point scale, whatever the scorer's own."""
        fits = (self.scored(event) + self.own[event]) / 2
        extent = np.nanmax(fits) - np.nanmin(fits)
        return np.asarray(np.nan_to_num(5 * fits / (extent or 1)))


def band_costs(
    trial: Trial, event: int, bands: Sequence[Band], allowed: Mapping[str, Mask], kind: str
) -> Floats:
    """Bands × words. The top band seeks high fits, the bottom one low, and others their middle."""
    fits = trial.scored(event)
    ends = [band.ends(fits) for band in bands]
    costs = []
    for band, (low, high) in zip(bands, ends, strict=True):
        if (low, high) == max(ends):
            cost = trial.as_plausible(event)
        elif (low, high) == min(ends):
            cost = trial.as_implausible(event)
        else:
            cost = np.abs(fits - (low + high) / 2) / (high - low or 1)
            cost[~trial.free[event]] = np.inf
        inside = (fits >= low) & (fits <= high)
        if band.ranked and (low, high) == max(ends):
            inside &= fits > min(ends)[1]  # ties must not pass for a contrast
        which = f"{band.name} {kind} (fit {low:.3g} to {high:.3g})"
        if not inside.any():
            reach = f"{np.nanmin(fits):.3g} to {np.nanmax(fits):.3g}"
            raise UnmetError(f"there is no {which}: fits run from {reach}")
        if not (inside := inside & allowed[band.name]).any():
            raise UnmetError(f"no {which} is of the type asked for")
        if np.isinf(cost[inside]).all():
            raise UnmetError(f"each {which} repeats a word of the item or is seen in the corpus")
        costs.append(np.where(inside, cost, np.inf))
    return np.array(costs)


def reversal_costs(
    trials: Mapping[str, Trial], event: int, good: Band, allowed: Mapping[str, Mask]
) -> Floats:
    """Agent and patient × words: each is plausible in its own role, and worse in the other."""
    costs = []
    for role, other in (("agent", "patient"), ("patient", "agent")):
        fits, rival = trials[role].scored(event), trials[other].scored(event)
        low, high = good.ends(fits)
        usable = (fits >= low) & (fits <= high) & (fits > rival) & allowed[role]
        lead = 2 * (fits - rival) / (np.nanmax(fits) - np.nanmin(fits) or 1)
        costs.append(np.where(usable, trials[role].as_plausible(event) - lead, np.inf))
        if np.isinf(costs[-1]).all():
            raise UnmetError(f"no noun is a good {role} (fit from {low:.3g}) and a worse {other}")
    return np.array(costs)


def reversible(
    scorer: Scorer, event: pl.DataFrame, pool: Pool, options: Options, good: Band
) -> Options:
    """The pairs whose event is plausible, and clearly less so when they are swapped."""
    agents, patients = (pool.words["lemma"].gather(rows) for rows in options.words.T)
    both = pl.DataFrame(
        {"agent": pl.concat([agents, patients]), "patient": pl.concat([patients, agents])}
    )
    events = both.join(event, how="cross", maintain_order="left_right")
    fits = score_events(scorer, events, inflected=False)["fit"].to_numpy().reshape(2, -1)
    spread = float(np.nanstd(fits))
    clear = (fits[0] > fits[1]) & (fits[0] - fits[1] >= clear_difference(scorer, *fits, spread))
    if not good.ranked:
        clear &= fits[0] >= good.low
    if not clear.any():
        raise UnmetError("no matched pair is plausible one way and clearly less so the other")
    costs = options.costs - (2 * fits[0] - fits[1]) / (spread or 1)
    return Options(options.words[clear], costs[clear])
