"""Experimenters' item tables: what their columns hold, and the items and fits that follow."""

from selpref.items.events import score_events
from selpref.items.scoring import score_items
from selpref.items.shape import Shape
from selpref.items.verbs import rank_verbs

__all__ = ["Shape", "rank_verbs", "score_events", "score_items"]
