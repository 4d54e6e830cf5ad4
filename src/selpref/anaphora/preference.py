"""How well each candidate fits the pronoun's slot and frame, in the same units for any scorer."""

import numpy as np
import polars as pl

from selpref.anaphora.mentions import Mentions
from selpref.corpus.tree import Rows
from selpref.roles import ROLES, slot_table
from selpref.scorers import Scorer
from selpref.scorers.arrays import Floats
from selpref.scorers.queries import GIVEN

_RIVALS = {"agent": "patient", "patient": "agent"}  # a given role, and the role that it is given to
_COMMON, _STEP = 2000, 40  # the reference sample has every 40th of the commonest 2,000 words
_SLOW_STEP = 37  # a slow scorer is asked about every 37th of that sample's pairs
_HALVED = 0.002  # the fits count half for a verb with this share of all verbs' uses
_AGENT_FRAME = 0.5  # an agent says more about its patient than the patient about the agent
_PLAUSIBLE = 2  # deviations; among nouns that fit the slot this well, the frame alone decides
_MAX_DEVIATIONS = 6  # a scorer of counts or probabilities has a long tail


def preferences(
    m: Mentions, scorer: Scorer, lemmas: pl.Series, pronouns: Rows, candidates: Rows
) -> dict[str, Floats]:
    """The `fit` to the pronoun's slot alone, and to the `frame` with the verb's other argument.

    `lemmas` has the noun to ask about for each token. Both features are in standard deviations
    of the scorer's fits, and 0 for the average candidate and for one that cannot be scored.
    """
    slots = _slots(m, scorer, lemmas, pronouns)
    asking = slots["pronoun"].to_numpy()
    slot, column = np.nonzero(m.noun[candidates[asking]])
    pairs = slots[slot].with_columns(
        column=column, noun=lemmas.gather(candidates[asking[slot], column])
    )
    # A noun goes well with itself, which says nothing: "the cat ate the cat".
    repeated = pl.any_horizontal(pl.selectors.starts_with(GIVEN).eq_missing(pl.col("noun")))
    pairs = pairs.with_columns(pl.when(~repeated).then("noun"))
    alone = scorer.fit_distinct(pairs.select("verb", "role", "noun"))["fit"]
    pairs = pairs.with_columns(alone=alone, whole=_with_given(scorer, pairs, alone.is_not_null()))
    mean, deviation = _scale(scorer)
    fit, frame = (
        ((pl.col(name) - mean) / deviation).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
        for name in ("alone", "whole")
    )
    values = pairs.select(
        fit=pl.when(frame.is_null()).then(fit).otherwise(fit.clip(upper_bound=_PLAUSIBLE)),
        frame=frame * pl.when(role="agent").then(_AGENT_FRAME).otherwise(1),
        slot=slot,
    )
    values = values.select(pl.exclude("slot") - pl.exclude("slot").mean().over("slot"))
    weight = _selectivity(scorer, slots["verb"]) / np.bincount(asking)[asking]
    found = {name: np.zeros(candidates.shape) for name in values.columns}
    for name, matrix in found.items():
        shares = values[name].fill_null(0).to_numpy() * weight[slot]
        np.add.at(matrix, (asking[slot], column), shares)
    return found


def _slots(m: Mentions, scorer: Scorer, lemmas: pl.Series, pronouns: Rows) -> pl.DataFrame:
    """A row for each role of a verb that a pronoun fills, with the verb's other arguments."""
    roles = dict(slot_table(ROLES, m.language).select("slot", "role").rows())
    filled = m.arguments.filter(
        pl.col("pos") == "VERB",
        pl.col("slot").is_in(list(roles)),
        ~pl.col("verb").is_in(m.lists["light_verbs"]),
    ).select("occurrence", "verb", "filler", role=pl.col("slot").replace(roles))
    filled = scorer.quick_slots(filled)
    places = pl.DataFrame({"filler": pronouns}).with_row_index("pronoun")
    found = filled.join(places, on="filler", maintain_order="left")
    known = filled.with_columns(lemmas.gather(filled["filler"])).drop_nulls("noun")
    for role, rival in _RIVALS.items():
        others = known.filter(role=role).unique("occurrence", keep="first")
        others = others.select("occurrence", pl.col("noun").alias(GIVEN + role))
        found = found.join(others, on="occurrence", how="left", maintain_order="left")
        found = found.with_columns(pl.when(role=rival).then(GIVEN + role))
    return found.drop("occurrence", "filler")


def _with_given(scorer: Scorer, pairs: pl.DataFrame, scored: pl.Series) -> pl.Series:
    """Each noun's fit with the other argument given; null with none, or if the scorer uses none."""
    given = pl.selectors.starts_with(GIVEN)
    asked = pairs.select(pl.any_horizontal(given.is_not_null())).to_series() & scored
    fits = pl.Series(dtype=pl.Float64).extend_constant(None, pairs.height)
    if scorer.uses_given and asked.any():
        queries = pairs.filter(asked).select("verb", "role", "noun", given)
        fits.scatter(asked.arg_true(), scorer.fit(queries)["fit"])
    return fits


def _selectivity(scorer: Scorer, verbs: pl.Series) -> Floats:
    """From 1 for a rare verb down towards 0 for the commonest, which take almost anything."""
    counts = _common(scorer, "VERB")
    count = verbs.replace_strict(counts["lemma"], counts["count"], default=1, return_dtype=pl.Int64)
    share = count.to_numpy() / max(counts["count"].sum(), 1)
    found: Floats = 1 / (1 + share / _HALVED)
    return found


def _common(scorer: Scorer, upos: str) -> pl.DataFrame:
    lemmas = scorer.store.scan("lemmas").filter(upos=upos).select("lemma", "count")
    ranked = lemmas.sort("count", "lemma", descending=True).head(_COMMON)
    return scorer.store.keep(("commonest", upos), ranked.collect)


def _scale(scorer: Scorer) -> tuple[float, float]:
    """The mean and deviation of a scorer's fits, for common verbs and nouns paired blindly."""

    def measure() -> tuple[float, float]:
        verbs, nouns = (
            words.gather_every(1 + len(words) * _STEP // (_COMMON + 1))
            for words in (_common(scorer, upos)["lemma"] for upos in ("VERB", "NOUN"))
        )
        roles = pl.DataFrame({"role": ["agent", "patient"]})
        slots = scorer.quick_slots(verbs.to_frame("verb").join(roles, how="cross"))
        queries = slots.join(nouns.to_frame("noun"), how="cross", maintain_order="left_right")
        fits = scorer.fit_distinct(queries.gather_every(_SLOW_STEP if scorer.slow else 1))
        mean, deviation = fits.select(pl.mean("fit"), deviation=pl.std("fit")).row(0)
        return mean or 0.0, deviation or 1.0

    return scorer.store.keep(("scale of fits", scorer), measure)
