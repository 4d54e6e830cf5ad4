"""Word profiles: what a model has seen and predicts for one verb or noun, as tables.

`texts` is apart, since it needs a parser.
"""

from selpref.profiles.headwords import Word, close_words, common_words, read_word
from selpref.profiles.maps import noun_map, similar_nouns
from selpref.profiles.sketches import (
    adjectives,
    compare_verbs,
    noun_profile,
    verb_profile,
    verb_roles,
)

__all__ = [
    "Word",
    "adjectives",
    "close_words",
    "common_words",
    "compare_verbs",
    "noun_map",
    "noun_profile",
    "read_word",
    "similar_nouns",
    "verb_profile",
    "verb_roles",
]
