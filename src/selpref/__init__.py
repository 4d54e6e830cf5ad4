"""How well a noun fits a role of a verb: selectional preferences from any corpus."""

from typing import TYPE_CHECKING

from selpref.errors import InputError, ModelError, ParserError, SelprefError

if TYPE_CHECKING:
    from selpref.api import Model, build, extract, lists, load, merge, read_ratings, resolve

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "Model",
    "ModelError",
    "ParserError",
    "SelprefError",
    "build",
    "extract",
    "lists",
    "load",
    "merge",
    "read_ratings",
    "resolve",
]


def __getattr__(name: str) -> object:
    """Import the library on first use, so that `selpref --help` and workers start fast."""
    if name not in __all__:
        raise AttributeError(f"module 'selpref' has no attribute {name!r}")
    from selpref import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
