import pytest

from selpref.errors import InputError
from selpref.language.inflection import article, inflect
from selpref.stimuli.english import everyday_verbs, noun_classes
from selpref.stimuli.measures import Measures
from selpref.stimuli.template import Template

FORMS = {
    "past": "eat ate, stop stopped, visit visited, admit admitted, carry carried, play played, "
    "free freed, panic panicked, rebuild rebuilt, relay relayed, give_up gave_up, quiz quizzed, "
    "unclog unclogged, overfeed overfed, babysit babysat, spoon-feed spoon-fed, offset offset, "
    "recommit recommitted, reinherit reinherited, unzip unzipped, behave behaved, deride derided, "
    "target targeted, proofread proofread, sidestep sidestepped, lie_down lay_down, lie lied, "
    "highlight highlighted, outbid outbid, unbend unbent, handcuff handcuffed, reoffer reoffered",
    "participle": "eat eaten, buy bought, overtake overtaken, bake baked",
    "present": "quiz quizzes, redo redoes, stomach stomachs, "
    "wash washes, carry carries, go goes, have has, woo woos, pick_up picks_up",
    "ing": "singe singeing, age aging, unplug unplugging, dye dyeing, "
    "bake baking, tie tying, see seeing, use using, cut cutting, be being, sue suing",
    "plural": "dog dogs, box boxes, city cities, child children, sheep sheep, fireman firemen, "
    "human humans, living_room living_rooms, piano pianos",
}


@pytest.mark.parametrize("form", FORMS)
def test_inflection(english, form):
    lemmas, right = zip(*(pair.split() for pair in FORMS[form].split(",")), strict=True)
    shown = Measures(english.store).displayed(lemmas, form)
    assert shown.to_list() == [word.replace("_", " ") for word in right]


def test_rules_inflect_what_the_corpus_lacks():
    assert [inflect(verb, "past", lambda _: 0) for verb in ("blog", "wug")] == ["blogged", "wugged"]


def test_the_article_follows_the_sound():
    assert {article(w) for w in ["apple", "hour", "umbrella", "uncle", "heir", "x-ray"]} == {"an"}
    assert {article(w) for w in ["horse", "uniform", "ewe", "utensil", "university"]} == {"a"}


def test_a_template_mends_articles_and_counts_words():
    template = Template('A {agent} {verb:past} a/an "{noun}", sadly.', "patient")
    words = {("agent", ""): "old owl", ("verb", "past"): "picked up", ("patient", ""): "eel"}
    assert template.fill(words) == (
        'An old owl picked up an "eel", sadly.',
        {"agent": 2, "verb": 4, "patient": 7},
    )


def test_a_template_knows_which_nouns_must_be_countable():
    template = Template("The {agent} {verb} a big {patient} in a part of {location}", "patient")
    assert [name for name in template.names if template.counts(name)] == ["patient"]


@pytest.mark.parametrize(("text", "said"), [("a {noun", "brace"), ("{verb:gone}", "verb:past")])
def test_a_faulty_template_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        Template(text, "patient")


def test_the_everyday_words_are_plain_and_known(english):
    words = [*noun_classes(), *everyday_verbs()]
    assert all(word.isalpha() and word.islower() for word in words)
    nouns = {"verb": "see", "role": "patient", "noun": list(noun_classes())}
    assert english.score_table(nouns)["fit"].null_count() == 0
