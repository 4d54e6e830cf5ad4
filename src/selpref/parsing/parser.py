"""Passages to tokens, through a spaCy pipeline."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from threadpoolctl import ThreadpoolController

from selpref.corpus.download import NAME, default_pipeline
from selpref.errors import ParserError
from selpref.parsing import labels, penn
from selpref.parsing.tokeniser import tokenise
from selpref.schemas import TOKENS

if TYPE_CHECKING:
    from spacy.language import Language


# The tokens in the parser's own labels: all that must be kept to avoid a second parse.
RAW = pl.Schema({**TOKENS, "scheme": pl.String()})

_REVISION = 1  # raise it when the same pipeline would give another RAW table
_UNUSED = ["ner", "entity_ruler", "entity_linker", "senter", "textcat", "merge_entities"]
_MAX_STRINGS = 500_000  # spaCy keeps each word that it meets, so past this it is loaded afresh


class Parser:
    """A spaCy pipeline whose labels selpref understands."""

    def __init__(self, name: str | None = None) -> None:
        self._name = name
        self._lock = Lock()
        self._load()
        self._threads = ThreadpoolController()
        self.language: str = self._nlp.meta["lang"]
        self.identity = _identity(self._nlp.meta, Path(self._nlp.path or ""))

    def _load(self) -> None:
        from selpref.parsing import runtime

        self._nlp = nlp = _pipeline(self._name)
        self._scheme = scheme_of_pipeline(nlp)
        self._lemmatiser = english_lemmatiser(nlp) if self._scheme == "spacy-english" else None
        if self._lemmatiser:
            nlp.select_pipes(disable=list({"attribute_ruler", "lemmatizer"} & {*nlp.pipe_names}))
        self._network = runtime.Network(nlp) if self._lemmatiser and runtime.supports(nlp) else None

    def parse(self, passages: pl.DataFrame) -> pl.DataFrame:
        """The tokens table of a passages table."""
        return finish(self.parse_raw(passages))

    def parse_raw(self, passages: pl.DataFrame) -> pl.DataFrame:
        """The `RAW` table of a passages table."""
        return self._parse(passages, None)

    def parse_files(self, files: Sequence[pl.DataFrame]) -> pl.DataFrame:
        """One `RAW` table for the passages of small files, each parsed as if it came alone."""
        if self._network is None:
            return pl.concat(map(self.parse_raw, files))
        owners = np.repeat(np.arange(len(files)), [file.height for file in files])
        return self._parse(pl.concat(files), pl.Series("file", owners))

    def _parse(self, passages: pl.DataFrame, files: pl.Series | None) -> pl.DataFrame:
        # More threads are no faster on matrices this small, and would change how sums are rounded.
        with self._lock, self._threads.limit(limits=1):
            if len(self._nlp.vocab.strings) > _MAX_STRINGS:
                self._load()
            words = tokenise(self._nlp, passages)
            if words.is_empty():
                return RAW.to_frame()
            if files is not None:
                words = words.with_columns(files.gather(words["passage"]))
            words = words.hstack(self._annotate(words))
        document = passages["document"].gather(words["passage"])
        return raw_tokens(words.with_columns(document), self._scheme, self._lemmatiser)

    def _annotate(self, words: pl.DataFrame) -> pl.DataFrame:
        from selpref.parsing.docs import annotations, make_doc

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
    return Parser(name)


def load_parser(name: str | Path | None = None) -> Parser:
    """The parser of an installed spaCy pipeline or a folder; by default `en_core_web_sm`."""
    return _load_parser(None if name is None else str(name))


def raw_tokens(
    words: pl.DataFrame, scheme: str, lemmatiser: penn.Lemmatiser | None
) -> pl.DataFrame:
    """Number annotated words, whose `parent` is a row, by sentence and token."""
    rows = np.arange(words.height)
    parent = words["parent"].to_numpy()
    # A sentence ends where no arc passes over.
    passing = np.bincount(np.minimum(rows, parent), minlength=len(rows)) - np.bincount(
        np.maximum(rows, parent), minlength=len(rows)
    )
    opens = np.r_[True, np.cumsum(passing)[:-1] == 0]
    first = np.maximum.accumulate(rows * opens)
    word = pl.col("form").str.to_lowercase()
    if lemmatiser:
        words = lemmatiser.annotate(words).with_columns(upos=pl.lit(""), features=pl.lit(""))
    return (
        words.with_columns(
            sentence=np.cumsum(opens),
            sent_id=None,
            token=rows - first + 1,
            head=np.where(parent == rows, 0, parent - first + 1),
            lemma=pl.coalesce(pl.col("lemma").str.to_lowercase().replace("", None), word),
            scheme=pl.lit(scheme),
        )
        .select(RAW.names())
        .cast(RAW)
    )


def renumbered(tokens: pl.DataFrame) -> pl.DataFrame:
    """Tokens that were put together from several tables, with their sentences counted from 1."""
    return tokens.with_columns(sentence=(pl.col("token") == 1).cum_sum().cast(pl.Int64))


def finish(raw: pl.DataFrame) -> pl.DataFrame:
    """The tokens table of a `RAW` table: the parser's labels are unknown from here on."""
    tokens = raw.drop("scheme")
    if raw["scheme"].first() != "spacy-english":
        return labels.modernise(tokens.with_columns(pl.col("relation").replace("ROOT", "root")))
    upos, features = zip(*penn.TAGS.values(), strict=True)
    return labels.to_ud(
        tokens.with_columns(
            upos=pl.col("tag").replace_strict(list(penn.TAGS), upos, default="X"),
            features=pl.col("tag").replace_strict(list(penn.TAGS), features, default=""),
        )
    )


def scheme_of_pipeline(nlp: "Language") -> str:
    """The label scheme of a pipeline's parser. Any that selpref cannot read is refused."""
    name = f"{nlp.meta['lang']}_{nlp.meta['name']}"
    found = nlp.pipe_labels.get("parser", [])
    if not found:
        raise ParserError(f"the spaCy pipeline {name} has no dependency parser")
    scheme = labels.scheme_of(found)
    if scheme is None:
        raise ParserError(
            f"the spaCy pipeline {name} has the labels {', '.join(found[:8])}, …, which are "
            "neither Universal Dependencies nor spaCy's English scheme; parse with a UD parser "
            "and give selpref the CoNLL-U"
        )
    return scheme


def english_lemmatiser(nlp: "Language") -> penn.Lemmatiser | None:
    """A lemmatiser on the word lists of an English pipeline, if it has them."""
    lookups = getattr(dict(nlp.components).get("lemmatizer"), "lookups", None)
    if lookups is None or not {"lemma_index", "lemma_exc"} <= set(lookups.tables):
        return None
    return penn.Lemmatiser(lookups.get_table("lemma_index"), lookups.get_table("lemma_exc"))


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
