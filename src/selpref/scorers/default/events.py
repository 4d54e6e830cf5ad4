"""The fit of a whole event: how well each noun fits its slot, and how the nouns go together."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from selpref.scorers.default.slots import Logits, Slots
from selpref.scorers.default.vectors import Rows, Vectors

Floats = NDArray[np.float64]
_CHUNK = 512


class Events:
    """Combines the logits of an event's slots. An event of one noun keeps that noun's logit."""

    def __init__(self, slots: Slots) -> None:
        self._slots = slots

    @cached_property
    def _topics(self) -> Vectors:
        return Vectors.read(self._slots.store, "default_topics")

    def logits(self, roles: Mapping[str, Logits]) -> Floats:
        """The logit of each event, from the roles that are filled and could be scored."""
        each = np.array([logits.total for logits in roles.values()])
        several = (~np.isnan(each)).sum(axis=0) > 1
        features, weights = self.features(roles), self._slots.weights["event"]
        whole = weights["bias"] + sum(weights[name] * features[name] for name in features)
        return np.where(several, whole, features["worst"])

    def features(self, roles: Mapping[str, Logits]) -> dict[str, Floats]:
        each = np.array([logits.total for logits in roles.values()])
        filled = (~np.isnan(each)).sum(axis=0)
        related = np.zeros(len(filled))
        for one, other in combinations(roles.values(), 2):
            both = np.flatnonzero(~np.isnan(one.total + other.total))
            cosines = self._topics.dots(one.nouns[both], self._topics, other.nouns[both])
            related[both] += cosines
        learnt = {"pair": self._pair(roles)} if self._slots.store.has("default_pair_verb") else {}
        return learnt | {
            "mean": np.nansum(each, axis=0) / np.maximum(filled, 1),
            "worst": np.fmin.reduce(each, axis=0),
            "related": related / np.maximum(filled * (filled - 1) / 2, 1),
        }

    def nouns(self, rows: Rows) -> Floats:
        """All that is stored of some nouns, as the learnt term reads it."""
        return np.hstack([self._slots.noun_vectors[rows], self._topics[rows]], dtype=np.float64)

    def _pair(self, roles: Mapping[str, Logits]) -> Floats:
        """How far the agent raises the odds of this patient: Σ (aA) ⊙ (1 + vV) ⊙ (pP)."""
        shifts = np.zeros(len(next(iter(roles.values())).nouns))
        if not {"agent", "patient"} <= roles.keys():
            return shifts
        agents, patients = roles["agent"], roles["patient"]
        both = np.flatnonzero(~np.isnan(agents.total + patients.total) & (patients.slots >= 0))
        factors = []
        for name, rows, read in (
            ("agent", agents.nouns, self.nouns),
            ("verb", patients.slots, self._slots.slot_vectors.__getitem__),
            ("patient", patients.nouns, self.nouns),
        ):
            distinct, places = np.unique(rows[both], return_inverse=True)
            matrix = self._slots.store.array(f"default_pair_{name}").astype(np.float64)
            factors.append(((read(distinct) @ matrix + (name == "verb")).astype("f4"), places))
        for start in range(0, len(both), _CHUNK):
            part = slice(start, start + _CHUNK)
            agent, verb, patient = (table[places[part]] for table, places in factors)
            shifts[both[part]] = (agent * verb * patient).sum(axis=1)
        return shifts
