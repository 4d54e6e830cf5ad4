"""Resnik's (1996) selectional association over WordNet's classes."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.scorers.arrays import Floats, Integers, Lists, best
from selpref.scorers.queries import join_notes
from selpref.scorers.ranking import check_top
from selpref.scorers.trees import ancestor_lists
from selpref.scorers.wordnet_scorer import ClassScorer, counted_nouns
from selpref.store.lemmas import spaced

_NO_PREFERENCE = 1e-12  # a strength that is zero but for rounding
_EXAMPLES = 3


class Resnik(ClassScorer):
    """A noun fits as well as the most associated class that contains it:

        S(v, r)    = Σ p(c|v,r) log₂(p(c|v,r) / p(c|r))    over classes c
        A(v, r, c) = p(c|v,r) log₂(p(c|v,r) / p(c|r)) / S(v, r)

    S is the selectional strength, and a slot's associations A sum to 1. A noun's count is divided
    equally among all classes that contain it: if "wine" is in 4 classes, ancestors included, then
    drinking wine twice adds ½ to each.
    """

    name = "resnik"
    undefined = "'{}' has no association, since this verb's {}s are just like all verbs'"

    def preferences(self, role: str, slots: Integers, nouns: Integers, counts: Floats) -> Floats:
        fits = np.full(len(nouns), np.nan)
        for rows in np.split(np.arange(len(slots)), np.flatnonzero(np.diff(slots)) + 1):
            seen, asked = rows[counts[rows] > 0], rows[counts[rows] == 0]
            terms, strength = self._divergence(role, nouns[seen], counts[seen])
            if strength > _NO_PREFERENCE:
                owner, classes = self._classes.of(nouns[asked])
                fits[asked] = best(owner, terms[classes] / strength)
        return fits

    def strength(self, verbs: str | Sequence[str], role: str) -> pl.DataFrame:
        """How choosy verbs are about a role: `verb`, `role`, `strength` in bits, `count`, `note`.

        Strength is overestimated where the `count` of seen heads is small.
        """
        role = self.read_role(role)
        typed = pl.Series("verb", [verbs] if isinstance(verbs, str) else verbs, pl.String)
        read = self.vocabulary.verbs(typed, role)
        seen = self.seen(read["word"].drop_nulls(), role)
        found = pl.DataFrame(
            [
                (verb, self._divergence(role, *counted_nouns(heads))[1], heads["count"].sum())
                for (verb,), heads in seen.group_by("verb")
            ],
            schema={"word": pl.String, "strength": pl.Float64, "count": pl.Int64},
            orient="row",
        )
        rows = read.join(found, on="word", how="left", maintain_order="left")
        unseen = pl.format("'{}' has no seen {} that is in WordNet", "word", pl.lit(role))
        reason = pl.when(pl.col("count").is_null()).then(unseen.fill_null("the verb is empty"))
        return rows.select(
            typed,
            pl.lit(role).alias("role"),
            pl.col("strength").clip(0),
            pl.col("count").fill_null(0),
            join_notes(rows["note"], rows.select(reason).to_series()),
        )

    def classes(self, verb: str, role: str, *, top: int = 10) -> pl.DataFrame:
        """The classes most associated with a role of a verb.

        `class` (food.n.01), `association`, `probability` p(c|v,r), `prior` p(c|r), and as
        `examples` the seen heads that give the class most.
        """
        check_top(top, "class")
        role = self.read_role(role)
        seen = self.seen(self.vocabulary.verbs(pl.Series([verb]), role)["word"].drop_nulls(), role)
        if seen.is_empty():
            raise InputError(f"{verb!r} has no seen {role} that is in WordNet")
        terms, strength = self._divergence(role, *counted_nouns(seen))
        if strength <= _NO_PREFERENCE:
            raise InputError(f"{verb!r} prefers no class: its {role}s are just like all verbs'")
        owner, classes, shares = self._classes.share(*counted_nouns(seen))
        cells = {
            "class": self.wordnet.synsets["name"].gather(classes),
            "association": terms[classes] / strength,
            "probability": shares / shares.sum(),
            "prior": self._prior(role)[classes],
            "examples": spaced(seen["head"].gather(owner)),
        }
        return (
            pl.DataFrame(cells)
            .sort("probability", "examples", descending=[True, False])
            .group_by("class")
            .agg(
                pl.col("association").first(),
                pl.col("probability").sum(),
                pl.col("prior").first(),
                pl.col("examples").head(_EXAMPLES).str.join(", "),
            )
            .sort("association", "class", descending=[True, False])
            .head(top)
        )

    def _divergence(self, role: str, nouns: Integers, counts: Floats) -> tuple[Floats, float]:
        """For a slot's seen heads, each class's term of the strength, and their sum."""
        terms = self._distribution(nouns, counts)
        seen = np.flatnonzero(terms > 0)
        terms[seen] *= np.log2(terms[seen] / self._prior(role)[seen])
        return terms, float(terms[seen].sum())

    def _distribution(self, nouns: Integers, counts: Floats) -> Floats:
        _, classes, shares = self._classes.share(nouns, counts / counts.sum())
        return np.asarray(np.bincount(classes, shares, self.wordnet.synsets.height))

    def _prior(self, role: str) -> Floats:
        """p(c|r)"""
        return self.store.keep(
            ("class prior", role), lambda: self._distribution(*self.seen_with_any_verb(role))
        )

    @cached_property
    def _classes(self) -> Lists:
        """All classes that contain each noun."""
        size, senses = self.wordnet.synsets.height, self.wordnet.senses
        sense, classes = ancestor_lists(self.wordnet).of(senses["synset"].to_numpy())
        pairs = np.sort(senses["noun"].to_numpy()[sense] * np.int64(size) + classes)
        return Lists(*np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], size))
