import pytest

from selpref.stimuli.differences import compare


@pytest.mark.parametrize(
    ("one", "other", "changes"),
    [
        ("He ate an apple.", "he ate a brick", [("apple", "brick")]),
        ("The man's dog barked.", "The desk’s dog barked.", [("man", "desk")]),
        ("She ate ice cream there.", "She ate mud there.", [("ice cream", "mud")]),
        ("Give it to the girl.", "Give it the girl.", [("to", "")]),
        ("He didn't pay 3.50.", "He did pay 3.50.", [("didn't", "did")]),
        ("The cat bit the rat.", "The rat bit the cat.", [("cat", "rat"), ("rat", "cat")]),
        ("Give the boy the toy.", "Give the toy the boy.", [("boy", "toy"), ("toy", "boy")]),
        (
            "The very old man bit the dog.",
            "The dog bit the very old man.",
            [("very old man", "dog"), ("dog", "very old man")],
        ),
        ("It rained.", "It rained!", []),
    ],
)
def test_the_words_that_differ(one, other, changes):
    found = compare(one, other).changes
    assert [(one[slice(*a)], other[slice(*b)]) for a, b in found] == changes
