"""Derive the table that tells English words from others, from wordfreq, WordNet and the corpus."""

import string
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import lemminflect
import polars as pl
import wordfreq

from selpref.store.resources import shipped

# wordfreq's other languages that use the Latin alphabet.
_LANGUAGES = "ca cs da de es fi fil fr hu id is it lt lv nb nl pl pt ro sh sk sl sv tr vi"
_COMMON = 8000  # words of each
_RAREST, _SURE = 1.3, 3.2  # Zipf frequencies in English: below all notice, and surely a word
_PARTICLE = 5.6  # a word this frequent in a language is more than a name
_UNLISTED = 2.5  # the Zipf frequency that a word is given where it is rarer than that


def write_words(path: Path) -> None:
    """A row for each `word` of each `language`, with its `zipf` frequency in tenths."""
    store = shipped()
    names = store.table("names")
    people = set(
        names.filter(pl.col("gender").is_not_null() | (pl.col("percent") >= 70), type="person")[
            "word"
        ]
    )
    rows = [
        (language, word, wordfreq.zipf_frequency(word, language))
        for language in _LANGUAGES.split()
        for word in wordfreq.top_n_list(language, _COMMON)
        if word.isalpha()
    ]
    # "José" and "Hans" are at home in an English sentence, and show no other language.
    particles = {word for _, word, zipf in rows if zipf >= _PARTICLE}
    people |= {word for _, word, _ in rows if _unaccented(word) in people and len(word) > 3}
    people -= particles
    rows = [row for row in rows if row[1] not in people]
    zipfs = {
        word: wordfreq.freq_to_zipf(f) for word, f in wordfreq.get_frequency_dict("en").items()
    }
    foreign = {word for _, word, zipf in rows if zipf > zipfs.get(word, 0) + 1.5}
    seen = store.table("words").filter(pl.col("count") >= 5, upos="PROPN")["form"]
    listed = _dictionary() | people | ({*names["word"], *seen} - foreign)

    def is_english(word: str, zipf: float) -> bool:
        if (zipf >= _SURE and word not in foreign) or lemminflect.getAllLemmas(word):
            return True
        misspelt = (zipfs.get(other, 0) > max(zipf + 1, 3) for other in _slips(word))
        return zipf >= _RAREST and word not in foreign and not any(misspelt)

    plain = (word for word in zipfs if word.isalpha() and word not in listed)
    english = listed | {word for word in plain if is_english(word, zipfs[word])}
    rows += [("en", word, max(zipfs.get(word, 0), _UNLISTED)) for word in english if word.isalpha()]
    table = pl.DataFrame(rows, ["language", "word", "zipf"], orient="row").sort("word", "language")
    table = table.with_columns((pl.col("zipf") * 10).round().cast(pl.Int8))
    table.write_parquet(path, compression_level=15)


def _dictionary() -> set[str]:
    """WordNet's nouns and verbs, with their regular forms."""
    words = set()
    for table, upos in (("wordnet_senses", "NOUN"), ("wordnet_verbs", "VERB")):
        for lemma in filter(str.isalpha, shipped().table(table).to_series().unique()):
            words.update([lemma], *lemminflect.getAllInflectionsOOV(lemma, upos).values())
    return words


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()


def _slips(word: str) -> Iterator[str]:
    """What a word would be with one letter added, dropped or changed, or two exchanged."""
    for place in range(len(word) + 1):
        start, end = word[:place], word[place:]
        yield start + end[1:]
        yield start + end[1:2] + end[:1] + end[2:]
        for letter in string.ascii_lowercase:
            yield start + letter + end
            yield start + letter + end[1:]
