"""Resolve the pronouns of a tokens table, and show the result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from selpref.anaphora.mentions import Mentions
from selpref.anaphora.nouns import Nouns
from selpref.anaphora.weighing import FACTORS, WEIGHTS, Evidence
from selpref.corpus.tree import NONE, Rows, rows_of
from selpref.errors import InputError
from selpref.language import word_lists
from selpref.lexicon import open_types
from selpref.scorers import open_scorer
from selpref.store import Store

Span = tuple[int, int]


def can_resolve(language: str) -> bool:
    """Whether selpref knows the pronouns of a language."""
    return "pronouns" in word_lists(language)


class Resolver:
    """Resolves pronouns with a model's types and, unless `scorer` is None, its preferences."""

    def __init__(self, store: Store, scorer: str | None = "default", language: str = "en") -> None:
        for what, code in ("text", language), ("model", store.language):
            if not can_resolve(code):
                raise InputError(
                    f"the {what}'s language is {code!r}, and only English pronouns can be resolved"
                )
        self._language = language
        self._types = open_types(store)
        self._scorer = None if scorer is None else open_scorer(store, scorer)

    def resolve(self, tokens: pl.DataFrame, arguments: pl.DataFrame) -> "Resolved":
        """The pronouns of whole documents, from their tokens and arguments tables."""
        mentions = Mentions(tokens, arguments, self._language)
        nouns = Nouns(mentions, self._types)
        return Resolved(Evidence(mentions, nouns, self._scorer), nouns.head_words())


class Resolved:
    """The antecedents of some documents' pronouns."""

    def __init__(self, evidence: Evidence, head_words: Rows) -> None:
        self.evidence = evidence
        self.head_words = head_words
        self._referent = evidence.referents(WEIGHTS)

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each third-person pronoun. Where it has no antecedent, `note` says why."""
        rows = rows_of(self.evidence.mentions.pronoun)
        notes = pl.Series([None, "no noun agrees and is allowed", "pleonastic"])
        reason = (self._referent[rows] == NONE) * 1 + ~np.isin(rows, self.evidence.pronouns)
        found = self._places(rows, self._referent[rows], "antecedent")
        return found.with_columns(note=notes.gather(reason))

    @cached_property
    def factors(self) -> pl.DataFrame:
        """A row for each pronoun and candidate noun, best first, whose factors sum to its `score`.

        A pronoun with no candidate has one row, with only a `note`.
        """
        features = self.evidence.features(self._referent)
        factors = {
            factor: pl.sum_horizontal(weight * pl.col(name) for name, weight in group.items()) + 0
            for factor, group in FACTORS.items()
            if group.keys() <= set(features.columns)
        }
        score, allowed = pl.col("score"), pl.col("allowed")
        mentions = features.select("row", "noun", "word", "allowed", **factors)
        mentions = mentions.with_columns(score=pl.sum_horizontal(list(factors)))
        nouns = (
            mentions.sort(score, descending=True, maintain_order=True)
            .group_by("row", "word", maintain_order=True)
            .agg(pl.all().first(), total=score.exp().sum().log())
            .with_columns(
                frequency=pl.col("frequency") + pl.col("total") - score,
                score=pl.when(allowed).then("total"),
                note=pl.when(~allowed).then(pl.lit("ruled out by binding")),
            )
        )
        pronouns = self.table.select(row=rows_of(self.evidence.mentions.pronoun), why="note")
        nouns = pronouns.join(nouns, on="row", how="left", maintain_order="left_right")
        nouns = nouns.sort(
            "row", score, descending=[False, True], nulls_last=True, maintain_order=True
        )
        rows, meant = nouns["row"].to_numpy(), nouns["noun"].fill_null(NONE).to_numpy()
        shown = nouns.select(
            pl.Series("chosen", (meant == self._referent[rows]) & (meant != NONE)),
            pl.col("score", *factors).round(3) + 0,
            pl.coalesce("note", "why"),
        )
        return self._places(rows, meant, "candidate").hstack(shown)

    def resolutions(self) -> list["Resolution"]:
        """The rows of `table`, as objects."""
        columns = "document", "start", "end", "antecedent_start", "antecedent_end", "note"
        return [
            Resolution((start, end), None if first is None else (first, last), note, document, self)
            for document, start, end, first, last, note in self.table.select(columns).iter_rows()
        ]

    def _places(self, pronouns: Rows, nouns: Rows, name: str) -> pl.DataFrame:
        tokens = self.evidence.mentions.tokens
        sentence = pl.coalesce("sent_id", pl.col("sentence").cast(pl.String)).alias("sentence")
        heads = pl.Series(self.head_words[nouns]).replace(NONE, None)
        pronoun, noun = (
            tokens.select(pl.all().gather(rows)).with_columns(sentence)
            for rows in (pl.Series(pronouns), heads)
        )
        places = ["sentence", "token", "start", "end"]
        return pronoun.select(
            "document",
            pl.col("form").alias("pronoun"),
            noun["form"].alias(name),
            *places,
            *(noun[place].alias(f"{name}_{place}") for place in places),
        )


@dataclass(frozen=True)
class Resolution:
    """A pronoun and its antecedent's head noun, as (start, end) character offsets."""

    pronoun: Span
    antecedent: Span | None
    note: str | None  # why there is no antecedent
    _document: str = field(repr=False)
    _source: Resolved = field(repr=False, compare=False)

    @property
    def factors(self) -> pl.DataFrame:
        """A row for each candidate, best first, with its score and the factors that sum to it."""
        return self._source.factors.filter(document=self._document, start=self.pronoun[0])


def whole_documents(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Tokens tables, joined where one ends in the middle of a document."""
    held: list[pl.DataFrame] = []
    for tokens in batches:
        if held and held[-1]["document"][-1] != tokens["document"][0]:
            yield pl.concat(held, rechunk=True)
            held = []
        held.append(tokens)
    if held:
        yield pl.concat(held, rechunk=True)
