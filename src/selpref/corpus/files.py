"""Find a corpus's files, and tell the format of each."""

import glob
import mimetypes
import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from selpref.errors import InputError

Source = str | os.PathLike[str]
Sources = Source | Iterable[Source]

STDIN = "-"
FORMATS = {
    "text": (".txt", ".text", ".md", ".rst"),
    "html": (".html", ".htm", ".xhtml"),
    "xml": (".xml", ".tei"),
    "sgml": (".sgml", ".sgm"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "conllu": (".conllu", ".conll"),
    "warc": (".warc", ".wet"),
    "parquet": (".parquet",),
}
_BY_SUFFIX = {suffix: name for name, suffixes in FORMATS.items() for suffix in suffixes}
_BY_OPENING = {
    "conllu": rb"(#.*\n\s*)*1(-\d+)?(\t[^\t\n]*){9}\n",
    "warc": rb"WARC/\d",
    "parquet": rb"PAR1\x15",
    "html": rb"(?i)(<\?xml[^>]*>\s*)?<(!doctype\s+)?html",
    "xml": rb"<\?xml",
    "sgml": rb"<[A-Za-z!][^<>]*>",
    "jsonl": rb'\{\s*"',
}
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_LISTS = (".list", ".lst")
_PAPERWORK = re.compile(
    r"(?i)(readme|licen[cs]e|copying|contributing)(\.(txt|md|rst))?|stats\.xml|eval\.log"
)
_CONTROL = bytes([*range(9), *range(14, 27)])
_WIDE = (b"\xff\xfe", b"\xfe\xff")  # UTF-16 is text, for all its zero bytes


class CorpusFile(NamedTuple):
    """A file to read. One that was only `found`, by folder or pattern, may be a stray."""

    path: str
    size: int
    found: bool = False

    @property
    def name(self) -> str:
        """What messages call it."""
        return (
            "standard input" if self.path == STDIN else self.path.encode(errors="replace").decode()
        )


def listed_paths(sources: Sources) -> list[Source]:
    """One path or several, as a list."""
    return [sources] if isinstance(sources, str | os.PathLike) else list(sources)


def find_files(sources: Sources, *, exclude: Collection[Path] = ()) -> list[CorpusFile]:
    """Expand files, folders, patterns and lists (`@FILE`) to files, each once.

    Folders are searched to any depth, but for hidden entries and the folders in `exclude`.
    """
    given = listed_paths(sources)
    if not given:
        raise InputError("no corpus was given; name a file, a folder or a pattern")
    unique: dict[str, CorpusFile] = {}
    for source in given:
        for file in _expand(os.fspath(source), {path.resolve() for path in exclude}):
            key = os.path.realpath(file.path)
            if key not in unique or not file.found:
                unique[key] = file
    return list(unique.values())


def _expand(source: str, exclude: set[Path], lists: tuple[Path, ...] = ()) -> list[CorpusFile]:
    if source == STDIN:
        return [CorpusFile(STDIN, 0)]
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own fails on "~$draft.txt")
    try:
        if source.startswith("@") and not path.exists():
            return list(_listed(Path(source[1:]).expanduser(), exclude, lists))
        if path.suffix.lower() in _LISTS and path.is_file():
            return list(_listed(path, exclude, lists))
        if source and path.exists() and not path.is_dir():
            return [CorpusFile(str(path), path.stat().st_size)]
        # glob.glob, since Path.glob takes no absolute pattern and matches hidden files
        matches = [path] if path.is_dir() else glob.glob(str(path), recursive=True)  # noqa: PTH207
        if not source or not matches:
            kind = "nothing matches" if re.search(r"[*?]", source) else "there is no file or folder"
            raise InputError(f"{kind} {source or repr(source)}; check the path")
        return [file for match in sorted(map(Path, matches)) for file in _walk(match, exclude)]
    except OSError as error:
        raise InputError(f"{error.filename or source} cannot be read: {error.strerror}") from None


def _walk(path: Path, closed: set[Path]) -> Iterator[CorpusFile]:
    if path.is_file():
        yield CorpusFile(str(path), path.stat().st_size, found=True)
    elif path.is_dir():
        if (real := path.resolve()) not in closed:  # which also ends a loop of links
            for child in sorted(path.iterdir()):
                if not child.name.startswith("."):
                    yield from _walk(child, closed | {real})
    elif not path.exists():
        raise InputError(f"{path} is a link to a file that is not there; mend or remove it")


def _listed(path: Path, exclude: set[Path], lists: tuple[Path, ...]) -> Iterator[CorpusFile]:
    """The files of a list. A relative path is taken from the list's folder, if it is there."""
    if path.resolve() in lists:
        raise InputError(f"the list {path} names itself; remove that line")
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeError:
        raise InputError(f"the list {path} is not UTF-8 text; save it as UTF-8") from None
    for number, line in enumerate(lines, 1):
        entry = line.strip().strip('"')
        if entry and not entry.startswith("#"):
            beside = path.parent / entry
            if beside.exists() or glob.glob(entry, root_dir=path.parent, recursive=True):  # noqa: PTH207
                entry = str(beside)
            try:
                yield from _expand(entry, exclude, (*lists, path.resolve()))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None


def format_of(file: CorpusFile, head: bytes) -> str | None:
    """The format of a file that starts with these bytes, or None if it is no corpus file."""
    if file.found and _is_paperwork(Path(file.path)):
        return None
    path = Path(file.path.lower())
    suffix = Path(path.stem).suffix if path.suffix in _COMPRESSED else path.suffix
    named = _BY_SUFFIX.get(suffix)
    opening = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    seen = next((name for name, start in _BY_OPENING.items() if re.match(start, opening)), None)
    if seen in ("conllu", "warc", "parquet"):  # these cannot be mistaken, whatever the name
        return seen
    if named:
        return named
    if suffix == ".tar" or (file.found and (suffix in _LISTS or suffix in _other_suffixes())):
        return None
    return seen or "text"


def _is_paperwork(path: Path) -> bool:
    """Whether a file only goes with a corpus, as a licence or a treebank's plain text does."""
    twin = "-ud-" in path.name and path.suffix == ".txt" and path.with_suffix(".conllu").exists()
    return twin or bool(_PAPERWORK.fullmatch(path.name))


def is_binary(head: bytes) -> bool:
    """Whether a file that starts with these bytes is something other than text."""
    controls = len(head) - len(head.translate(None, _CONTROL))
    return head.startswith(b"%PDF-") or (controls > len(head) / 50 and not head.startswith(_WIDE))


@cache
def _other_suffixes() -> set[str]:
    """The suffixes of pictures, programs, tables and so on, by Python's list, not the system's."""
    return {*mimetypes.MimeTypes().types_map[True], ".yaml", ".yml", ".toml", ".dtd", ".xsd"}
