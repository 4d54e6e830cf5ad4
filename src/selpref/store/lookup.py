"""Read words as people type them: `Hunters`, `shot`, `the old man's dog`, `gave up`."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import polars as pl

from selpref.language import word_lists
from selpref.store.folder import Store

EMPTY_CELLS = ("", "NA", "#N/A")  # as R and spreadsheets write them; "null" and "nan" are nouns
_FAMILIAR = 10_000  # nouns
_COMPOUND = 20  # occurrences that make "teapot" the reading of "tea pot"
_SEARCHES = 100  # look-ups after which a dictionary pays
_EDGES = " .,;:!?\"'“”‘()[]*"


class Entry(NamedTuple):
    lemma: str
    likeliest: str  # the commonest lemma of this spelling in running text
    occurrences: int


class _Index:
    """The spellings of one word class. A few look-ups search the table; many build a dictionary."""

    def __init__(self, store: Store, pos: str, extra: pl.Series | None) -> None:
        rows = store.scan("readings").filter(pl.col("pos") == (pos if store.parsed else "X"))
        self._table = rows.drop("pos").collect().rechunk()
        self._extra = pl.Series(dtype=pl.String) if extra is None else extra
        self._searches = 0

    @cached_property
    def _entries(self) -> dict[str, tuple[str | None, str | None, int]]:
        forms, *rest = (column.to_list() for column in self._table)
        extra = dict.fromkeys(self._extra.to_list(), (None, None, _COMPOUND))
        return extra | dict(zip(forms, zip(*rest, strict=True), strict=True))

    def get(self, form: str) -> Entry | None:
        self._searches += 1
        found = self._entries.get(form) if self._searches > _SEARCHES else self._search(form)
        return found and Entry(found[0] or form, found[1] or form, found[2])

    def _search(self, form: str) -> tuple[str | None, str | None, int] | None:
        forms = self._table["form"]
        place = forms.search_sorted(form)
        if place < len(forms) and forms[place] == form:
            return self._table.row(place)[1:]
        return (None, None, _COMPOUND) if form in self._extra else None


class Vocabulary:
    """A model's words, and any further lemmas (`living_room`) that a scorer knows.

    `verbs` and `nouns` return a row for each typed cell: the `word` to look up (null for an empty
    cell, and the cell itself for an unknown word), and a `note` where it differs from the cell.
    """

    def __init__(
        self,
        store: Store,
        *,
        extra_nouns: pl.Series | None = None,
        extra_verbs: pl.Series | None = None,
    ) -> None:
        self._store = store
        self._extra = {"NOUN": extra_nouns, "VERB": extra_verbs}
        self._indexes: dict[str, _Index] = {}
        self._lists = word_lists(store.language).get("lookup", {})
        self._particles = word_lists(store.language).get("arguments", {}).get("particles", ())

    @staticmethod
    def of(store: Store) -> "Vocabulary":
        """A model's own words, indexed once for all who read them."""
        return store.keep("vocabulary", lambda: Vocabulary(store))

    def verbs(self, typed: pl.Series, role: str = "", *, inflected: bool = False) -> pl.DataFrame:
        """Read predicates. With `inflected`, "found" is the past of "find", as in a sentence."""
        if role == "amod":
            return self.nouns(typed)
        return _read(typed, lambda text: self._verb(text, inflected))

    def nouns(self, typed: pl.Series, role: str = "") -> pl.DataFrame:
        """Read fillers: nouns and noun phrases or, for the role `amod`, adjectives."""
        return _read(typed, lambda text: self._noun(text, "ADJ" if role == "amod" else "NOUN"))

    def familiar_nouns(self) -> pl.Series:
        """The commonest nouns that are no names, numbers or fragments, commonest first."""
        return self._store.keep("familiar nouns", lambda: _familiar(self._store))

    def _verb(self, text: str, inflected: bool) -> tuple[str, str | None]:
        words = text.split()
        while len(words) > 1 and words[0] in self._lists.get("before_verb", ()):
            if self._find("_".join(words), "VERB"):
                break
            words, inflected = words[1:], inflected or words[0] != "to"
        entry = self._find("_".join(words), "VERB") or self._find(words[0].replace("-", ""), "VERB")
        if entry is None:
            return text, None
        lemma = entry.likeliest if inflected else entry.lemma
        if "_" not in lemma and (phrasal := self._find("_".join([lemma, *words[1:]]), "VERB")):
            lemma = phrasal.lemma if len(words) > 1 else lemma
        if lemma == text and entry.likeliest != lemma:
            return lemma, f"read '{text}' as a base form, not as a form of '{entry.likeliest}'"
        return lemma, _difference(text, lemma)

    def _noun(self, text: str, pos: str) -> tuple[str, str | None]:
        for form, least in self._noun_forms(text):
            if (entry := self._find(form, pos)) and entry.occurrences >= least:
                return entry.lemma, _difference(text, entry.lemma)
        return text, None

    def _noun_forms(self, text: str) -> Iterator[tuple[str, int]]:
        """Ever shorter readings of a noun phrase, each with the count that it needs."""
        yield text.replace(" ", "_"), 0
        if not self._lists:
            return
        phrase = re.split(r"(?:'s|s') ", text.removesuffix("'s"))[-1]
        words = re.split("[ -]+", phrase)
        while len(words) > 1 and words[0] in self._lists["determiners"]:
            words = words[1:]
        core = words[:1] + list(takewhile(lambda w: w not in self._lists["after_noun"], words[1:]))
        yield "_".join(words), 0
        for start in range(max(0, len(core) - 3), len(core) - 1):
            yield "_".join(core[start:]), 0
            yield "".join(core[start:]), _COMPOUND
        if core[-1] not in self._particles:  # a grown-up is no "up"
            yield core[-1].strip(_EDGES), 0

    def _find(self, form: str, pos: str) -> Entry | None:
        if pos not in self._indexes:
            self._indexes[pos] = _Index(self._store, pos, self._extra.get(pos))
        index = self._indexes[pos]
        return index.get(form) or next(filter(None, map(index.get, self._stems(form, pos))), None)

    def _stems(self, form: str, pos: str) -> Iterator[str]:
        for ending, replacement in self._lists.get(f"{pos.lower()}_endings", ()):
            if form.endswith(ending) and len((stem := form[: -len(ending)]) + replacement) > 2:
                yield stem + replacement
                if not replacement and stem[-1] == stem[-2]:
                    yield stem[:-1]


