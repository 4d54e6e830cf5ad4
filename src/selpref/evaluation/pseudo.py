"""Pseudo-disambiguation: can a scorer tell a noun that a text really used from a confounder?"""

import os
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.evaluation.groups import seen_in_corpus
from selpref.evaluation.measures import Bootstrap, Predictor, Row, accuracy, tabulate
from selpref.items.columns import listed
from selpref.roles import canonical_role, slot_table
from selpref.scorers import open_scorer
from selpref.store import Store

Source = str | os.PathLike[str]

_KEY = ["verb", "role", "noun"]
_NEIGHBOURS = 10  # a confounder is among this many nouns on each side in the frequency list
_RATIO = 1.5  # and is at most this many times more or less frequent


def pseudo_disambiguate(
    store: Store,
    held_out: Iterable[pl.DataFrame],
    bootstrap: Bootstrap,
    *,
    scorers: str | Sequence[str],
    roles: str | Sequence[str],
    sample: int,
) -> pl.DataFrame:
    """Each scorer's accuracy on tables of tokens, with seen and unseen triples apart."""
    from selpref.arguments import extract_arguments

    opened = {spec: open_scorer(store, spec) for spec in listed(scorers) or ["default"]}
    arguments = (extract_arguments(tokens, store.language) for tokens in held_out)
    items = pseudo_items(store, arguments, roles=roles, sample=sample, seed=bootstrap.seed)
    queries = pl.concat([items.select(_KEY), items.select("verb", "role", noun="confounder")])
    predictors = [Predictor(spec, scorer.score(queries)["fit"]) for spec, scorer in opened.items()]
    rows = list(_results(items, predictors, bootstrap))
    return tabulate(rows, drop=["data"] if bootstrap.compare else ["data", "versus"])


def _results(
    items: pl.DataFrame, predictors: Sequence[Predictor], bootstrap: Bootstrap
) -> Iterator[Row]:
    """The predictors have scored all attested nouns, and then all confounders."""
    items = items.with_row_index("pair")
    both = pl.concat([items.with_columns(real=True), items.with_columns(real=False)])
    groups: list[tuple[str | None, str, pl.Expr]] = [(None, "all", pl.lit(True))]
    groups += [("seen", "seen", pl.col("seen")), ("seen", "unseen", ~pl.col("seen"))]
    if len(roles := items["role"].unique().sort()) > 1:
        groups += [("role", role, pl.col("role") == role) for role in roles]
    for by, name, member in groups:
        sets = both.select(pl.when(member).then("pair")).to_series()
        for row in accuracy(sets, both["real"], predictors, bootstrap):
            yield {"by": by, "group": name} | row


def pseudo_items(
    store: Store,
    arguments: Iterable[pl.DataFrame],
    *,
    roles: str | Sequence[str] = (),
    sample: int = 10_000,
    seed: int = 0,
) -> pl.DataFrame:
    """A sample of held-out triples, each once: `verb`, `role`, `noun`, `confounder` and `seen`.

    A confounder is about as frequent as the noun, and never has that role of the verb in the
    held-out text. For an unseen triple it is unseen too, so that counts alone can only tie.
    A triple with no such confounder, or a noun that the model lacks, is left out.
    """
    if sample < 1:
        raise InputError(f"the sample is {sample}; ask for at least 1 item")
    attested = _attested(arguments, listed(roles) or ["agent", "patient"], store.language)
    rng = np.random.default_rng(seed)
    nouns = _frequency_list(store, attested["noun"], rng)
    known = attested.join(nouns, on="noun", maintain_order="left")
    drawn = known[rng.permutation(known.height)[: 2 * sample]]  # some will find no confounder
    drawn = drawn.with_columns(seen=seen_in_corpus(store, drawn)).with_row_index("item")
    steps = pl.DataFrame({"step": [s for s in range(-_NEIGHBOURS, _NEIGHBOURS + 1) if s]})
    candidates = (
        drawn.rename({"noun": "real", "count": "real_count"})
        .join(steps, how="cross")
        .with_columns(pl.col("place") + pl.col("step"))
        .join(nouns, on="place")
        .filter((pl.col("count") / pl.col("real_count")).is_between(1 / _RATIO, _RATIO))
        .join(attested, on=_KEY, how="anti")
        .sort("item", "step")
    )
    candidates = candidates.filter(candidates["seen"] | ~seen_in_corpus(store, candidates))
    chosen = candidates[rng.permutation(candidates.height)].unique("item", keep="first")
    if chosen.is_empty():
        raise InputError(
            f"none of the held-out text's {attested.height:,} verb-noun pairs has a noun that the "
            "model knows and a confounder of like frequency; use more text, in the model's language"
        )
    items = chosen.sort("item").head(sample)
    return items.select("verb", "role", noun="real", confounder="noun", seen="seen").sort(_KEY)


def _attested(
    arguments: Iterable[pl.DataFrame], roles: Sequence[str], language: str
) -> pl.DataFrame:
    """The distinct triples of verbs and common nouns, sorted."""
    slots = slot_table(map(canonical_role, roles), language)
    parts = [pl.DataFrame(schema=dict.fromkeys(_KEY, pl.String))]
    for part in arguments:
        common = part.filter(pl.col("pos") == "VERB", pl.col("kind") == "common")
        parts.append(common.join(slots, on="slot").select("verb", "role", noun="head").unique())
    return pl.concat(parts).unique().sort(_KEY)


def _frequency_list(store: Store, held_out: pl.Series, rng: np.random.Generator) -> pl.DataFrame:
    """The model's common nouns with their `count` and `place`, equal counts in random order."""
    # A model with no parser cannot say which words are nouns, but the held-out text can.
    is_noun = (
        pl.col("upos") == "NOUN" if store.parsed else pl.col("lemma").is_in(held_out.implode())
    )
    nouns = store.table("lemmas").filter(is_noun).select(noun="lemma", count="count").sort("noun")
    ordered = nouns[rng.permutation(nouns.height)].sort("count", maintain_order=True)
    return ordered.with_columns(place=pl.int_range(pl.len()))
