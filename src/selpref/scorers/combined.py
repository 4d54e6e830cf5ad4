"""The back-off of Padó, Padó & Erk (2007), section 5."""

from functools import cached_property

import polars as pl

from selpref.scorers.base import Scorer
from selpref.scorers.frame_elements import FrameElements
from selpref.scorers.framenet import FrameNet
from selpref.scorers.similarity import Similarity
from selpref.store import Store
from selpref.store.counts import commonest, scan_lemmas, seen_heads
from selpref.store.writer import Draft

_SAMPLE = "combined_sample"
_ROLES = ("agent", "patient")
_VERBS, _HEADS = 100, 3  # of the sample


def back_off(fits: pl.DataFrame, sample: pl.DataFrame) -> pl.Series:
    """`framenet` where `seen`, else `similarity`, each as a z-score by its values in the sample."""
    z = {
        name: ((pl.col(name) - sample[name].mean()) / (sample[name].std() or None))
        for name in ("framenet", "similarity")
    }
    return fits.select(fit=pl.coalesce(pl.when("seen").then(z["framenet"]), z["similarity"]))["fit"]


def store_sample(draft: Draft) -> None:
    """Keep the sample's fits with a finished model, which spares each run a second's work."""
    draft.put_table(_SAMPLE, Combined(draft).sample)


class Combined(Scorer):
    """`framenet` where FrameNet has the verb with the noun in any role, and else `similarity`.

    Both are z-scores. If `similarity` has the mean 2 and deviation 4, a pair that FrameNet lacks
    and whose similarity is 10 has the fit 2. The paper standardises over the rated items; here a
    fixed sample of attested pairs stands in, so that no row depends on the others.
    """

    name = "combined"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._framenet, self._similarity = FrameNet(store), Similarity(store)

    def fit(self, queries: pl.DataFrame) -> pl.DataFrame:
        seen = self._framenet.has_pairs(queries)
        fits = self._similarity.fit(queries).select(
            "note", similarity="fit", framenet=pl.lit(None, pl.Float64), seen=seen
        )
        if seen.any():
            found = self._framenet.fit(queries.filter(seen))["fit"]
            fits = fits.with_columns(fits["framenet"].scatter(seen.arg_true(), found))
        fit = back_off(fits, self.sample)
        unscaled = pl.lit("the corpus has too few of FrameNet's verbs to put both on one scale")
        return fits.select(fit, note=pl.when(fit.is_null()).then(pl.coalesce("note", unscaled)))

    @cached_property
    def sample(self) -> pl.DataFrame:
        """Both scorers' fits of attested pairs, each as agent and as patient.

        They are made as the paper's rated items were: the commonest verbs, with their commonest
        agents and patients in the corpus and in FrameNet.
        """
        if self.store.has(_SAMPLE):
            return self.store.table(_SAMPLE)
        framenet = FrameElements.of(self.store)
        known = pl.col("lemma").is_in(framenet.fillers["verb"].implode())
        ranked = commonest(scan_lemmas(self.store, "VERB").filter(known), "lemma")
        verbs = ranked.head(_VERBS).collect()["lemma"]
        heads = [seen_heads(self.store, verbs, role) for role in _ROLES]
        heads += [framenet.seen_heads(verbs, role) for role in _ROLES]
        usual = pl.col("count").rank("ordinal", descending=True).over("verb") <= _HEADS
        pairs = pl.concat(table.filter(usual).select("verb", noun="head") for table in heads)
        queries = pairs.unique().join(pl.DataFrame({"role": _ROLES}), how="cross")
        if queries.is_empty():
            return pl.DataFrame(schema={"framenet": pl.Float64, "similarity": pl.Float64})
        queries = queries.sort("verb", "role", "noun")
        parts = (self._framenet, self._similarity)
        return pl.DataFrame({part.name: part.fit(queries)["fit"] for part in parts})