def _read(typed: pl.Series, read: Callable[[str], tuple[str, str | None]]) -> pl.DataFrame:
    distinct = typed.cast(pl.String).drop_nulls().unique()
    found = [read(text) if (text := _tidy(cell)) else (None, None) for cell in distinct.to_list()]
    table = pl.DataFrame(
        {"word": [word for word, _ in found], "note": [note for _, note in found]},
        schema={"word": pl.String, "note": pl.String},
    )
    places = typed.cast(pl.String).cast(pl.Enum(distinct)).to_physical()
    return pl.DataFrame([column.gather(places) for column in table])


def _tidy(cell: str) -> str:
    if cell.strip() in EMPTY_CELLS:
        return ""
    if cell.isascii() and cell.isalpha():
        return cell.lower()
    text = unicodedata.normalize("NFKC", cell).lower().replace("’", "'").replace("_", " ")
    return " ".join(re.sub("[\u200b\ufeff\xad]", "", text).split()).strip(_EDGES)


def _difference(text: str, lemma: str) -> str | None:
    shown = lemma.replace("_", " ")
    return None if shown == text else f"read '{text}' as '{shown}'"


def _familiar(store: Store) -> pl.Series:
    common = pl.col("upos") == ("NOUN" if store.parsed else "X")
    return (
        store.scan("lemmas")
        .filter(common | (pl.col("upos") == "PROPN"), pl.col("lemma").str.contains(r"^\p{L}{2,}$"))
        .group_by("lemma")
        .agg(count=(pl.col("count") * common).sum(), total=pl.col("count").sum())
        .filter(3 * pl.col("count") > pl.col("total"))
        .sort("count", "lemma", descending=[True, False])
        .head(_FAMILIAR)
        .collect()["lemma"]
    )
