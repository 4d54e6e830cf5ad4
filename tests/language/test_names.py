import polars as pl
import pytest

from selpref.scorers import SCORERS
from selpref.store.lookup import Vocabulary

PEOPLE = [
    "Bill",
    "Mary",
    " Mary.",
    "Smith",
    "Mary Baker",
    "Dr. Baker",
    "Professor Wug",
    "King Lear",
]
OTHERS = ["bill", "The Bill", "MARY", "Hunter", "Baker", "She", "King", "Doctor", "Goat", "", None]
PHRASES = ["Olive Oil", "Young Man", "Frog Legs", "Mother Of Pearl"]


def test_a_capital_and_no_determiner_make_a_name(english):
    cells = pl.Series([*PEOPLE, *OTHERS, *PHRASES])
    vocabulary = Vocabulary.of(english.store)
    assert cells.filter(vocabulary.are_people(cells)).to_list() == PEOPLE
    assert cells.filter(vocabulary.nouns(cells)["word"] == "person").to_list() == PEOPLE


@pytest.mark.parametrize("name", SCORERS)
def test_every_scorer_reads_a_name_as_a_person(english, name):
    read = english.scorer(name).vocabulary.nouns(pl.Series(["Mary"]))
    assert read.row(0) == ("person", "read the name 'Mary' as 'person'")


def test_a_name_fits_alike_in_a_triple_and_a_wide_row(english):
    row = pl.DataFrame({"verb": "visit", "role": "patient", "noun": "Mary"})
    person = english.score("visit", "patient", "person", scorer="frequency")
    assert english.score_table(row, scorer="frequency")["fit"].item() == person
    assert english.score_wide(row, {"patient": "noun"}, scorer="frequency")["fit"].item() == person


def test_the_lexicon_is_asked_about_the_name_itself(english):
    assert english.senses("visit", "patient", "Mary")["sense"].to_list() == ["mary.n.01"]
