"""The shipped default scorer, on what any speaker of English knows."""

import polars as pl
import pytest

from selpref.items import score_events


def event(english, text):
    verb, *nouns = text.split()
    table = pl.DataFrame({"verb": verb, **dict(noun.split("=") for noun in nouns)})
    return score_events(english.scorer(), table, inflected=False)["fit"].item()


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("shoot agent=hunter", "shoot agent=deer"),
        ("shoot patient=deer", "shoot patient=hunter"),
        ("slice instrument=knife", "slice instrument=butcher"),
        ("dine location=restaurant", "dine location=meal"),
        ("lend recipient=friend", "lend recipient=loan"),
        ("list agent=clerk", "list agent=list"),
        ("hide pp:under=bed", "hide pp:under=honesty"),
        ("eat agent=cow patient=grass", "eat agent=cow patient=mouse"),
        ("eat agent=cat patient=mouse", "eat agent=cat patient=grass"),
        ("eat agent=cow patient=grass", "eat agent=cow patient=cattle"),
        ("check agent=mechanic patient=brakes", "check agent=mechanic patient=spelling"),
        ("check agent=journalist patient=spelling", "check agent=journalist patient=brakes"),
        ("arrest agent=sheriff patient=burglar", "arrest agent=burglar patient=sheriff"),
        ("trim agent=barber patient=beard", "trim agent=beard patient=barber"),
        ("drink agent=sailor patient=brandy", "drink agent=sailor patient=yacht"),
        ("cut patient=tree instrument=axe", "cut patient=tree instrument=razor"),
        ("cut patient=hair instrument=razor", "cut patient=hair instrument=axe"),
        ("work agent=nurse location=clinic", "work agent=miner location=clinic"),
    ],
)
def test_orders_events_as_people_do(english, better, worse):
    assert 1 < event(english, worse) < event(english, better) < 7


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("Bill", "read the name 'Bill' as 'person'"),
        ("bill", None),
        ("Hunters", "read 'hunters' as 'hunter'"),
        ("she", "scored 'she' as 'woman'"),
        ("living room", None),
        ("qwzx", "the model does not know the noun 'qwzx'"),
    ],
)
def test_says_what_it_scored(english, typed, note):
    scored = english.score_table(pl.DataFrame({"verb": "see", "role": "patient", "noun": typed}))
    assert scored["note"].item() == note
    assert (scored["fit"].item() is None) == (typed == "qwzx")


def test_explains_on_the_rating_scale_with_a_band_only_where_calibrated(english):
    queries = pl.DataFrame({"verb": "hide", "role": ["patient", "pp:under"], "noun": "bed"})
    explained = english.scorer().explain(queries)
    shares = explained.select(pl.selectors.starts_with("from_")).sum_horizontal()
    assert (shares + 4).to_list() == pytest.approx(explained["fit"].to_list(), abs=1e-3)
    role, slot = explained.to_dicts()
    assert 1 <= role["low"] < role["fit"] < role["high"] <= 7
    assert (slot["low"], slot["from_teachers"]) == (None, 0)
    assert slot["note"] == "scored from the corpus alone"


def test_covers_the_promised_vocabulary(english):
    slots = english.scorer().slots
    assert slots.nouns.height >= 40_000
    assert (~slots.verbs["verb"].str.contains("_")).sum() >= 6800


def test_a_long_column_is_read_as_short_ones_are(english):
    scorer = english.scorer()
    cells = pl.concat([scorer.slots.nouns["noun"][::2], pl.Series([" Bill", None, "men", "Dogs"])])
    parts = [scorer.vocabulary.nouns(cells[start:][:9000]) for start in range(0, len(cells), 9000)]
    assert scorer.vocabulary.nouns(cells).equals(pl.concat(parts))
