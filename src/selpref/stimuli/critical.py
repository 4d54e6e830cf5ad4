"""The critical words: those that tell a row of a draft from the row that it is compared with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from selpref.errors import InputError
from selpref.lexicon import open_types
from selpref.scorers import Scorer
from selpref.stimuli.differences import WORD, Span, compare
from selpref.stimuli.draft import Draft
from selpref.stimuli.english import noun_classes
from selpref.store.counts import scan_tagged

OTHER = "other"  # the slot of words that are no part of the event that was read
GAP = " … "  # between words that differ in several places

_FUNCTION = ("DET", "ADP", "AUX", "PRON", "PART", "CCONJ", "SCONJ")
_POSSESSIVE = ("my", "your", "his", "her", "its", "our", "their")
_SOMETIMES = 0.05  # the share of its uses from which a word may be read in a part of speech


@dataclass(frozen=True)
class Part:
    """A word or phrase of a row."""

    row: int
    text: str
    slot: str  # "verb", a role, or OTHER
    span: Span | None = None  # where it stands in the sentence, if that is known


@dataclass(frozen=True)
class Critical:
    """How a row differs from another."""

    parts: Sequence[Part] = ()  # all that differs
    measured: Sequence[Part] = ()  # of two swapped words, or of a word draft's slots, just one
    swapped: bool = False
    lacks: bool = False  # the other row only adds words

    @property
    def word(self) -> str | None:
        return GAP.join(part.text for part in self.measured) or None

    @property
    def head(self) -> Part | None:
        return self.measured[-1] if self.measured else None

    @property
    def slot(self) -> str | None:
        return self.head.slot if self.head else None


class Words:
    """A draft's words: `shown` has those of each slot that some row fills, as displayed."""

    def __init__(self, scorer: Scorer, draft: Draft, critical: str | None) -> None:
        self._scorer, self.draft = scorer, draft
        filled = [c.name for c in draft.lemmas if c.count() and c.name != "preposition"] or ["verb"]
        self.shown = pl.DataFrame(
            [pl.Series(name, draft.displayed(scorer, name), pl.String) for name in filled]
        )
        self._shown, self._lemmas = self.shown.to_dicts(), draft.lemmas.select(filled).to_dicts()
        none = draft.rows["item"].clear(draft.rows.height)
        self.texts: list[str | None] = draft.rows.get_column("sentence", default=none).to_list()
        self._named = None if critical is None else self._read_slot(critical)

    def _read_slot(self, typed: str) -> str:
        slot = typed.strip().lower()
        slot = slot if slot in ("verb", "oblique") else self._scorer.read_role(slot)
        if slot not in self.shown.columns:
            raise InputError(f"no row has a {slot}; the draft has {', '.join(self.shown.columns)}")
        return slot

    def between(self, one: int, other: int) -> tuple[Critical, Critical]:
        """What sets each of two rows apart: in their sentences or, with none, in their events."""
        first, second = self.texts[one], self.texts[other]
        if first and second:
            found = self._in_texts((one, other), (first, second))
        else:
            found = [self._in_event(one, other), self._in_event(other, one)]
        if self._named:
            found = [
                Critical(each.parts, self._at(row, self._named), each.swapped)
                for row, each in zip((one, other), found, strict=True)
            ]
        return found[0], found[1]

    def of_rows(
        self, contrasts: Sequence[tuple[Critical, Critical]], rows: pl.DataFrame
    ) -> list[Critical]:
        """Each row's smallest difference in some contrasts, which join these pairs of `rows`.

        A row in no contrast has the word in the draft's usual slot, and a filler has none.
        """
        found: dict[int, Critical] = {}
        for pair, both in zip(rows.iter_rows(), contrasts, strict=True):
            for row, own in zip(pair, both, strict=True):
                if None not in pair:
                    found[row] = min(found.get(row, own), own, key=lambda each: len(each.parts))
        usual = [slot for slot, _ in Counter(own.slot for own in found.values()).most_common(1)]

        def alone(row: int) -> Critical:
            slots = [self._named] if self._named else [*usual, *reversed(self.shown.columns)]
            parts = (self._at(row, slot) for slot in slots if slot in self._shown[row])
            return Critical(measured=next(filter(None, parts), []))

        return [
            Critical() if filler else found.get(row) or alone(row)
            for row, filler in enumerate(self.draft.rows["is_filler"])
        ]

    def _at(self, row: int, slot: str) -> list[Part]:
        word = self._shown[row][slot]
        return [Part(row, word, slot)] if word else []

    def _in_event(self, row: int, other: int) -> Critical:
        own, theirs = self._lemmas[row], self._lemmas[other]
        parts = [part for slot in own if own[slot] != theirs[slot] for part in self._at(row, slot)]
        opposed = [part for part in parts if theirs[part.slot]] or parts
        swapped = len(parts) > 1 and Counter(own.values()) == Counter(theirs.values())
        return Critical(parts, opposed[-1:], swapped)

    def _in_texts(self, rows: tuple[int, int], texts: tuple[str, str]) -> list[Critical]:
        changes = [
            [
                self._part(row, text, span)
                for row, text, span in zip(rows, texts, spans, strict=True)
            ]
            for spans in compare(*texts).changes
        ]
        # "His" and "its", or "eats" and "eat", only follow from another change.
        if not _are_swapped(changes):
            changes = [change for change in changes if self._has_content(*change)] or changes
        swapped = _are_swapped(changes)
        measured = changes
        if swapped:
            measured = [c for c in changes if c[0].slot == "patient"][-1:] or changes[-1:]
        return [
            Critical(
                [change[side] for change in changes if change[side].text],
                own := [change[side] for change in measured if change[side].text],
                swapped,
                lacks=bool(changes) and not own,
            )
            for side in (0, 1)
        ]

    def _part(self, row: int, text: str, span: Span) -> Part:
        """Some words of a sentence, without a determiner before them."""
        words = list(WORD.finditer(text, *span))
        while words[1:] and self.is_determiner(words[0][0]):
            words.pop(0)
        if not words:
            return Part(row, "", OTHER)
        start, end = words[0].start(), words[-1].end()
        own = {word[0].lower() for word in words}
        slots = [
            slot
            for slot, shown in self._shown[row].items()
            if shown and shown.lower().split()[0 if slot == "verb" else -1] in own
        ]
        return Part(row, text[start:end], slots[0] if slots else OTHER, (start, end))

    def _has_content(self, one: Part, other: Part) -> bool:
        short, long = sorted((one.text.lower(), other.text.lower()), key=len)
        words = WORD.findall(f"{short} {long}")
        agrees = short and long in (f"{short}s", f"{short}es") and one.slot == "verb"
        return not agrees and any(self.usual_class(word) not in _FUNCTION for word in words)

    @cached_property
    def _classes(self) -> dict[str, Counter[str]]:
        """How often the corpus has each word of the sentences in each part of speech."""
        forms = {word.lower() for text in self.texts for word in WORD.findall(text or "")}
        seen = scan_tagged(self._scorer.store, list(forms))
        found: dict[str, Counter[str]] = {form: Counter() for form in forms}
        for form, upos, count in seen.select("form", "upos", "count").collect().rows():
            found[form]["NOUN" if upos == "PROPN" else upos] += count
        return found

    def usual_class(self, word: str) -> str | None:
        """A word's commonest part of speech, as a Universal Dependencies tag."""
        counts = +self._classes.get(word.lower(), Counter())
        return max(sorted(counts), key=counts.__getitem__, default=None)

    def is_determiner(self, word: str) -> bool:
        return self.usual_class(word) == "DET" or word.lower() in _POSSESSIVE

    def around(self, part: Part) -> tuple[list[str], list[str]]:
        """The words before a part, and those after it as far as any punctuation."""
        text = (self.texts[part.row] or "").lower()
        if part.span is None:
            return [], []
        rest = text[part.span[1] :]
        return WORD.findall(text[: part.span[0]]), WORD.findall(rest) if rest[:1] == " " else []

    def is_noun(self, part: Part) -> bool:
        """Whether a part is a noun, or ends in one."""
        if part.slot != OTHER:
            return part.slot != "verb"
        head, (before, after) = WORD.findall(part.text.lower())[-1], self.around(part)
        counts = self._classes.get(head, Counter())
        opened = any(map(self.is_determiner, before[-1:]))
        closed = not after or self.usual_class(after[0]) not in ("NOUN", "ADJ")
        possible = counts["NOUN"] >= _SOMETIMES * counts.total()
        return self.usual_class(head) == "NOUN" or (opened and closed and possible)

    def lemmas(self, parts: Sequence[Part | None]) -> pl.Series:
        """Each part's lemma: that which was scored or, outside the event, that of a noun."""
        texts = [part.text if part and part.slot == OTHER else None for part in parts]
        read = self._scorer.vocabulary.nouns(pl.Series(texts, dtype=pl.String))["word"]
        own = [self._lemmas[part.row].get(part.slot) if part else None for part in parts]
        return pl.Series("lemma", own, pl.String).fill_null(read)

    def animate(self, parts: Sequence[Part | None]) -> pl.Series:
        """Whether each part is a person or an animal. Null if it is no noun of a known type."""
        lemmas = self.lemmas([part if part and self.is_noun(part) else None for part in parts])
        if self._scorer.store.language != "en" or not lemmas.count():
            return pl.Series("is_animate", [None] * len(parts), pl.Boolean)
        types, known = open_types(self._scorer.store), lemmas.fill_null("")
        listed = pl.Series([noun_classes().get(lemma) for lemma in known], dtype=pl.String)
        typed = types.share(known, "animate", types.kinds(known)) >= 0.5
        return listed.is_in(["person", "animal"]).fill_null(typed).alias("is_animate")


def _are_swapped(changes: list[list[Part]]) -> bool:
    one, other = (sorted(change[side].text.lower() for change in changes) for side in (0, 1))
    return len(changes) > 1 and all(one) and one == other
