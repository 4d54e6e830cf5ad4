"""A language's word lists, from `data/languages/<code>.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parents[1] / "data" / "languages"


@cache
def word_lists(language: str) -> dict[str, Any]:
    """The file of a language, as nested tables. A language with no file has no lists."""
    files = {path.stem: path for path in _FOLDER.glob("*.toml")}
    return tomllib.loads(files[language].read_text("utf-8")) if language in files else {}
