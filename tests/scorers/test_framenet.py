from math import log

import polars as pl
import pytest
from polars.testing import assert_series_equal
from tiny_resources import with_resources

import selpref
from selpref.errors import InputError
from selpref.scorers.combined import back_off, store_sample
from selpref.scorers.frame_elements import good_turing
from selpref.scorers.framenet import VERB, WORD
from selpref.store.writer import writing

SYNSETS = "thing -, person thing cook guest, food thing rice soup bread, tool thing fork"
CORPUS = """
    eat subj cook 3, eat subj guest 5, eat obj rice 4, eat obj bread 2, devour subj guest 2,
    devour obj soup 3, boil obj rice 2, boil obj soup 2, boil subj cook 6
"""
# No count is small enough for Good-Turing to change it.
FILLERS = """
    eat Ingestion Ingestor subj cook 10, eat Ingestion Ingestor subj she 10,
    eat Ingestion Ingestibles obj rice 20, devour Ingestion Ingestor subj guest 10,
    devour Ingestion Ingestibles obj soup 10, devour Ingestion Instrument pp:with fork 20,
    boil Heating Cook subj cook 10, boil Heating Food obj soup 10, boil Bubbling Theme subj soup 10
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return with_resources(tmp_path_factory.mktemp("meal"), CORPUS, SYNSETS, FILLERS)


def fit(model, *triple):
    return model.score(*triple, scorer="framenet")


def test_good_turing_by_hand():
    counts = pl.Series([0] * 12 + [1] * 6 + [2] * 2 + [3] * 3 + [9])
    estimates = dict(zip(counts, good_turing(counts), strict=True))
    # 2 would rise to 4.5, and 3 fall to nothing.
    assert estimates == pytest.approx({0: 6 / 12, 1: 2 * 2 / 6, 2: 2, 3: 3, 9: 9})


@pytest.mark.parametrize(
    ("noun", "with_verb", "with_frame"), [("rice", 1, 2 / 3), ("soup", 0, 1 / 3), ("bread", 0, 0)]
)
def test_the_joint_probability_by_hand(model, noun, with_verb, with_frame):
    sense = 20 / 50
    element = (20 + 30 / 80) / (40 + 1)
    # A food's count goes ½ to its kind and ¼ to its synset, of 3 nouns, and ¼ to "thing", of 6.
    classes = 0.75 / 3 + 0.25 / 6
    word = VERB * with_verb + (1 - VERB) * with_frame
    expected = log(sense * element * (WORD * word + (1 - WORD) * classes))
    assert fit(model, "eat", "patient", noun) == pytest.approx(expected)
    assert fit(model, "eat", "Ingestibles", noun) == pytest.approx(expected)


def test_a_personal_pronoun_counts_as_a_person(model):
    word = VERB * 10 / 20 + (1 - VERB) * 10 / 30
    expected = 20 / 50 * (20 + 30 / 80) / 41 * (WORD * word + (1 - WORD) * (0.75 / 2 + 0.25 / 6))
    assert fit(model, "eat", "agent", "cook") == pytest.approx(log(expected))


def test_a_verb_borrows_an_element_from_its_frame(model):
    expected = 20 / 50 * (20 / 80) / 41 * (WORD + (1 - WORD) * (0.75 + 0.25 / 6))
    assert fit(model, "eat", "instrument", "fork") == pytest.approx(log(expected))


def test_what_good_turing_frees_goes_to_unseen_nouns(tmp_path):
    fillers = "eat F Eater subj cook 9, eat F Food obj rice 1, eat F Food obj soup 1, "
    fillers += "eat F Food obj bread 1, eat F Food obj fork 1, eat F Food obj guest 2"
    model = with_resources(tmp_path, CORPUS, SYNSETS, fillers)
    # 1* = 2 × 1 / 4, which frees 2 of the 6 counts for 6 nouns. One filler in 3 is a person.
    classes = 1 / 3 * 0.75 / 2 + 0.25 / 6
    expected = 6 / 15 * (WORD * 2 / 6 / 6 + (1 - WORD) * classes)
    assert fit(model, "eat", "patient", "cook") == pytest.approx(log(expected))


def test_agents_come_from_transitive_senses(model):
    assert fit(model, "boil", "agent", "soup") == fit(model, "boil", "Cook", "soup")
    assert fit(model, "boil", "fe:Theme", "soup") > fit(model, "boil", "agent", "soup")
    assert fit(model, "boil", "theme", "soup") == fit(model, "boil", "Food", "soup")


def test_unknown_roles_and_words(model):
    with pytest.raises(InputError, match="frame element such as Ingestibles"):
        fit(model, "eat", "ingestible", "rice")
    table = pl.DataFrame(
        [("sip", "agent", "cook"), ("eat", "agent", "wug"), ("boil", "Ingestor", "cook")],
        schema=["verb", "role", "noun"],
        orient="row",
    )
    assert model.score_table(table, scorer="framenet").select("fit", "note").rows() == [
        (None, "'sip' is not a verb in FrameNet"),
        (None, "'wug' is not a noun in FrameNet or WordNet"),
        (None, "FrameNet has no noun as the ingestor of 'boil' or a like verb"),
    ]


def test_likeliest_role_and_sense(model, run):
    roles = model.roles("boils", "the cook")
    assert roles.drop("probability").row(0) == ("Heating", "Cook", "subj", 10)
    assert roles["probability"].sum() == pytest.approx(1)
    result = run("roles", "eat", "bread", "--model", model.store.path)
    assert result.out.splitlines()[1].startswith("Ingestion,Ingestibles,obj,")
    assert "not a verb in FrameNet" in run("roles", "sip", "soup", "--model", model.store.path).err


def test_seen_in_any_role(model):
    typed = pl.DataFrame({"verb": ["Eats", "eat", None], "noun": ["cooks", "soup", "rice"]})
    assert model.scorer("framenet").seen(typed).to_list() == [True, False, False]


def test_similarity_with_framenets_heads(model):
    # The one head is "rice", 20 times, and its cosine with itself is 1.
    for role in ("patient", "Ingestibles"):
        scorer = "similarity:heads=framenet"
        assert model.score("eat", role, "rice", scorer=scorer) == pytest.approx(20)


def test_back_off_by_hand():
    sample = pl.DataFrame({"framenet": [-12.0, -10, -8], "similarity": [-2.0, 2, 6]})
    fits = pl.DataFrame(
        {
            "seen": [True, False, True, False],
            "framenet": [-9.0, -9, None, -9],
            "similarity": [10.0, 10, 6, None],
        }
    )
    assert_series_equal(back_off(fits, sample), pl.Series("fit", [0.5, 2, 1, None]))


@pytest.mark.parametrize(("noun", "part"), [("rice", "framenet"), ("bread", "similarity")])
def test_combined_backs_off_where_framenet_lacks_the_pair(model, noun, part):
    sample = model.scorer("combined").sample[part]
    z = (model.score("eat", "agent", noun, scorer=part) - sample.mean()) / sample.std()
    assert model.score("eat", "agent", noun, scorer="combined") == pytest.approx(z)


def test_a_stored_sample_gives_the_same_fits(model, tmp_path):
    with writing(tmp_path / "model") as draft:
        draft.manifest |= {"language": "en", "settings": {}}
        draft.copy_from(model.store)
        store_sample(draft)
    stored, triple = selpref.load(tmp_path / "model"), ("eat", "patient", "rice")
    assert stored.store.has("combined_sample")
    assert stored.score(*triple, scorer="combined") == model.score(*triple, scorer="combined")
