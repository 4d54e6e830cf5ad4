import polars as pl
import pytest
from models import make_model

from selpref.language.inflection import bases
from selpref.language.spelling import plain_words, spelling, tidy
from selpref.store.lookup import Vocabulary


@pytest.mark.parametrize("word", ["Cafe\u0301", "O’Clock", "ﬁsh", "hun\xadter", "น้ำ", "m²"])
def test_a_word_of_a_corpus_is_found_as_it_was_written(tmp_path, word):
    lemma = plain_words(pl.Series([word])).item().lower()
    store = make_model(tmp_path / "model", words=[(lemma, lemma, "NOUN", 3)])
    assert spelling(word) == lemma
    assert Vocabulary(store).nouns(pl.Series([f"the {word}"]))["word"].item() == lemma


def test_tidy_cells_keep_their_capitals_and_quotes():
    cells = pl.Series("^a*$", [" Cafe\u0301 ", "“it’s”", "NA", "#N/A", " ", "nan", None])
    assert tidy(cells).to_list() == ["Café", "“it’s”", None, None, None, "nan", None]


def test_bases_come_likeliest_first():
    assert bases("hoped", "VERB", "en") == ["hope", "hop"]
    assert bases("stopped", "VERB", "en") == ["stoppe", "stopp", "stop"]
    assert bases("hoped", "VERB", "de") == []
