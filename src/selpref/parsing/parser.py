"""Passages to tokens, through a spaCy pipeline."""

import hashlib
import json
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from threadpoolctl import ThreadpoolController

from selpref.corpus.download import NAME, default_pipeline
from selpref.errors import ParserError
from selpref.parsing.docs import annotations, english_lemmatiser, make_doc, scheme_of_pipeline
from selpref.parsing.protocol import Parser
from selpref.parsing.raw import RAW, finish, raw_tokens, renumbered
from selpref.parsing.tokeniser import tokenise

if TYPE_CHECKING:
    from spacy.language import Language


_REVISION = 1  # raise it when the same pipeline would give another RAW table
_UNUSED = ["ner", "entity_ruler", "entity_linker", "senter", "textcat", "merge_entities"]
_MAX_STRINGS = 500_000  # spaCy keeps each word that it meets, so past this it is loaded afresh


class SpacyParser(Parser):
    """A spaCy pipeline whose labels selpref understands."""

    def __init__(self, name: str | None = None) -> None:
        self._name = name
        self._lock = Lock()
        self._load()
        self._threads = ThreadpoolController()
        self.language = self._nlp.meta["lang"]
        self.identity = _identity(self._nlp.meta, Path(self._nlp.path or ""))

    def _load(self) -> None:
        from selpref.parsing import runtime

        self._nlp = nlp = _pipeline(self._name)
        self._scheme = scheme_of_pipeline(nlp)
        self._lemmatiser = english_lemmatiser(nlp) if self._scheme == "spacy-english" else None
        if self._lemmatiser:
            nlp.select_pipes(disable=list({"attribute_ruler", "lemmatizer"} & {*nlp.pipe_names}))
        self._network = runtime.Network(nlp) if self._lemmatiser and runtime.supports(nlp) else None

    def parse(self, *files: pl.DataFrame) -> pl.DataFrame:
        return finish(self.parse_raw(*files))

    def parse_raw(self, *files: pl.DataFrame, packed: bool = False) -> pl.DataFrame:
        if self._network is None and len(files) > 1:
            return renumbered(pl.concat(map(self.parse_raw, files)))
        passages = pl.concat(files)
        # More threads are no faster on matrices this small, and would change how sums are rounded.
        with self._lock, self._threads.limit(limits=1):
            if len(self._nlp.vocab.strings) > _MAX_STRINGS:
                self._load()
            words = tokenise(self._nlp, passages)
            if words.is_empty():
                return RAW.to_frame()
            if packed or len(files) > 1:
                owners = np.repeat(np.arange(len(files)), [file.height for file in files])
                words = words.with_columns(file=owners[words["passage"]])
            words = words.hstack(self._annotate(words))
        document = passages["document"].gather(words["passage"])
        return raw_tokens(words.with_columns(document), self._scheme, self._lemmatiser)

    def _annotate(self, words: pl.DataFrame) -> pl.DataFrame:
        if self._network:
            return self._network.annotate(words)
        vocab = self._nlp.vocab
        docs = (make_doc(vocab, part) for part in words.partition_by("passage"))
        found = annotations(vocab, self._nlp.pipe(docs, batch_size=32))
        if found.height != words.height:
            raise ParserError(
                f"the pipeline {self._name} merges or splits words; use one that won't"
            )
        return found


def _identity(meta: dict[str, Any], folder: Path) -> str:
    digest = hashlib.sha256(str(_REVISION).encode())
    for file in sorted(folder.rglob("model")):
        digest.update(file.read_bytes())
    return f"{meta['lang']}_{meta['name']}-{meta['version']}+{digest.hexdigest()[:12]}"


@cache
def default_identity() -> str:
    """The identity of the default parser, without the seconds that it takes to load it."""
    folder = default_pipeline()
    return _identity(json.loads((folder / "meta.json").read_bytes()), folder)


@cache
def _load_parser(name: str | None) -> Parser:
    return SpacyParser(name)


def load_parser(name: str | Path | None = None) -> Parser:
    """The parser of an installed spaCy pipeline or a folder; by default `en_core_web_sm`."""
    return _load_parser(None if name is None else str(name))


def _pipeline(name: str | None) -> "Language":
    import spacy
    from thinc.api import use_ops

    source = default_pipeline() if name in (None, NAME) else name
    try:
        with use_ops("numpy", use_blis=False):
            nlp = spacy.load(source, exclude=_UNUSED)
    except (OSError, ValueError) as error:
        raise ParserError(
            f"cannot load the spaCy pipeline {source}: name an installed one or its folder "
            f"({error})"
        ) from error
    if hasattr(nlp.tokenizer, "max_cache_size"):
        nlp.tokenizer.max_cache_size = _MAX_STRINGS
    return nlp
