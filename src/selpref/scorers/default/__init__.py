"""The default scorer: a predictor of human plausibility ratings at the cost of a look-up."""

from selpref.scorers.default.likeness import NounSpace
from selpref.scorers.default.scorer import Default
from selpref.scorers.default.slots import stored_slots

__all__ = ["Default", "NounSpace", "stored_slots"]
