"""Experimenters' item tables: whole sentences, or a column for each role."""

from selpref.items.events import score_events
from selpref.items.sentences import read_sentences, rescore, score_sentences
from selpref.items.verbs import rank_verbs
from selpref.items.wide import score_wide

__all__ = [
    "rank_verbs",
    "read_sentences",
    "rescore",
    "score_events",
    "score_sentences",
    "score_wide",
]
