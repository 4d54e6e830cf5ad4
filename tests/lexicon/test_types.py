import pytest
from parses import parse

from selpref.corpus.multiwords import join_multiwords, read_multiwords
from selpref.errors import InputError

OWN = """
super = ["being", "fare"]
[types.entity]
being = ["organism.n.01"]
fare = ["food.n.01", "food.n.02"]
[types.being]
pet = ["dog.n.01"]
[nouns]
fare = ["Glorp"]
"""


def supers(types, words, kind="common"):
    return types.describe(words.split(), kind)["super"].to_list()


def test_lower_types_are_raised(farm):
    described = farm.types().describe(["artist", "company", "caviar", "vodka", "qzxwv"])
    assert described.select("type", "super").rows() == [
        ("artist", "human"),
        ("company", "human"),
        ("meat", "food"),
        ("beverage", "liquid"),
        (None, None),
    ]


def test_rare_senses_have_small_shares(farm):
    assert farm.types().share(["dog", "table", "pig"], "Human").max() < 0.15
    assert sum(farm.types().of("chicken").values()) == pytest.approx(1)


def test_names_and_pronouns_have_types(farm):
    types = farm.types()
    assert supers(types, "mary smith london monday", "name") == ["human", "human", "place", "time"]
    assert supers(types, "she we it", "pronoun") == ["human", "human", "nonhuman"]
    assert supers(types, "rose bill") == ["plant", "document"]
    assert supers(types, "rose bill", "name") == ["human", "human"]


def test_gender(farm):
    words, kinds = ["mary", "john", "smith", "aunt", "cook"], ["name"] * 3 + ["common"] * 2
    genders = farm.types().describe(words, kinds)["gender"].to_list()
    assert genders == ["female", "male", None, "female", None]


def test_a_hierarchy_of_ones_own(farm, file):
    types = farm.types(types=file("own.toml", OWN))
    assert types.hierarchy.above("pet") == ["pet", "being", "entity"]
    assert supers(types, "poodle artist bread glorp idea") == ["being"] * 2 + ["fare"] * 2 + [None]
    assert supers(types, "mary", "name") == ["being"]
    assert supers(types, "she", "pronoun") == ["being"]


def test_extending_the_english_types(farm, file):
    text = 'extends = "english"\n[types.beverage]\nwine = ["wine.n.01"]'
    types = farm.types(types=file("more.toml", text), super_types=["wine", "liquid"])
    assert supers(types, "sherry beer") == ["wine", "liquid"]


def test_entries_take_the_place_of_wordnet(farm, file):
    entries = "Word;Type;Kind;Gender\nHot dog;Food;;\nmouse;tool;noun;\nZorblat;person;name;female"
    types = farm.types(lexicon=file("entries.csv", entries))
    assert supers(types, "hot_dog mouse") == ["food", "tool"]
    assert types.describe(["zorblat"], "name").row(0)[2:] == ("person", "human", "female")
    assert supers(farm.types(), "mouse") == ["animal"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.toml", "super = [", "not a TOML file"),
        ("a.toml", "supers = []", "unknown key 'supers'"),
        ("a.toml", 'super = ["humans"]', "no semantic type 'humans'; try human"),
        ("a.toml", 'super = "human"', "make it a list"),
        ("a.toml", "[types.a]\nb = []\n[types.b]\na = []", "below itself"),
        ("a.toml", "[types.a]\nc = []\n[types.b]\nc = []", "'c' has a place already"),
        ("a.toml", '[types.entity]\na = ["dog.n.99"]', "no noun synset 'dog.n.99'"),
        ("a.csv", "word,type\nglorp,food\nblorp,fod", "line 3: there is no semantic type 'fod'"),
        ("a.csv", "word,type\nglorp,", "line 2: the type is empty"),
        ("a.csv", "term,class\nglorp,food", "must name `word` and `type`"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(farm, file, name, text, message):
    option = "types" if name.endswith("toml") else "lexicon"
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        farm.types(**{option: file(name, text)})


def test_multiwords_become_one_lemma(file):
    phrases = read_multiwords(file("a.csv", "word\nHot dog\ncup of tea\nNew York\nglorp"))
    tokens = parse(
        "Hot/JJ/2/amod dogs=dog/NNS/3/nsubj sell/VBP/0/root in/IN/6/case New/NNP/6/compound "
        "York/NNP/3/obl",
        "Cups=cup/NNS/0/root of/IN/3/case tea/NN/1/nmod",
        "If/IN/2/mark hot/JJ/4/advcl dogs=dog/NNS/4/nsubj pant/VBP/0/root",
    )
    lemmas = " ".join(join_multiwords(tokens, phrases)["lemma"])
    assert lemmas == "hot hot_dog sell in new new_york cup_of_tea of tea if hot dog pant"
