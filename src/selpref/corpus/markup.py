"""Read HTML, XML and SGML as running text. Nothing outside the file is ever loaded."""

import html.entities
import html.parser
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any, cast
from xml.parsers import expat

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from selpref.corpus.documents import PIECE, Document, Reading, lines_of, text_lines
from selpref.errors import InputError, option

MAX_DEPTH = 10_000  # of elements within elements, in XML


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names from HTML, TEI (which the BNC follows) and the newswire SGML of the LDC and Reuters.
_NO_TEXT = _names(
    "script style template noscript iframe svg math nav select textarea rt del "
    "teiheader cesheader fw note docno docid"
)
_REJECTED = _names("sic orig abbr")  # the reading that a TEI <choice> replaces
_WORDS = _names("w wf word tok token")
_INLINE = _WORDS | _names(
    "a abbr b big c choice cite code corr em emph expan font foreign hi i ins mark mw name pc "
    "persname placename q ref reg seg small span strong sub sup term time tt wbr"
)
_PARAGRAPHS = _names("p s l para sentence")
_BLOCKS = _PARAGRAPHS | _names(
    "address article aside blockquote body button caption dd div doc dt figcaption footer h1 h2 "
    "h3 h4 h5 h6 head header headline hr item li main ol option pre section sp speaker stage table "
    "td text th tr ul"
)
_SPACE = re.compile(r"\s+")
_NEW_WORD = re.compile(r"(?!n['’]t)\w")


class _Text:
    """Takes a markup parser's events, and gathers the paragraphs.

    An element that is on none of the lists is inline if text touches it. It ends a paragraph
    where it meets another such element.
    """

    def __init__(self, *, is_html: bool) -> None:
        self.paragraphs: list[str] = []
        self._is_html = is_html
        self._parts: list[str] = []
        self._skipping: list[str] = []  # the open elements that are named like the skipped one
        self._flows = is_html  # whether a line end is only a space here
        self._in_choice = self._at_word = self._after_element = False

    def start(self, tag: str, _attributes: object = None) -> None:
        if self._skipping:
            self._skipping += [tag] * (tag == self._skipping[0])
            return
        name = tag.rpartition(":")[2].lower()
        if name in _NO_TEXT or (self._in_choice and name in _REJECTED):
            self._skipping.append(tag)
        elif name in _INLINE:
            self._at_word = name in _WORDS
            self._in_choice |= name == "choice"
        elif name in ("br", "lb"):
            self._parts.append("\n" if name == "br" else " ")
        elif name in _BLOCKS or self._after_element:
            self.close()
            self._flows |= name in _PARAGRAPHS

    def end(self, tag: str) -> None:
        name = tag.rpartition(":")[2].lower()
        if self._skipping:
            if tag == self._skipping[0]:
                self._skipping.pop()
        elif name in _INLINE or name in ("br", "lb"):
            self._in_choice &= name != "choice"
        elif name in _BLOCKS:
            self.close()
            self._flows = self._is_html or (self._flows and name not in _PARAGRAPHS)
        else:
            self._after_element = self._is_html or not self._flows

    def data(self, text: str) -> None:
        if self._skipping or not text:
            return
        if (
            self._at_word
            and self._parts
            and self._parts[-1][-1].isalnum()
            and _NEW_WORD.match(text)
        ):
            self._parts.append(" ")
        self._at_word = False
        self._after_element &= text.isspace()
        self._parts.append(_SPACE.sub(" ", text) if self._flows else text)

    def close(self) -> None:
        """End the open paragraph."""
        if text := "".join(self._parts).strip():
            self.paragraphs.append(re.sub("  +", " ", text))
        self._parts.clear()
        self._after_element = False

    def lines(
        self, chunks: Iterable[Any], feed: Callable[[Any], object], finish: Callable[[], object]
    ) -> Iterator[str]:
        """Feed a parser that reports to this object, and yield the text as it comes."""
        for chunk in chunks:
            feed(chunk)
            if self.paragraphs:
                yield from self._take()
        finish()
        self.close()
        yield from self._take()

    def _take(self) -> Iterator[str]:
        text = "".join(f"{paragraph}\n\n" for paragraph in self.paragraphs)
        self.paragraphs.clear()
        return lines_of(text)


def html_lines(chunks: Iterable[str]) -> Iterator[str]:
    """The text of a page, with a blank line after each paragraph."""
    text = _Text(is_html=True)
    parser = etree.HTMLParser(target=cast(Any, text), huge_tree=True)
    parser.feed(" ")  # or an empty page is an error
    return text.lines(chunks, parser.feed, parser.close)


def read_html(stream: io.BufferedReader, name: str, reading: Reading) -> Iterator[Document]:
    """A page is one document."""
    head = stream.peek()
    marked = head.startswith((b"\xef\xbb\xbf", b"\xff\xfe"))  # a byte-order mark outranks a <meta>
    encoding = reading.encoding or (None if marked else html_body_declared_encoding(head))
    yield Document(name, html_lines(text_lines(stream, name, encoding)))


def read_sgml(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Document]:
    """Any markup at all, well-formed or not. A file is one document."""
    text = _Text(is_html=False)
    parser: Any = html.parser.HTMLParser()
    parser.handle_starttag, parser.handle_endtag = text.start, text.end
    parser.handle_data = text.data
    parser.unknown_decl = lambda section: text.data(section.partition("CDATA[")[2])
    lines = text_lines(stream, name, reading.encoding)
    yield Document(name, text.lines(lines, parser.feed, parser.close))


def read_xml(stream: IO[bytes], name: str, reading: Reading) -> Iterator[Document]:
    """Well-formed XML. A file is one document."""
    yield Document(name, _xml_lines(stream, name, reading.encoding))


def _xml_lines(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[str]:
    text, depth = _Text(is_html=False), 0

    def start(tag: str, _attributes: object) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_DEPTH:
            raise ValueError(f"elements are nested deeper than the limit of {MAX_DEPTH:,}")
        text.start(tag)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        text.end(tag)

    # Expat reads an outside entity only through a handler, and it is given none. What a DTD
    # would have defined (&eacute;) is taken from HTML's list.
    parser = expat.ParserCreate()
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda key, _: text.data(html.entities.html5.get(f"{key};", " "))
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text.data
    parser.buffer_text = parser.ordered_attributes = True
    chunks = (
        text_lines(stream, name, encoding) if encoding else iter(partial(stream.read, PIECE), b"")
    )
    try:
        yield from text.lines(chunks, parser.Parse, partial(parser.Parse, b"", True))
    except InputError:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:
        reason = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
        raise InputError(
            f"{name}, line {parser.CurrentLineNumber}: this cannot be read as XML ({reason}); "
            f"mend it, name its {option('encoding')}, or read it loosely with "
            f"{option('input_format', 'sgml')}"
        ) from None
