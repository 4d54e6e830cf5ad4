"""The default scorer: a predictor of human plausibility ratings at the cost of a look-up."""

from selpref.scorers.default.likeness import NounSpace
from selpref.scorers.default.scorer import Default

__all__ = ["Default", "NounSpace"]
