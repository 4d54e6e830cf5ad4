"""The words that could stand in the place of a critical word, and read naturally there."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from selpref.errors import InputError
from selpref.language import word_lists
from selpref.language.inflection import VERB_FORMS, article
from selpref.language.names import PERSON
from selpref.scorers import Scorer
from selpref.stimuli.critical import OTHER, Part, Words
from selpref.stimuli.differences import WORD
from selpref.stimuli.english import awkward_nouns, noun_classes
from selpref.stimuli.matching import as_numbers
from selpref.stimuli.measures import Measures
from selpref.stimuli.pool import Mask, Pool, open_pool

_COUNTING = ("a", "an", "one", "each", "every", "another")
_MEASURING = ("some", "much", "more", "enough")
_BEFORE_PARTICIPLE = re.compile("am|is|are|was|were|be|been|being|gets?|got|ha(s|d|ve|ving)")
_NOUN_LIKE = 0.5  # the share of its uses in other parts of speech that invites another reading


class Replacements:
    """Chooses from the user's `own` words, or from everyday ones. None is in the draft already."""

    def __init__(
        self, scorer: Scorer, measures: Measures, words: Words, own: Sequence[str] | None
    ) -> None:
        self._scorer, self._measures, self._words, self._own = scorer, measures, words, own
        self._english = scorer.store.language == "en"
        self._pool = cache(self._open)

    def _open(self, kind: str, form: str) -> Pool | None:
        try:
            pool = open_pool(self._scorer, self._measures, kind, form, self._own)
        except InputError:
            return None  # there is nothing to suggest
        lemmas = pl.concat(self._words.draft.lemmas.get_columns()).drop_nulls().to_list()
        forms = WORD.findall(" ".join(filter(None, self._words.texts)).lower())
        used = list({*lemmas, *forms})
        return pool.where(~pool.words["lemma"].is_in(used) & ~pool.words["word"].is_in(used))

    def of(self, part: Part, lemma: str, target: pl.DataFrame, *, odd: bool) -> Pool | None:
        """Those in the form of a part, within each tolerance of the `target` values.

        An `odd` word is for the less plausible row: it must not invite a figurative reading.
        """
        if not self._is_replaceable(part, lemma):
            return None
        verb = part.slot == "verb"
        form = (self._verb_form if verb else self._noun_form)(part, lemma) if self._english else ""
        pool = self._pool("verb" if verb else "noun", form)
        if pool is None:
            return None
        kept = self._matched(pool, target)
        if not verb and not form and (mass := self._needs_mass(part, lemma)) is not None:
            unlisted = pool.words["class"].is_null().to_numpy()
            kept &= unlisted | (pool.of_class("mass", "abstract_mass") == mass)
        if not pool.own and not verb:
            kept &= ~pool.words["lemma"].is_in(awkward_nouns(owned=False)).to_numpy()
        if not pool.own and (odd or part.slot == OTHER):
            kept &= pool.words["other"].to_numpy() < _NOUN_LIKE
            kept &= ~(odd & pool.of_class("abstract", "abstract_mass"))
        return pool.where(kept)

    def _is_replaceable(self, part: Part, lemma: str) -> bool:
        """A verb with just an object, or a common noun with any adjectives, in no compound."""
        words, own = self._words, WORD.findall(part.text)
        if part.span is None:
            return True
        before, after = words.around(part)
        event = words.shown.row(part.row, named=True)
        if part.slot == "verb":
            plain = event.get("patient") and not event.get("recipient")
            return part.text.lower() == event["verb"].lower() and bool(plain or self._own)
        classes = [words.usual_class(word) for word in own]
        name = own[-1][0].isupper() and (bool(before) or lemma == PERSON)
        beside = [word for word in (*before[-1:], *after[:1]) if word not in _shown(event)]
        compound = part.slot == OTHER and "NOUN" in map(words.usual_class, beside)
        phrase = all(each in ("ADJ", "NOUN") for each in classes[:-1]) and classes[-1] != "PRON"
        return words.is_noun(part) and phrase and not name and not compound

    def _verb_form(self, part: Part, lemma: str) -> str:
        forms = ("", *VERB_FORMS)
        same = [f for f in forms if self._measures.displayed([lemma], f)[0] == part.text.lower()]
        before, after = self._words.around(part)
        before = [word for word in before if self._words.usual_class(word) not in ("ADV", None)]
        last = next((word for word in reversed(before) if word != "not"), "")
        if _BEFORE_PARTICIPLE.fullmatch(last) or after[:1] == ["by"]:
            likely = "participle"
        else:  # "cut" is a base form only after "to" or "will"
            likely = "" if last in word_lists("en")["lookup"]["before_verb"] else "past"
        return likely if likely in same or not same else same[0]

    def _noun_form(self, part: Part, lemma: str) -> str:
        head, base = part.text.lower().split()[-1], lemma.split("_")[-1]
        plural = self._measures.displayed([base], "plural")[0]
        if head == plural == base:  # "two sheep"
            before = self._words.around(part)[0][-1:]
            counted = any(self._words.usual_class(w) == "NUM" and w != "one" for w in before)
            return "plural" if counted or {"these", "those", "many"} & set(before) else ""
        always = (
            head == base and re.search("[^sui]s$|^people$", head) and head not in noun_classes()
        )
        return "plural" if head == plural or always or (head != base and head[-1] == "s") else ""

    def _needs_mass(self, part: Part, lemma: str) -> bool | None:
        """Whether a singular here must be a mass noun, or must not. None if either will do."""
        if part.span is None or not self._english:
            return None if noun_classes().get(lemma, "").endswith("mass") else False
        words = self._words
        others = _shown(words.shown.row(part.row, named=True))
        for word in reversed(words.around(part)[0]):
            if word in _COUNTING or word in _MEASURING:
                return word in _MEASURING
            if words.is_determiner(word) or word in ("'s", "’s"):
                return None if noun_classes().get(lemma, "").endswith("mass") else False
            if word in others or words.usual_class(word) not in ("ADJ", "NOUN"):
                break
        return True

    def _matched(self, pool: Pool, target: pl.DataFrame) -> Mask:
        """The words within each tolerance of a target, where it has a value."""
        values = as_numbers(pl.concat([pool.values, target], how="vertical_relaxed"))
        gaps = np.nan_to_num(np.abs(values[:-1] - values[-1]))
        limits = np.array([self._measures.tolerances[name] for name in pool.values.columns])
        return np.asarray((gaps <= limits + 1e-9).all(axis=1))


def _shown(event: dict[str, str | None]) -> set[str]:
    return {word.lower() for word in event.values() if word}


def with_word(text: str, part: Part, new: str) -> str:
    """A sentence with a word in the place of a part, and the article and capital that it needs."""
    assert part.span is not None
    before, after = text[: part.span[0]], text[part.span[1] :]
    before = re.sub(r"\b([Aa])n? $", lambda found: f"{found[1]}{article(new)[1:]} ", before)
    opens = part.text[0].isupper() and not re.search(r"\w,? $", before)
    return before + (new[0].upper() + new[1:] if opens else new) + after
