"""The errors that selpref raises for a cause that the user can mend, and how messages are put."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_OPTION = re.compile(r"`([a-z_]+)(?:=([^`]*))?`")


def option(keyword: str, example: str | None = None) -> str:
    """How a message names an option: by its Python keyword, with any example of a value."""
    return f"`{keyword}`" if example is None else f"`{keyword}={example}`"


def reworded(message: object, word: Callable[[str, str | None], str]) -> str:
    """A message with each `option` in an interface's own terms, given its keyword and example."""
    return _OPTION.sub(lambda named: word(named[1], named[2]), str(message))


def counted(number: int, noun: str) -> str:
    """A number of things: "1 rating", "1,200 ratings"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few of some names, for a message."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" * (len(names) > most))


class SelprefError(Exception):
    """Base of all errors. The message gives the value, the reason and the remedy."""


class InputError(SelprefError, ValueError):
    """A corpus, table, word, role or option cannot be used as given."""


class RowError(InputError):
    """One row of a table cannot be used. Whoever read the table can name its file and line."""

    def __init__(self, row: int, reason: str) -> None:
        super().__init__(row, reason)
        self.row = row  # counted from 0
        self.reason = reason

    def __str__(self) -> str:
        return f"row {self.row + 1}: {self.reason}"


@contextmanager
def single_row() -> Iterator[None]:
    """Where the user gave one query and no table, an error names no row."""
    try:
        yield
    except RowError as error:
        raise InputError(error.reason) from None


class ModelError(SelprefError):
    """A model folder cannot be read or written, or lacks what was asked of it."""


class ParserError(SelprefError):
    """A spaCy pipeline cannot be fetched, loaded or understood."""
