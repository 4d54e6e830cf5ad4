"""Where two versions of a sentence differ."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

Span = tuple[int, int]  # of characters, or of words

WORD = re.compile(r"['’]s\b|\w+(?:(?:-|['’](?!s\b)|(?<=\d)[.,:](?=\d))\w+)*")
_MOST_ALIGNED = 200  # words; a longer stretch between two differences is one change


@dataclass(frozen=True)
class Difference:
    """Each change has its characters in the one text and in the other, where there may be none."""

    changes: list[tuple[Span, Span]]
    size: int  # how many words of the two texts are changed


def compare(one: str, other: str) -> Difference:
    """The words that differ. Case, punctuation and the choice of "a" or "an" do not count.

    >>> compare("He ate an apple.", "He ate a brick.").changes
    [((10, 15), (9, 14))]
    """
    found = [list(WORD.finditer(text)) for text in (one, other)]
    a, b = ([_key(word[0]) for word in words] for words in found)
    start = _shared(a, b)
    end = _shared(a[start:][::-1], b[start:][::-1])
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    changes = [((0, len(a)), (0, len(b)))]
    if max(len(a), len(b)) <= _MOST_ALIGNED:
        changes = _swap(a, b) or _edits(a, b)

    def characters(words: list[re.Match[str]], span: Span) -> Span:
        own = words[start + span[0] : start + span[1]]
        return (own[0].start(), own[-1].end()) if own else (0, 0)

    spans = [(characters(found[0], x), characters(found[1], y)) for x, y in changes]
    return Difference(spans, _size(changes))


def _key(word: str) -> str:
    key = word.casefold().replace("’", "'")
    return "a" if key == "an" else key


def _shared(a: list[str], b: list[str]) -> int:
    """How many words two texts start with alike."""
    unlike = (place for place, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(unlike, min(len(a), len(b)))


def _size(changes: list[tuple[Span, Span]]) -> int:
    return sum(end - start for change in changes for start, end in change)


def _swap(a: list[str], b: list[str]) -> list[tuple[Span, Span]]:
    """The two changes that make X M Y into Y M X, with the longest M. None if there are none."""
    if sorted(a) != sorted(b):
        return []
    n = len(a)
    firsts = [x for x in range(1, n) if a[:x] == b[-x:]]
    lasts = [y for y in range(1, n) if a[-y:] == b[:y]]
    fitting = [(x, y) for x in firsts for y in lasts if x + y <= n and a[x:-y] == b[y:-x]]
    if not fitting:
        return []
    x, y = min(fitting, key=sum)
    return [((0, x), (0, y)), ((n - y, n), (n - x, n))]


def _edits(a: list[str], b: list[str]) -> list[tuple[Span, Span]]:
    """The changes of an alignment, or of word against word where that changes no more."""
    steps = SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
    aligned = [((i, j), (k, m)) for step, i, j, k, m in steps if step != "equal"]
    if len(a) != len(b):
        return aligned
    unlike = "".join("x" if x != y else " " for x, y in zip(a, b, strict=True))
    in_place = [(run.span(), run.span()) for run in re.finditer("x+", unlike)]
    return min(in_place, aligned, key=_size)
