"""Text to the backbone's word pieces, in one spelling whatever capitals it was typed with."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from selpref.language.spelling import plain

START = 0  # the piece that opens every text
_WORD_START = "Ġ"
_LETTERS = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"[.!?][\"')]*$")
# Pieces are numbered by frequency. "Tom" comes this many times sooner than "tom"; "Apple" does not.
_NAME_RATIO = 15


@dataclass(frozen=True)
class Pieces:
    """A text's piece numbers, and for each its word's place in `text.split()`, or -1."""

    ids: tuple[int, ...]
    words: tuple[int, ...]


class Splitter:
    """Splits texts into pieces. Each word gets its usual capitals, so typed ones play no part."""

    def __init__(self, vocabulary: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.encode_special_tokens = True  # a typed "<mask>" is text
        self._word = lru_cache(100_000)(self._split_word)

    def split(self, text: str) -> Pieces:
        ids, words, opens = [START], [-1], True
        for place, word in enumerate(text.split()):
            pieces = self._word(word, opens)
            ids += pieces
            words += [place] * len(pieces)
            opens = _SENTENCE_END.search(plain(word)) is not None
        return Pieces(tuple(ids), tuple(words))

    def _split_word(self, word: str, opens_sentence: bool) -> list[int]:
        word = plain(word).casefold()
        word = _LETTERS.sub(lambda run: self._spelling(run[0], opens_sentence), word, count=1)
        ids: list[int] = self._tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return ids

    def _spelling(self, lower: str, opens_sentence: bool) -> str:
        """The capitals with which a word is one piece, and usual."""
        title, upper = lower.capitalize(), lower.upper()
        rank = {
            form: found
            for form in (lower, title, upper)
            if (found := self._tokenizer.token_to_id(_WORD_START + form)) is not None
        }
        if title in rank and lower in rank:
            return title if opens_sentence or rank[lower] > _NAME_RATIO * rank[title] else lower
        return next(iter(rank), lower)
