"""Semantic types, and the slot frames that are made of them (Bernth & McCord 2003)."""

from selpref.lexicon.types import Types, open_types

__all__ = ["Types", "open_types"]
