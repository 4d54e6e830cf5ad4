"""Derive from a model's summed counts all that its scorers need."""

from selpref.scorers.clusters import train as train_clusters
from selpref.scorers.default.training import train as train_default
from selpref.scorers.space import train as train_space
from selpref.store.readings import train as train_readings
from selpref.store.writer import Draft


def train(draft: Draft) -> None:
    """Complete a draft that holds the `COUNTS` tables."""
    for step in (train_readings, train_space, train_default, train_clusters):
        step(draft)
