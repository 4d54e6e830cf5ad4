"""Files and strings to tokens tables, in this process."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from selpref.corpus.batches import Batch, Reader
from selpref.corpus.conllu import Block, read_conllu
from selpref.corpus.documents import Document, Reading, lines_of
from selpref.corpus.files import CorpusFile, Sources, find_files
from selpref.errors import InputError
from selpref.parsing.parser import Parser, default_identity, load_parser, renumbered
from selpref.schemas import TOKENS

_CODE = re.compile(r"([a-z]{2,3})([-_]\w+)?")
_TREEBANK = re.compile(r"([a-z]{2,3})_\w+-ud-")  # as in de_gsd-ud-train.conllu


def corpus_language(
    files: Sequence[CorpusFile], language: str | None, parser: str | Path | None
) -> str:
    """The language that was named; or else the parser's, a UD treebank's own, or English."""
    if language is not None:
        if not (code := _CODE.fullmatch(language.strip().lower())):
            raise InputError(f"{language!r} is no language code; use one such as en, de or grc")
        return code[1]
    if parser is not None:
        return load_parser(parser).language
    named = {found[1] for file in files if (found := _TREEBANK.match(Path(file.path).name))}
    if len(named) > 1:
        raise InputError(
            f"these treebanks are of several languages ({', '.join(sorted(named))}); "
            "name the files of one, or pass --language"
        )
    return named.pop() if named else "en"


def parser_for(file: str, language: str, parser: str | Path | None) -> Parser:
    """The parser for a file of text, which must be of the corpus's language."""
    if (parser is not None or language == "en") and load_parser(parser).language == language:
        return load_parser(parser)
    raise InputError(
        f"{file} is text that needs parsing, and {parser or 'the default parser'} is not for the "
        f"language {language!r}; name a --parser that is, or give CoNLL-U"
    )


def parser_identity(file: str, language: str, parser: str | Path | None) -> str:
    """The identity of `parser_for` a file, for a process that may leave the parsing to others."""
    if parser is None and language == "en":
        return default_identity()
    return parser_for(file, language, parser).identity


def read_tokens(
    sources: Sources,
    *,
    language: str | None = None,
    parser: str | Path | None = None,
    encoding: str | None = None,
    text_field: str = "text",
    input_format: str | None = None,
) -> Iterator[pl.DataFrame]:
    """Stream a corpus as tokens tables. `-` is standard input.

    Each table has whole sentences of one file. A long file goes on in the next table, and so do
    its sentences' numbers.
    Offsets count a line end as one character. In markup, they point into the text without it.
    """
    files = find_files(sources)
    language = corpus_language(files, language, parser)
    reader, empty = Reader(Reading(encoding, text_field, input_format)), True
    for file in files:
        sentences = 0
        for batch in reader.batches(file):
            tokens = _tokens(batch, reader, language, parser)
            if tokens.height:
                tokens = tokens.with_columns(pl.col("sentence") + sentences)
                sentences, empty = tokens["sentence"][-1], False
                yield tokens
    if empty:
        raise no_text(files, reader)


def _tokens(batch: Batch, reader: Reader, language: str, parser: str | Path | None) -> pl.DataFrame:
    if isinstance(batch, Block):
        return read_conllu([batch], reader.reject).tokens
    return parser_for(batch.file, language, parser).parse(batch.table())


def no_text(files: Sequence[CorpusFile], reader: Reader) -> InputError:
    """The error for a corpus without a word."""
    if not files:
        return InputError("the corpus is empty: its folders hold no files; check the path")
    others = f" or the {len(files) - 1:,} other file(s)" if len(files) > 1 else ""
    reason = f"the corpus is empty: there are no words in {files[0].name}{others}"
    if reader.skipped:
        reason += f" but in bad documents ({reader.skipped[0]})"
    elif reader.strays:
        reason += f" (files such as {reader.strays[0]} are of no format that can be read)"
    return InputError(reason)


def text_tokens(texts: str | Sequence[str], parser: str | Path | None = None) -> pl.DataFrame:
    """The tokens of strings, with offsets into them. The documents are named "1", "2", …"""
    strings = [texts] if isinstance(texts, str) else map(_string, texts)
    documents = (Document(str(number), lines_of(text)) for number, text in enumerate(strings, 1))
    batches = Reader(Reading()).cut(documents, "the text")
    tables = [load_parser(parser).parse(batch.table()) for batch in batches]
    return renumbered(pl.concat([TOKENS.to_frame(), *tables], rechunk=True))


def _string(text: object) -> str:
    """One of several texts. An empty cell of a table's column is an empty text."""
    if text is None or (isinstance(text, float) and math.isnan(text)):
        return ""
    if not isinstance(text, str):
        raise InputError(f"{text!r:.40} is no text; give a string, or a list of strings")
    return text
