"""Write a figure to a file."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from selpref.errors import InputError
from selpref.tables.writing import write_file


def plot_format(path: str | os.PathLike[str]) -> str:
    """The format that a plot's suffix asks for, if it can be drawn here."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".pdf", ".svg"):
        raise InputError(f"cannot draw {path}; end its name in .png, .pdf or .svg")
    if find_spec("matplotlib") is None:
        raise InputError("a plot needs Matplotlib; install it with `pip install matplotlib`")
    return suffix[1:]


@contextmanager
def drawn(path: str | os.PathLike[str], width: float, height: float) -> Iterator[Any]:
    """A Matplotlib figure of some inches, which is saved when the block ends."""
    format = plot_format(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    # Users' names are text, never maths; and journals ask for TrueType.
    with rc_context({"text.parse_math": False, "pdf.fonttype": 42, "font.size": 9}):
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        figure.savefig(content := io.BytesIO(), format=format, dpi=300)
    write_file(path, content.getvalue())
