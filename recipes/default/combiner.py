"""Fit the few weights that turn evidence into ratings, on the dev rows alone."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.optimize import least_squares
from scipy.special import expit

from recipes.bands import error_band
from recipes.default.evidence import Evidence, Sources
from selpref.roles import ROLES
from selpref.scorers.default.slots import competition
from selpref.store import Store
from selpref.store.lookup import Vocabulary

SCALE = (1, 7)
# Each set's weight in the loss, however many rows it has.
SETS = {
    "mcrae": 1.5,
    "ferretti-instruments": 0.6,
    "ferretti-locations": 0.8,
    "pado": 0.7,
    "greenberg": 1.0,
    "sp10k-subjects": 2.0,
    "sp10k-objects": 1.0,
}
_OWN_LEVEL = list(SETS)[3:]  # sets whose raters may sit higher or lower; the others set the scale
_RIDGE = 0.01
_FOLDS = 6
_SPARSE = ("association", "attested", "echo")


def dev_rows(ratings: Path, name: str) -> pl.DataFrame:
    return pl.read_csv(ratings / f"{name}.csv").filter(split="dev")


def rating(logits: Any) -> Any:
    return SCALE[0] + (SCALE[1] - SCALE[0]) * expit(logits)


@dataclass
class Combiner:
    weights: dict[str, float]
    held_out: pl.DataFrame  # set, rating, and the fit that weights from other verbs give

    def band(self) -> dict[str, list[float]]:
        """For each fit, the 10th and 90th percentiles of the ratings of items with a like fit."""
        items = self.held_out.filter(~pl.col("set").str.starts_with("sp10k"))
        return error_band(items["fit"].to_numpy(), items["rating"].to_numpy())


def fit_combiner(counts: Store, sources: Sources, evidence: Evidence, ratings: Path) -> Combiner:
    """Least squares on the rating scale, with a ridge, and cross-validated by verb."""
    items = _items(counts, sources, evidence, ratings)
    verbs, roles, nouns = (items[name].to_numpy() for name in ("place", "number", "row"))
    core = roles < 2
    own = _features(evidence, verbs, roles, nouns)
    rival = _features(evidence, verbs, np.where(core, 1 - roles.astype(int), roles), nouns)
    sparse = items.select(_SPARSE).to_numpy()
    unsuited = evidence.unsuited[nouns, roles]
    levels = np.array([items["set"] == name for name in _OWN_LEVEL]).T
    names = [*evidence.products, *evidence.of_nouns, *evidence.of_slots, *_SPARSE, "rivalry"]
    dense, shared = own.shape[1], len(names)

    def logits(weights: Any) -> Any:
        ours, theirs = own @ weights[:dense], rival @ weights[:dense]
        seen = sparse[:, :2] @ weights[dense : dense + 2]
        rivalry = weights[shared - 1] * core * competition(ours, theirs, seen)
        return ours + unsuited + sparse @ weights[dense : shared - 1] + rivalry

    spread = np.r_[own.std(axis=0), sparse.std(axis=0), np.zeros(1 + len(_OWN_LEVEL))]
    importance = items.select(pl.col("set").replace_strict(SETS) / pl.len().over("set"))
    scale = np.sqrt(importance.to_series().to_numpy() / sum(SETS.values()))
    gold = items["rating"].to_numpy()

    def solve(rows: Any, start: Any) -> Any:
        def errors(weights: Any) -> Any:
            misses = rating(logits(weights) + levels @ weights[shared:]) - gold
            return np.r_[(scale * misses)[rows], _RIDGE**0.5 * spread * weights]

        return least_squares(errors, start, ftol=1e-6).x

    folds = np.array([zlib.crc32(verb.encode()) // 3 % _FOLDS for verb in items["verb"]])
    weights = solve(folds >= 0, np.full(len(spread), 0.05))
    fits = np.empty(items.height)
    for fold in range(_FOLDS):
        fits[folds == fold] = rating(logits(solve(folds != fold, weights)))[folds == fold]
    held_out = items.select("set", "rating", fit=fits)
    return Combiner(dict(zip(names, weights.round(4).tolist(), strict=False)), held_out)


def _items(counts: Store, sources: Sources, evidence: Evidence, ratings: Path) -> pl.DataFrame:
    rows = pl.concat(dev_rows(ratings, name).with_columns(set=pl.lit(name)) for name in SETS)
    verbs, nouns = pl.Series("verb", sources.verbs), sources.nouns["noun"]
    vocabulary = Vocabulary(counts, extra_nouns=nouns, extra_verbs=verbs)
    gold, of_ten = pl.col("rating"), pl.col("set").str.starts_with("sp10k")
    return (
        rows.with_columns(
            verb=vocabulary.verbs(rows["verb"])["word"],
            noun=vocabulary.nouns(rows["noun"])["word"],
            number=pl.col("role").cast(pl.Enum(ROLES)).to_physical(),
            rating=pl.when(of_ten).then(1 + 0.6 * gold).otherwise(gold),
        )
        .join(verbs.to_frame().with_row_index("place"), on="verb", maintain_order="left")
        .join(nouns.to_frame().with_row_index("row"), on="noun", maintain_order="left")
        .join(evidence.seen, on=["verb", "role", "row"], how="left", maintain_order="left")
        .with_columns(echo=(pl.col("verb") == pl.col("noun")) & (pl.col("number") < 2))
        .with_columns(pl.col(_SPARSE).cast(pl.Float64).fill_null(0))
    )


def _features(evidence: Evidence, verbs: Any, roles: Any, nouns: Any) -> Any:
    return np.column_stack(
        [np.vecdot(left[verbs, roles], right[nouns]) for left, right in evidence.products.values()]
        + [values[nouns, roles] for values in evidence.of_nouns.values()]
        + [values[verbs, roles] for values in evidence.of_slots.values()]
    ).astype(np.float64)
