"""How well scorers agree with people's ratings, or with text that the model has not seen."""

from selpref.evaluation.measures import Bootstrap
from selpref.evaluation.plots import plot
from selpref.evaluation.predictions import Predictions, evaluate, predict, summarise
from selpref.evaluation.pseudo import pseudo_disambiguate, pseudo_items
from selpref.evaluation.ratings import Layout

__all__ = [
    "Bootstrap",
    "Layout",
    "Predictions",
    "evaluate",
    "plot",
    "predict",
    "pseudo_disambiguate",
    "pseudo_items",
    "summarise",
]
