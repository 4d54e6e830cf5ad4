"""The one interface of all scorers: a table of queries in, `fit` and `note` out."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

import polars as pl

from selpref.errors import InputError
from selpref.roles import canonical_role, slots_of
from selpref.scorers.queries import given_columns, join_notes, read_queries
from selpref.scorers.ranking import check_top
from selpref.store import Store
from selpref.store.counts import seen_heads
from selpref.store.lookup import Vocabulary

FITS = pl.Schema({"fit": pl.Float64, "note": pl.String})


class Scorer(ABC):
    """A method that says how well a noun fits a role of a verb.

    A subclass writes `fit`, which sees only lemmas. Its options are the keyword arguments of its
    `__init__`, each with a default. Callers use `score` and `fillers`, which take words as typed.
    """

    name: ClassVar[str]
    uses_given: ClassVar[bool] = False
    scale: tuple[float, float] | None = None  # the ends of the scale, if `fit` is a rating

    def __init__(self, store: Store) -> None:
        self.store = store

    @abstractmethod
    def fit(self, queries: pl.DataFrame) -> pl.DataFrame:
        """Score `verb`, `role`, `noun` (never null) and any `given_<role>` columns (may be null).

        Returns a row of `FITS` for each query, in order; a row never depends on the others.
        What cannot be scored has a null `fit` and a `note` that says why.
        """

    def read_role(self, typed: str) -> str:
        """The role that a user's spelling names. Raises InputError if there is none."""
        role = canonical_role(typed)
        slots_of(role, self.store.language)
        return role

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Reads typed words as lemmas. Override it to add words that the corpus lacks."""
        return Vocabulary.of(self.store)

    def candidates(self, verb: str, role: str) -> pl.Series:
        """The nouns that `fillers` ranks: by default, the corpus's familiar common nouns."""
        if role == "amod":
            return seen_heads(self.store, verb, role)["head"]
        return self.vocabulary.familiar_nouns()

    def counts(self, verbs: pl.Series, role: str) -> pl.DataFrame:
        """What `fillers` reports as seen: `verb`, `head`, `count`."""
        return seen_heads(self.store, verbs, role)

    def score(self, typed: pl.DataFrame) -> pl.DataFrame:
        """Like `fit`, for words and roles as people type them. Empty cells get a note."""
        queries = read_queries(typed, self.vocabulary, self.read_role, given=self.uses_given)
        read = queries.drop_in_place("note")
        usable = ~(
            queries["verb"].is_null() | queries["role"].is_null() | queries["noun"].is_null()
        )
        fits = FITS.to_frame()
        if usable.any():
            fits = self.fit(queries if usable.all() else queries.filter(usable))
        if not usable.all():
            fits = fits.select(pl.all().gather(pl.when(usable).then(usable.cum_sum() - 1)))
        fit = fits["fit"].cast(pl.Float64)
        return pl.DataFrame({"fit": fit, "note": join_notes(read, fits["note"])})

    def fillers(
        self, verb: str, role: str, *, top: int = 10, given: Mapping[str, str] | None = None
    ) -> pl.DataFrame:
        """The nouns that fit a role best: `noun`, `fit`, and the `count` of the triple."""
        check_top(top, "noun")
        role = self.read_role(role)
        lemma = self.vocabulary.verbs(pl.Series([verb]), role)["word"].item()
        if lemma is None:
            raise InputError("the verb is empty")
        nouns = self.candidates(lemma, role).to_frame("noun")
        queries = nouns.with_columns(*given_columns(given), verb=pl.lit(verb), role=pl.lit(role))
        fits = nouns.hstack(self.score(queries))
        if fits["fit"].is_null().all():
            reason = fits["note"].drop_nulls().mode().min() or "the model has no nouns"
            raise InputError(f"no {role} of {verb!r} can be scored: {reason!s}")
        best = fits.drop_nulls("fit").sort("fit", "noun", descending=[True, False]).head(top)
        seen = self.counts(pl.Series([lemma]), role).select("count", noun="head")
        counted = best.join(seen, on="noun", how="left", maintain_order="left")
        return counted.select("noun", "fit", pl.col("count").fill_null(0))
