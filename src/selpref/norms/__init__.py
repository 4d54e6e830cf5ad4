"""People's ratings: from an experiment's raw results to a row for each item."""

from selpref.norms.averaging import Norms, read_norms
from selpref.norms.reading import Reading

__all__ = ["Norms", "Reading", "read_norms"]
