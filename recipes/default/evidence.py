"""Gather all that the combiner weighs, for every verb, role and noun."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from nltk.corpus import wordnet
from scipy.special import expit, softmax

from recipes.default import distil
from recipes.default.prompts import ROBERTA, SMOL
from recipes.default.vectors import (
    Matrix,
    WordVectors,
    class_shares,
    kind_shares,
    place,
    wordnet_vectors,
)
from recipes.default.words import choose_nouns, choose_verbs, verb_triples
from selpref.roles import ROLES
from selpref.scorers.default.counts import prototypes, seen_in_role
from selpref.scorers.default.space import unit
from selpref.scorers.default.training import corpus_space, noun_shares
from selpref.store import Store
from selpref.store.counts import scan_triples

CORPUS_RANK = 48
_WELL_SEEN = 5000  # nouns, from which the corpus vectors of rare ones are predicted
_PLACES = (
    "location.n.01",
    "area.n.05",
    "building.n.01",
    "establishment.n.04",
    "housing.n.01",
    "facility.n.01",
    "workplace.n.01",
)
_LIVING = ("person.n.01", "animal.n.01", "social_group.n.01", "people.n.01", "spiritual_being.n.01")
_AGENT, _PATIENT = np.eye(len(ROLES), dtype=np.float32)[:2]
_CORE = _AGENT + _PATIENT


@dataclass
class Sources:
    """What the corpus, the teachers, WordNet and the word vectors say."""

    verbs: list[str]
    nouns: pl.DataFrame  # noun, zipf, familiar, share
    word_vectors: Matrix
    person: Matrix
    space: Matrix
    transitivity: Matrix
    lexicon: distil.Lexicon  # of the teacher of whole events
    students: dict[str, distil.Student]


@dataclass
class Evidence:
    """Named features. Each gets a weight, and all but `seen` fold into vectors and biases."""

    products: dict[str, tuple[Matrix, Matrix]]  # verbs × roles × rank, and nouns × rank
    of_nouns: dict[str, Matrix]  # nouns × roles
    of_slots: dict[str, Matrix]  # verbs × roles
    unsuited: Matrix  # nouns × roles, a logit that is added as it is
    seen: pl.DataFrame  # verb, role, row, association, attested


def gather(counts: Store, work: Path, vectors: Path) -> Sources:
    word_vectors = WordVectors(vectors)
    verbs = choose_verbs(counts)
    nouns = choose_nouns(counts, word_vectors.words())
    nouns = nouns.join(noun_shares(counts), on="noun", how="left", maintain_order="left")
    nouns = nouns.with_columns(pl.col("share").fill_null(0))
    words, shares = nouns["noun"].to_list(), nouns["share"].to_numpy()
    meanings = word_vectors.of(words)
    features = np.hstack([meanings, 0.5 * wordnet_vectors(words)])
    space = corpus_space(counts, nouns["noun"], CORPUS_RANK)
    known = np.argsort(-shares, kind="stable")[:_WELL_SEEN]
    trust = (shares / (shares + 1e-6))[:, None]
    space = unit(trust * space + (1 - trust) * place(features, known, space[known], 0.3))
    features = np.hstack([features, 0.4 * space])

    lexicons = {teacher: distil.read_lexicon(teacher, words) for teacher in (SMOL, ROBERTA)}
    lessons = {name: distil.compress(work, name, verbs, lexicons[name]) for name in lexicons}
    transitivity = _transitivity(counts, verbs)
    heads = word_vectors.of([verb.partition("_")[0] for verb in verbs])
    slots = distil.complete_slots(list(lessons.values()), heads, transitivity)
    frequency = nouns["zipf"].cast(pl.Float32).to_numpy()
    students = {
        name: distil.student(states, lessons[name], lexicons[name], features, frequency)
        for name, states in zip(lessons, slots, strict=True)
    }
    people = kind_shares(words, "person")
    return Sources(verbs, nouns, meanings, people, space, transitivity, lexicons[SMOL], students)


def _transitivity(counts: Store, verbs: list[str]) -> Matrix:
    """From 0 for a verb that is never seen with an object to 1 for one that mostly is."""
    objects, subjects = (pl.col("count").filter(slot=slot).sum() for slot in ("obj", "subj"))
    share = (1.5 * (objects + 1) / (subjects + 2)).clip(0, 1)
    seen = scan_triples(counts).group_by("verb").agg(share=share).collect()
    shares = dict(seen.iter_rows())
    return np.array([shares.get(verb, 0.75) for verb in verbs], np.float32)


def evidence(counts: Store, sources: Sources) -> Evidence:
    verbs, nouns = sources.verbs, sources.nouns
    places = {verb: place for place, verb in enumerate(verbs)}
    directions = np.zeros((len(verbs), len(ROLES), CORPUS_RANK), np.float32)
    sizes = np.zeros(directions.shape[:2], np.float32)
    seen = []
    for number, role in enumerate(ROLES):
        fillers = seen_in_role(counts, role, nouns, verb_triples(counts, verbs))
        found, vectors = prototypes(fillers, sources.space)
        rows = found.replace_strict(places).to_numpy()
        directions[rows, number] = vectors
        sizes[rows, number] = fillers.group_by("verb", maintain_order=True).sum()["count"]
        seen.append(fillers.with_columns(role=pl.lit(role)))
    well_seen = expit(np.log1p(sizes) - 7)[..., None]  # a half at about 1,000 fillers
    shares = nouns["share"].to_numpy()
    as_agent = np.bincount(seen[0]["row"], seen[0]["count"], nouns.height)
    smol, roberta = sources.students[SMOL], sources.students[ROBERTA]
    lifeless = _lifeless(sources, seen[0], places)
    every = np.ones(len(ROLES), np.float32)
    oblique = np.array([0, 0, 0.5, 1, 1], np.float32)
    return Evidence(
        products={
            "smol": (smol.slots, smol.nouns),
            "smol, oblique": (smol.slots * oblique[:, None], smol.nouns),
            "roberta": (roberta.slots, roberta.nouns),
            "person": (well_seen * _CORE[:, None], sources.person[:, None]),
            "lifeless agent": (lifeless[0][:, None, None] * _AGENT[:, None], lifeless[1][:, None]),
            "prototype": (directions * well_seen, sources.space),
        },
        of_nouns={
            "suits the role": (smol.priors + 2 * roberta.priors) / 3 * _AGENT,
            "often an agent": np.outer(
                np.log((as_agent + 3) / (shares * as_agent.sum() + 3)), _AGENT
            ),
            "frequency": np.outer(nouns["zipf"].clip(2) - 4, every),
            "corpus frequency": np.outer(np.log10(shares + 1e-6) + 4, every),
        },
        of_slots={
            "selectivity": roberta.selectivity,
            "agent": np.outer(np.ones(len(verbs)), _AGENT),
            "oblique": np.outer(np.ones(len(verbs)), oblique),
            "constant": np.ones_like(sizes),
        },
        unsuited=_unsuited(sources),
        seen=pl.concat(seen).filter(pl.col("count") >= 2 - pl.col("role").is_in(ROLES[:2])),
    )


def _unsuited(sources: Sources) -> Matrix:
    """Penalties for a noun that is no recipient, instrument or place at all, whatever the verb.

    The teachers' log-odds favour any noun on the verb's topic, so that a meal is a fine place to
    eat. The dev ratings hold too few such nouns to fit this by, so its sizes are set by eye.
    """
    smol, roberta = (sources.students[name].priors for name in (SMOL, ROBERTA))
    priors = (smol + roberta) / 2
    priors[:, 2] = (smol[:, 2] + priors[:, 0]) / 2  # recipients are much like agents
    below = np.maximum(np.quantile(priors[:5000], 0.9, axis=0) - priors, 0) * (1 - _CORE)
    words = sources.nouns["noun"].to_list()
    wrong_kind = np.zeros_like(below)
    wrong_kind[:, 2] = 1 - kind_shares(words, "person", "group", "animal", "location")
    wrong_kind[:, 3] = kind_shares(words, "person", "act", "event") + class_shares(words, *_PLACES)
    wrong_kind[:, 4] = kind_shares(words, "person", "food", "act")
    # A noun that the teachers know in the role (a bat, which is an animal too) is let off,
    # unless they know it only as the start of a compound (swimming pool).
    gerund = sources.nouns["noun"].str.ends_with("ing").to_numpy()[:, None]
    penalties = 1.4 * wrong_kind * np.where(gerund, 1, np.minimum(below + 0.3, 1))
    return -penalties - np.minimum(below, 4) * np.array([0, 0, 0.2, 0.12, 0.25], np.float32)


def _lifeless(
    sources: Sources, agents: pl.DataFrame, places: dict[str, int]
) -> tuple[Matrix, Matrix]:
    """How much each verb needs a living agent, and how far each noun is from being one."""
    words = sources.nouns["noun"].to_list()
    living = np.minimum(2 * class_shares(words, *_LIVING), 1)
    listed = np.array([bool(wordnet.synsets(word, "n")) for word in words])
    known = np.flatnonzero(listed[:8000])[::2]
    guessed = place(sources.word_vectors, known, living[known, None], 0.3)[:, 0]
    living = np.maximum(living * listed, np.clip(2 * guessed - 0.5, 0, 1))
    student = sources.students[ROBERTA]
    logits = student.slots[:, 0] @ student.nouns[:4000].T + student.priors[:4000, 0]
    rows, counts = agents["verb"].replace_strict(places).to_numpy(), agents["count"].to_numpy()
    alive = np.bincount(rows, counts * living[agents["row"]], len(places))
    share = (alive + 20 * softmax(logits, axis=1) @ living[:4000]) / (
        np.bincount(rows, counts, len(places)) + 20
    )
    return (share**2).astype(np.float32), 1 - living
