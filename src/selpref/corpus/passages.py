"""Cut running text into passages: the paragraphs that a parser takes one at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

MAX_PASSAGE = 10_000  # characters; longer paragraphs are cut at a sentence's end
_BLOCK_LINES = 200  # lines that are looked at together to tell whether text is hard-wrapped
_WRAP_WIDTHS = range(30, 161)
_SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]_*]*\s*$""")
_LAST_BOUNDARY = (
    re.compile(r""".*[.!?…]["'”’)\]]*\s""", re.DOTALL),
    re.compile(r".*\s", re.DOTALL),
)


class Passage(NamedTuple):
    """A stretch of a document, with the offset of its first character there."""

    offset: int
    text: str


def passages(lines: Iterable[str]) -> Iterator[Passage]:
    """Yield the paragraphs of a document, given its lines with their line ends.

    A line is a paragraph unless the text is hard-wrapped. A long line may arrive in pieces.
    No character is changed, so offsets point into the text as it was given.
    """
    offset, open_text = 0, ""
    for line, continues in _linked(lines):
        open_text += line
        while len(open_text) > MAX_PASSAGE or (open_text and not continues):
            cut = _boundary(open_text)
            if body := open_text[:cut].strip():
                yield Passage(offset + open_text.index(body[0]), body)
            offset, open_text = offset + cut, open_text[cut:]


def _boundary(text: str) -> int:
    """Where to end a passage: after the last sentence that fits, or else the last word."""
    if len(text) <= MAX_PASSAGE:
        return len(text)
    matches = (pattern.match(text, 0, MAX_PASSAGE) for pattern in _LAST_BOUNDARY)
    return next((match.end() for match in matches if match), MAX_PASSAGE)


def _linked(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Pair each line with whether its paragraph goes on in the next one."""
    block: list[str] = []
    for line in lines:
        if line.isspace():
            yield from zip([*block, line], [*_wraps(block), False, False], strict=False)
            block = []
            continue
        block.append(line)
        if len(block) == _BLOCK_LINES:
            yield from zip(block, _wraps(block), strict=False)
            block = block[-1:]
    yield from zip(block, [*_wraps(block), False], strict=False)


def _wraps(block: list[str]) -> list[bool]:
    """For each line of a block but the last: was it broken only for lack of room?

    In wrapped text most lines are full: the next word would hardly have fitted. That tells it
    from headings and from transcripts with one unpunctuated utterance a line.
    """
    lines = [line.rstrip() for line in block]
    lengths = sorted(map(len, lines)) or [0]
    width = lengths[-2] if len(lengths) > 3 else lengths[-1]  # one line may overrun, as with a URL
    full = [len(a) + len(b.split(None, 1)[0]) >= 0.8 * width for a, b in pairwise(lines)]
    unfinished = [not _SENTENCE_END.search(line[-8:]) for line in lines]
    wrapped = width in _WRAP_WIDTHS and sum(full) > 0.6 * len(full) and any(unfinished[:-1])
    prose = not all(unfinished) and any(line.lstrip()[0].isupper() for line in lines)
    return [
        not line.endswith(("\n", "\r"))
        or (wrapped and is_full)
        or (prose and is_unfinished and following.lstrip()[0].islower())
        for line, following, is_full, is_unfinished in zip(
            block, lines[1:], full, unfinished, strict=False
        )
    ]
