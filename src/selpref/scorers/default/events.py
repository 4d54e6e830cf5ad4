"""The fit of a whole event: how well each noun fits its slot, and how the nouns go together."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from selpref.scorers.default.slots import Logits, Slots
from selpref.scorers.default.vectors import Vectors

Floats = NDArray[np.float64]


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
        return {
            "mean": np.nansum(each, axis=0) / np.maximum(filled, 1),
            "worst": np.fmin.reduce(each, axis=0),
            "related": related / np.maximum(filled * (filled - 1) / 2, 1),
        }
