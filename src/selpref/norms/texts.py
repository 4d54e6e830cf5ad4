"""From what a page showed to the sentence that was rated: no markup, and no prompt."""

import html
import re
from collections import Counter
from collections.abc import Iterable

_HIDDEN = re.compile(r"(?is)<(style|script)\b.*?</\1>")
_BREAK = re.compile(r"(?i)</?(p|div|br|h[1-6]|li|tr|td|hr|blockquote)\b[^<>]*>")
_TAG = re.compile(r"</?[A-Za-z!][^<>]*>")
_PARTS = re.compile(r"(\s*\n\s*| - |(?<=[.?!:]) +)")
_ASKS = re.compile(
    r"(?i)^how\b.*\?$|\b(rate|rating|scale|sentences?|\w*plausib\w+|acceptab\w+|natural\w*)\b"
)


def lines_of(markup: str) -> str:
    """HTML as text, with a line for each block."""
    text = _TAG.sub("", _BREAK.sub("\n", _HIDDEN.sub("", markup)))
    lines = (" ".join(line.split()) for line in html.unescape(text).splitlines())
    return "\n".join(filter(None, lines))


def text_of(markup: str) -> str:
    """HTML as one line of text."""
    return lines_of(markup).replace("\n", " ")


def split_prompts(shown: Iterable[str]) -> dict[str, tuple[str, str]]:
    """For each of some pages, its prompt and what is left: the sentence.

    A prompt is a part that several pages share, if it asks for a rating, or if most of them
    have it. A context that the four conditions of an item share is none.
    """
    parts = {page: _PARTS.split(lines_of(page)) for page in set(shown)}
    counts = Counter(part for each in set(map(tuple, parts.values())) for part in set(each[::2]))

    def is_prompt(part: str) -> bool:
        usual = counts[part] > max(4 if part.endswith(".") else 2, len(parts) / 2)
        asks = _ASKS.search(part) and (
            part.endswith(("?", ":")) or counts[part] > max(2, len(parts) / 5)
        )
        return usual or (counts[part] > 1 and bool(asks))

    def split(each: list[str]) -> tuple[str, str]:
        marked = zip(each[::2], ["", *each[1::2]], strict=True)
        own = [(part, mark) for part, mark in marked if not is_prompt(part)]
        text = "".join(mark + part for part, mark in own).removeprefix(own[0][1] if own else "")
        quoted = re.fullmatch(r'["“]([^"“”]*)["”]', text)
        sentence = " ".join((quoted[1] if quoted else text).split())
        return " ".join(filter(is_prompt, each[::2])), sentence

    return {page: split(each) for page, each in parts.items()}
