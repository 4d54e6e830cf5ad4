"""The fit of a whole event: how well each noun fits its slot, and how the nouns go together."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations

import numpy as np

from selpref.roles import ROLES
from selpref.scorers.arrays import Floats
from selpref.scorers.default.slots import Logits, Slots
from selpref.scorers.default.vectors import Rows, Vectors

# The pairs of roles for which a model may have learnt how the first noun shifts the second's odds.
LEARNT = [(one, other) for one, other in combinations(ROLES, 2) if one in ("agent", "patient")]
_CHUNK = 512
_MOST = 6.0  # the log-odds that one noun can add to another's
_FEATURES = ("agent", "others", "oversize", "lifeless", "raised", "lowered")


class Events:
    """Combines the logits of an event's slots. An event of one noun keeps that noun's logit."""

    def __init__(self, slots: Slots) -> None:
        self._slots, self._store = slots, slots.store
        self._taught = slots.weights["teacher_rank"] > 0

    @cached_property
    def _topics(self) -> Vectors:
        return Vectors.read(self._store, "default_topics")

    def logits(self, roles: Mapping[str, Logits]) -> Floats:
        """The logit of each event, from the roles that are filled and could be scored."""
        each = np.array([logits.total for logits in roles.values()])
        several = (~np.isnan(each)).sum(axis=0) > 1
        features, weights = self.features(roles), self._slots.weights["event"]
        whole = weights["bias"] + sum(weights.get(name, 0) * features[name] for name in features)
        return np.asarray(np.where(several, whole, np.fmin.reduce(each, axis=0)))

    def features(self, roles: Mapping[str, Logits]) -> dict[str, Floats]:
        """`agent` and `others` sum log σ(logit), so that one bad noun spoils an event.

        `oversize` is how much bigger nouns are than their slots' usual fillers (nobody folds a
        house), and `lifeless` nears 1 for a thing as the agent of a verb that needs a living one.
        `raised` and `lowered` are the mean shift in log-odds that the nouns give each other.
        """
        size = len(next(iter(roles.values())).nouns)
        found = {name: np.zeros(size) for name in _FEATURES}
        for role, logits in roles.items():
            doubt = np.minimum(logits.total, 0) - np.log1p(np.exp(-abs(logits.total)))
            found["agent" if role == "agent" else "others"] += np.nan_to_num(doubt)
        for role in ("patient", "instrument"):
            found["oversize"] += np.maximum(np.subtract(*self._traits("sizes", roles, role)), 0)
        found["lifeless"] += np.multiply(*self._traits("lifeless", roles, "agent"))
        pairs = np.zeros(size)
        for pair in combinations(sorted(roles, key=lambda role: (*ROLES, role).index(role)), 2):
            both = np.flatnonzero(~np.isnan(roles[pair[0]].total + roles[pair[1]].total))
            raised, lowered = self._together(pair, roles[pair[0]], roles[pair[1]], both)
            found["raised"][both] += raised
            found["lowered"][both] += lowered
            pairs[both] += 1
        found["raised"] *= 1 - found["lifeless"]
        return found | {name: found[name] / np.maximum(pairs, 1) for name in ("raised", "lowered")}

    def _together(
        self, pair: tuple[str, str], given: Logits, filler: Logits, rows: Rows
    ) -> tuple[Floats, Floats]:
        """Where no shift was learnt, the cosine of the nouns' topic vectors stands in for it.

        A noun is raised only as far as it fits its slot, and never by its own like: a cow eats
        neither barns nor cattle.
        """
        ones, slots, others = given.nouns[rows], filler.slots[rows], filler.nouns[rows]
        cosines = self._topics.dots(ones, self._topics, others).astype(np.float64)
        shifts = 8 * (cosines - 0.1)
        if self._taught and pair in LEARNT:
            stored = slots >= 0
            shifts[stored] = self._shifts(pair, ones[stored], slots[stored], others[stored])
        unlike = np.clip((0.95 - cosines) / 0.3, 0, 1) if self._taught else ones != others
        fits = (1 + np.tanh(filler.total[rows] / 2)) / 2
        return fits * unlike * _MOST * np.tanh(np.maximum(shifts, 0) / _MOST), np.minimum(shifts, 0)

    def nouns(self, rows: Rows) -> Floats:
        """All that is stored of some nouns, as the learnt shifts read it."""
        return np.hstack([self._slots.noun_vectors[rows], self._topics[rows]], dtype=np.float64)

    def _traits(self, name: str, roles: Mapping[str, Logits], role: str) -> list[Floats]:
        """A trait of each event's noun in a role, and of its slot; 0 where either is unknown."""
        if not self._taught or role not in roles:
            return [np.zeros(1)] * 2
        rows = {"noun": roles[role].nouns, "slot": roles[role].slots}
        known = (rows["noun"] >= 0) & (rows["slot"] >= 0)
        values = (self._store.array(f"default_{side}_{name}")[rows[side]] for side in rows)
        return [np.where(known, side, 0).astype(np.float64) for side in values]

    def _shifts(self, pair: tuple[str, str], given: Rows, slots: Rows, fillers: Rows) -> Floats:
        """The log-odds that a given noun g adds to a filler f of a slot s: Σ gG ⊙ (b + sS) ⊙ fF."""
        gate = self._store.array("default_pair_gates")[LEARNT.index(pair)]
        factors = []
        for name, rows, read, bias in (
            ("given", given, self.nouns, 0),
            ("slot", slots, self._slots.slot_vectors.__getitem__, gate),
            ("filler", fillers, self.nouns, 0),
        ):
            distinct, places = np.unique(rows, return_inverse=True)
            matrix = self._store.array(f"default_pair_{name}").astype(np.float64)
            factors.append(((read(distinct) @ matrix + bias).astype(np.float32), places))
        shifts = np.empty(len(given))
        for start in range(0, len(given), _CHUNK):
            part = slice(start, start + _CHUNK)
            first, second, third = (table[places[part]] for table, places in factors)
            shifts[part] = (first * second * third).sum(axis=1)
        return shifts
