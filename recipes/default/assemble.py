"""The quick stage: distil the teachers' answers, weigh the evidence, and fold it for storage."""

from pathlib import Path

import numpy as np
import polars as pl
import scipy.linalg

from recipes.default.combiner import SCALE, fit_combiner
from recipes.default.event_weights import fit_events
from recipes.default.evidence import Sources, evidence, gather
from recipes.default.pairs import add_pairs
from recipes.default.prompts import ROBERTA, SMOL
from recipes.default.sizes import add_sizes
from recipes.default.vectors import Matrix
from recipes.default.words import stand_ins
from selpref.roles import ROLES
from selpref.scorers.default import Default
from selpref.scorers.default.counts import seen_logit
from selpref.scorers.default.space import unit
from selpref.scorers.default.training import WEIGHTS
from selpref.scorers.default.writing import Parts, write
from selpref.store.writer import Draft

_TEACHER_RANK = 160
_TOPIC_RANK = 128


def add_default(draft: Draft, work: Path, ratings: Path, vectors: Path) -> None:
    """Add the default scorer to a draft that has the unpruned counts, readings and names.

    `work` holds the answers that `recipes.default.teach` left, `ratings` the rating files, and
    `vectors` is the folder of en_core_web_lg.
    """
    assemble(draft, gather(draft, work, vectors), work, ratings)


def assemble(draft: Draft, sources: Sources, work: Path, ratings: Path) -> None:
    found = evidence(draft, sources)
    combiner = fit_combiner(draft, sources, found, ratings)
    weights = combiner.weights
    products = {
        name: (weights[name] * slots.reshape(-1, nouns.shape[1]), nouns)
        for name, (slots, nouns) in found.products.items()
    }
    corpus = products.pop("prototype")
    bias = sum(weights[name] * values for name, values in found.of_slots.items())
    slots = pl.DataFrame({"verb": sources.verbs}).join(
        pl.DataFrame({"role": ROLES}), how="cross", maintain_order="left_right"
    )
    settings = {
        "scale": SCALE,
        "band": combiner.band(),
        "echo": weights["echo"],
        "counted": WEIGHTS["counted"],
        "combiner": weights,
        "teachers": [SMOL, ROBERTA],
    }
    parts = Parts(
        nouns=sources.nouns,
        noun_priors=found.unsuited
        + sum(weights[name] * values for name, values in found.of_nouns.items()),
        slots=slots.with_columns(bias=pl.Series(bias.ravel()), rivalry=weights["rivalry"]),
        seen=found.seen.with_columns(logit=seen_logit(weights)),
        corpus=corpus,
        topics=_topics(sources.word_vectors),
        weights=settings,
        teachers=_fold(list(products.values())),
        stand_ins=stand_ins(draft, set(sources.nouns["noun"])),
    )
    write(draft, parts, level=19)
    for side, values in zip(("slot", "noun"), found.products["lifeless agent"], strict=True):
        draft.put_array(f"default_{side}_lifeless", values.ravel().astype(np.float16))
    add_sizes(draft, sources, work)
    add_pairs(draft, sources, work)
    draft.manifest["default"]["event"] = fit_events(Default(draft), ratings)


def _fold(products: list[tuple[Matrix, Matrix]]) -> tuple[Matrix, Matrix]:
    """The sum of several products as one of low rank, truest for common verbs and nouns."""
    slots, nouns = (np.hstack(side, dtype=np.float32) for side in zip(*products, strict=True))
    left, right = _root(slots, 10_000), _root(nouns, 8000)
    towards_slots, sizes, towards_nouns = scipy.linalg.svd(left @ right.T)
    top, halves = slice(_TEACHER_RANK), np.sqrt(sizes[:_TEACHER_RANK])
    return (
        slots @ (right.T @ towards_nouns[top].T / halves).astype(np.float32),
        nouns @ (left.T @ towards_slots[:, top] / halves).astype(np.float32),
    )


def _root(rows: Matrix, common: int) -> Matrix:
    """R with RᵀR = the rows' second moments. The later, rarer rows count less."""
    weighted = rows / (1 + np.arange(len(rows), dtype=np.float32) / common)[:, None]
    squares, axes = np.linalg.eigh((weighted.T @ weighted).astype(np.float64) / common)
    return (axes * np.sqrt(squares.clip(0))).T


def _topics(word_vectors: Matrix) -> Matrix:
    common = word_vectors[:10_000]
    centre = common.mean(axis=0)
    _, axes = np.linalg.eigh((common - centre).T @ (common - centre))
    return unit((word_vectors - centre) @ axes[:, -_TOPIC_RANK:])
