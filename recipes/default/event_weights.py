"""Fit the weights that make a whole event's fit, on the dev rows alone."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.optimize import least_squares
from scipy.special import expit

from recipes.default.combiner import dev_rows, rating
from selpref.scorers.default import Default

# Each set's weight in the loss. The first has ratings, and the others are yes or no.
_SETS = {"dtfit-patients": 1.0, "bicknell": 0.5, "pep3k": 1.0, "reversals": 0.5}
_ACTIVE = r"^The (?<given_agent>.+?) (?<verb>\S+) the (?<noun>.+)\.$"


def dev_events(ratings: Path, name: str) -> pl.DataFrame:
    if name != "reversals":
        return dev_rows(ratings, name)
    rows = pl.read_csv(ratings / "reversals.csv").filter(voice="active")
    read = rows.with_columns(pl.col("sentence").str.extract_groups(_ACTIVE), rating="typical")
    return read.unnest("sentence").drop_nulls("verb")


def event_features(scorer: Default, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The events that can be scored, and their features."""
    read = scorer.vocabulary
    verbs = read.verbs(rows["verb"], inflected="voice" in rows.columns).select(verb="word")
    roles = {
        role: scorer.slots.logits(
            verbs.with_columns(role=pl.lit(role), noun=read.nouns(rows[name])["word"])
        )
        for role, name in (("agent", "given_agent"), ("patient", "noun"))
    }
    whole = ~np.isnan(roles["agent"].total + roles["patient"].total)
    return rows.filter(whole), pl.DataFrame(scorer.events.features(roles)).filter(whole)


def fit_events(scorer: Default, ratings: Path) -> dict[str, float]:
    """DTFit's ratings set the scale. Each of the other sets gets a level of its own."""
    sets = [event_features(scorer, dev_events(ratings, name)) for name in _SETS]
    names = sets[0][1].columns
    features = [found.to_numpy() for _, found in sets]
    golds = [rows["rating"].to_numpy() for rows, _ in sets]
    spread = np.vstack(features).std(axis=0)

    def errors(values: Any) -> Any:
        weights, (bias, *levels) = values[: len(names)], values[len(names) :]
        misses = [rating(features[0] @ weights + bias) - golds[0]]
        for rows, gold, level in zip(features[1:], golds[1:], levels, strict=True):
            misses.append(4 * (expit(1.5 * rows @ weights + level) - gold))
        shares = zip(misses, _SETS.values(), strict=True)
        weighted = [miss * (share / len(miss)) ** 0.5 for miss, share in shares]
        return np.concatenate([*weighted, 0.2 * spread * weights])

    values = least_squares(errors, np.zeros(len(names) + len(sets))).x
    return dict(zip([*names, "bias"], values.round(4).tolist(), strict=False))
