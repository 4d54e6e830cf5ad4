"""Progress bars for slow work, drawn only for a caller who has asked for them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_SHOWN = ContextVar("shown", default=False)
_FEW = 100  # steps, which are over before a bar could be read


@contextmanager
def shown() -> Iterator[None]:
    """Within this block, slow work draws a bar on standard error, if that is a terminal."""
    token = _SHOWN.set(True)
    try:
        yield
    finally:
        _SHOWN.reset(token)


def tracked(steps: Iterable[T], total: int, label: str) -> Iterable[T]:
    """The same steps, which move a bar if one is wanted."""
    if not _SHOWN.get() or total < _FEW:
        return steps
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        steps, label, total, console=console, transient=True, disable=not console.is_terminal
    )
