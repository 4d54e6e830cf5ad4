"""Stimuli for experiments: check a draft, or design matched items."""

from selpref.stimuli.checking import check
from selpref.stimuli.designing import design
from selpref.stimuli.report import Check
from selpref.stimuli.results import Design

__all__ = ["Check", "Design", "check", "design"]
