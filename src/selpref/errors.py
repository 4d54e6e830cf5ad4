"""The errors that selpref raises for a cause that the user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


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
