import polars as pl
import pytest

# The plausible sentence, the other, and their critical words.
PAIRS = [
    ("The guest drank a glass of wine.", "The guest drank a glass of sand.", "wine", "sand"),
    ("Tom sat and ate an apple.", "Tom sat and ate a shelf.", "apple", "shelf"),
    ("The cat killed the mouse.", "The mouse killed the cat.", "mouse", "cat"),
    ("The boy hurt his leg.", "The rock hurt its leg.", "boy", "rock"),
    ("She poured some fresh juice.", "She poured the fence.", "fresh juice", "fence"),
    ("He gave the book to the girl.", "He gave the book the girl.", "to", None),
    ("The cook sliced the bread.", "The judge sliced the rain.", "cook … bread", "judge … rain"),
    ("The vet fed the kitten.", "The vet fed the kitten.", None, None),
]
FRAMES = [("man", "drank", "drunk", "beer", "statue"), ("girl", "ate", "eaten", "cake", "ladder")]


def paired(english, pairs, **options):
    draft = pl.DataFrame([pair[:2] for pair in pairs], ["plausible", "implausible"], orient="row")
    return english.check(draft, sentence="plausible/implausible", **options)


@pytest.fixture(scope="module")
def report(english):
    return paired(english, PAIRS, suggestions=0)


def test_critical_words_are_found_wherever_they_stand(report):
    assert report.contrasts["higher_word", "lower_word"].rows() == [pair[2:] for pair in PAIRS]
    assert report.rows["word"].to_list() == [word for pair in PAIRS for word in pair[2:]]
    assert report.rows["length"][:12].to_list() == [4, 4, 5, 5, 5, 3, 3, 4, 11, 5, 2, 0]
    assert report.rows["frequency"][:11].null_count() == 0


def test_items_that_are_no_minimal_pairs_are_named(report):
    assert report.remarks == [
        "Two conditions have the same words in item 8.",
        "The conditions differ in more than one place in item 7.",
    ]


def test_a_confound_of_animacy_is_flagged(english):
    nouns = [("boy", "cup"), ("dog", "lamp"), ("nurse", "uncle")]
    pairs = [[f"The news scared the {noun}." for noun in pair] for pair in nouns]
    found = paired(english, pairs, suggestions=0)
    assert found.conditions["is_animate"].to_list() == [1, 0.333]
    assert "Animacy is confounded" in found.remarks[0]
    assert "items 1, 2." in found.remarks[0]


def crossed(names):
    rows = []
    for item, (agent, past, participle, *nouns) in enumerate(FRAMES, 1):
        texts = [f"The {agent} {past} the {noun}." for noun in nouns]
        texts += [f"The {noun} was {participle} by the {agent}." for noun in nouns]
        rows += [(item, name, text) for name, text in zip(names, texts, strict=True)]
    return pl.DataFrame(rows, ["item", "condition", "sentence"], orient="row")


@pytest.mark.parametrize(
    ("names", "expect"),
    [
        (["plaus_act", "implaus_act", "plaus_pass", "implaus_pass"], ()),
        (["hi act", "lo act", "hi pass", "lo pass"], ()),
        (["hi act", "lo act", "hi pass", "lo pass"], "hi>lo"),
        (["a", "b", "c", "d"], ()),
    ],
)
def test_contrasts_stay_within_the_other_factor(english, names, expect):
    found = english.check(crossed(names), expect=expect, suggestions=0)
    pairs = {tuple(names[:2]), tuple(names[2:])}
    assert set(found.contrasts["higher", "lower"].rows()) == pairs
    assert set(found.balance["first", "second"].rows()) == pairs
    assert found.rows["word"].to_list() == ["beer", "statue"] * 2 + ["cake", "ladder"] * 2


def test_lettered_items_are_paired_and_fillers_left_out(english):
    draft = {
        "item": ["1a", "1b", None],
        "condition": ["plausible", "implausible", "filler"],
        "sentence": ["The man drank the beer.", "The man drank the statue.", "The boy ran."],
    }
    found = english.check(draft)
    assert found.contrasts["item", "verdict"].rows() == [("1", "ok")]
    assert found.rows["word", "is_filler"].row(2) == (None, True)
    assert set(found.balance["second"]) == {"implausible"}


def test_replacements_keep_the_form_and_the_article(english):
    pairs = [
        ("The child ate an apple.", "The child ate an orange."),
        ("The guest drank a glass of wine.", "The guest drank a glass of milk."),
        ("The letters were written by the clerk.", "The letters were typed by the clerk."),
        ("Tom sat down and ate the apples.", "Tom sat down and ate the grapes."),
    ]
    found = paired(english, pairs).suggestions.filter(condition="implausible")
    texts = dict(found.group_by("replace").agg("sentence").rows())
    patterns = {
        "orange": r"^The child ate (a [^aeiou]|an [aeiou])\w+\.$",
        "milk": r"^The guest drank a glass of \w+\.$",
        "typed": r"^The letters were \w+(ed|n|t|d|ung|uck) by the clerk\.$",
        "grapes": r"^Tom sat down and ate the \w+s\.$",
    }
    assert texts.keys() == patterns.keys()
    for word, pattern in patterns.items():
        assert pl.Series(texts[word]).str.contains(pattern).all()
    assert (found["lower_fit"] < 4).all()
