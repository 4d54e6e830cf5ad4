"""Put the shipped adapter's outputs on people's scale, with a few weights fitted to dev ratings."""

import json
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import least_squares
from scipy.special import expit

import selpref
from recipes.bands import error_band
from recipes.encoder.families import as_read
from selpref.encoder.ratings import rater
from selpref.encoder.weights import FOLDER
from selpref.scorers.queries import query_columns, read_queries

_NOUNS = ("pado", "mcrae", "ferretti-instruments", "ferretti-locations", "greenberg")
_EVENTS = ("dtfit-patients",)
_ALONE = ["bias", "typicality"]


def calibrate(ratings: Path) -> None:
    """Write `ratings.json` for the adapter that is in the package."""
    found = {"sentences": _sentences(ratings), "events": _events(ratings)}
    (FOLDER / "ratings.json").write_text(json.dumps(found, indent=1) + "\n", "utf-8")


def _sentences(ratings: Path) -> dict[str, object]:
    """A rising curve of four weights, which changes no sentence's rank."""
    items = pl.read_csv(ratings / "sentences.csv")
    logits = rater().read(as_read(items["sentence"].to_list()))["plausibility"].to_numpy()

    def fits(curve: np.ndarray) -> np.ndarray:
        low, high, slope, bias = curve
        return low + (high - low) * expit(slope * logits + bias)

    ends = ([1, 6, 0, -np.inf], [2, 7, np.inf, np.inf])
    curve = least_squares(lambda x: _errors(fits(x), items), [1.2, 6.8, 1, 0], bounds=ends).x
    band = error_band(fits(curve), items["rating"].to_numpy())
    return {"curve": curve.round(4).tolist(), "band": band}


def _events(ratings: Path) -> dict[str, object]:
    """The weights of `scorers.encoder`, for single nouns and events, with and without tables."""
    weights, fits, rated = {}, [], []
    for case, sets in (("noun", _NOUNS), ("event", _EVENTS)):
        items = pl.concat(_features(ratings / f"{name}.csv") for name in sets).drop_nulls("tables")
        weights[f"{case} alone"], _ = _fitted(items, _ALONE)
        weights[case], own = _fitted(items, [*_ALONE, "tables"])
        fits.append(own)
        rated.append(items["rating"].to_numpy())
    return {"weights": weights, "band": error_band(np.concatenate(fits), np.concatenate(rated))}


def _features(path: Path) -> pl.DataFrame:
    items, scorer = pl.read_csv(path).filter(split="dev"), selpref.load().scorer("encoder")
    queries = read_queries(query_columns(items), scorer.vocabulary, scorer.read_role, given=True)
    found = scorer.features(queries.drop("note"))
    return found.with_columns(rating=items["rating"], set=pl.lit(path.stem))


def _fitted(items: pl.DataFrame, names: list[str]) -> tuple[dict[str, float], np.ndarray]:
    """Least squares on the rating scale. No evidence may count against a fit."""
    features = items[names].to_numpy()
    lowest = [-np.inf if name == "bias" else 0 for name in names]

    def fits(weights: np.ndarray) -> np.ndarray:
        return 1 + 6 * expit(features @ weights)

    start = np.full(len(names), 0.3)
    best = least_squares(lambda x: _errors(fits(x), items), start, bounds=(lowest, np.inf)).x
    return dict(zip(names, best.round(4).tolist(), strict=True)), fits(best)


def _errors(fits: np.ndarray, items: pl.DataFrame) -> np.ndarray:
    """Weighted so that each set counts the same."""
    sizes = items.select(pl.len().over("set")).to_series().to_numpy()
    return (fits - items["rating"].to_numpy()) / np.sqrt(sizes)
