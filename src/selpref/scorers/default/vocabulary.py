"""Read typed words for the default scorer, which knows words that the corpus lacks."""

import polars as pl

from selpref.scorers.default.slots import Slots
from selpref.store.lookup import Vocabulary

_MANY = 20_000  # cells, from which it pays to pick out those that need no reading


class ScorerVocabulary(Vocabulary):
    """Also reads the scorer's own words, and tells Bill from a bill by the capital."""

    def __init__(self, slots: Slots) -> None:
        words = slots.stand_ins["word"]
        nouns = pl.concat([slots.nouns["noun"], words])
        super().__init__(slots.store, extra_nouns=nouns, extra_verbs=slots.verbs["verb"])
        self._slots = slots
        self._names = words.filter(words < "a")

    def nouns(self, typed: pl.Series, role: str = "") -> pl.DataFrame:
        cells = typed.cast(pl.String)
        rows = cells.is_not_null()
        if len(cells) >= _MANY and role != "amod":
            rows &= ~cells.is_in(self._lemmas().implode())
        places = rows.arg_true()
        words, notes = super().nouns(cells[places], role)
        stripped = cells[places].str.strip_chars()
        if len(named := stripped.is_in(self._names.implode()).arg_true()):
            words, notes = words.scatter(named, stripped[named]), notes.scatter(named, None)
        if len(places) < len(cells):
            words = cells.clone().scatter(places, words)
            notes = cells.clear(len(cells)).scatter(places, notes)
        return pl.DataFrame({"word": words, "note": notes})

    def _lemmas(self) -> pl.Series:
        """The scorer's nouns that are read as themselves."""
        inflected = pl.col("pos").is_in(["NOUN", "X"]) & pl.col("lemma").is_not_null()
        forms = self._slots.store.scan("readings").filter(inflected).select(noun="form")
        plain = self._slots.nouns.lazy().filter(pl.col("noun").str.contains("^[a-z]+(_[a-z]+)*$"))
        return plain.join(forms, on="noun", how="anti").collect()["noun"]
