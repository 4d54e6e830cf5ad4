"""The work of the spaCy component: arguments, fits and antecedents for other pipelines' Docs."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import polars as pl
from spacy.language import Language
from spacy.tokens import Doc

from selpref.anaphora.resolver import Resolver, can_resolve
from selpref.arguments import extract_arguments
from selpref.arguments.listing import list_arguments
from selpref.corpus.tree import MAX_CHAIN
from selpref.errors import InputError, ParserError
from selpref.items.features import Features
from selpref.language.spelling import plain
from selpref.parsing.docs import annotations
from selpref.parsing.parser import english_lemmatiser, finish, raw_tokens, scheme_of_pipeline
from selpref.store import Store
from selpref.store.resources import shipped

# Labels of spaCy's English scheme that Universal Dependencies, version 2, does not have.
_ENGLISH_LABELS = frozenset(
    {"acomp", "attr", "dative", "dobj", "nsubjpass", "pobj", "poss", "prep", "prt", "relcl"}
)


class Annotator:
    """Reads the Docs of one pipeline, a batch at a time."""

    def __init__(self, nlp: Language, model: str | None, scorer: str | None) -> None:
        store = shipped() if model is None else Store(model)
        self._language = language = nlp.lang or "xx"
        if scorer is not None and language != store.language:
            raise InputError(
                f"the pipeline's language is {language!r} and the model's is {store.language!r}; "
                'give selpref config={"model": FOLDER}, or {"scorer": None} for no fits'
            )
        self._scheme = scheme_of_pipeline(nlp) if nlp.pipe_labels.get("parser") else None
        self._lemmatiser = english_lemmatiser(nlp)
        self._features = None if scorer is None else Features(store, language, scorer, "fit")
        self._resolver = Resolver(store, scorer, language) if can_resolve(language) else None

    def annotate(self, docs: Sequence[Doc]) -> list[dict[str, Any]]:
        """For each Doc, its `arguments` and `antecedents`, with words as character offsets."""
        found: list[dict[str, Any]] = [{"arguments": [], "antecedents": {}} for _ in docs]
        worded = [n for n, doc in enumerate(docs) if not all(token.is_space for token in doc)]
        for scheme, numbers in groupby(worded, lambda n: self._scheme_of(docs[n])):
            words = _words({n: docs[n] for n in numbers})
            lemmatiser = self._lemmatiser if scheme == "spacy-english" else None
            self._fill(found, finish(raw_tokens(words, scheme, lemmatiser)))
        return found

    def _scheme_of(self, doc: Doc) -> str:
        if not doc.has_annotation("DEP"):
            raise ParserError("this Doc has no dependency parse; add selpref after a parser")
        if not (doc.has_annotation("TAG") or doc.has_annotation("POS")):
            raise ParserError("this Doc has no parts of speech; add selpref after a tagger")
        if self._scheme:
            return self._scheme
        return "ud" if _ENGLISH_LABELS.isdisjoint(word.dep_ for word in doc) else "spacy-english"

    def _fill(self, found: list[dict[str, Any]], tokens: pl.DataFrame) -> None:
        arguments = extract_arguments(tokens, self._language)
        listed = list_arguments(tokens, arguments)
        if self._features:
            listed = self._features.add_to(listed)
        else:
            listed = listed.with_columns(fit=None, note=None)
        columns = "document", "verb_start", "slot", "head_start", "fit", "note"
        for document, *argument in listed.select(columns).iter_rows():
            found[int(document)]["arguments"].append(argument)
        if self._resolver:
            links = self._resolver.resolve(tokens, arguments).table.drop_nulls("antecedent")
            for document, start, noun in links.select(
                "document", "start", "antecedent_start"
            ).rows():
                found[int(document)]["antecedents"][str(start)] = noun


def _words(docs: dict[int, Doc]) -> pl.DataFrame:
    """The words of numbered Docs. What hangs on white space moves up to the next word."""
    places = pl.DataFrame(
        [
            (str(n), plain(word.text), word.idx, len(word))
            for n, doc in docs.items()
            for word in doc
        ],
        schema=["document", "form", "start", "length"],
        orient="row",
    )
    words = places.hstack(annotations(next(iter(docs.values())).vocab, docs.values()))
    kept = words["form"].str.contains(r"\S").to_numpy()
    above = parent = words["parent"].to_numpy()
    for _ in range(MAX_CHAIN):
        parent = np.where(kept[parent], parent, above[parent])
    parent = np.where(kept[parent], parent, np.arange(len(parent)))
    return words.with_columns(
        parent=(np.cumsum(kept) - 1)[parent], end=pl.col("start") + pl.col("length")
    ).filter(kept)
