import polars as pl
import pytest
from models import HUNT
from polars.testing import assert_frame_equal

from selpref.items import score_events
from selpref.pipeline.training import train as train_readings
from selpref.schemas import COUNTS
from selpref.scorers.default import Default
from selpref.scorers.default.training import train
from selpref.store import Store
from selpref.store.writer import writing

# subject, verb, object
MEALS = ["cow eat grass", "sheep eat grass", "cat eat mouse", "owl eat mouse", "cat chase mouse"]


def build(path, triples=HUNT, *, events=(), adjectives=(), language="en"):
    rows = [row.split() for row in triples.split(",") if row.strip()]
    rows = [(verb, "VERB", slot, head, "common", int(n)) for verb, slot, head, n in rows]
    frames = []
    for subj, verb, obj in map(str.split, events):
        rows += [(verb, "VERB", "subj", subj, "common", 1), (verb, "VERB", "obj", obj, "common", 1)]
        kinds = {"subj_kind": "common", "obj_kind": "common"}
        frames.append({"verb": verb, "pos": "VERB", "subj": subj, "obj": obj, "count": 1, **kinds})
    words = [(row[0], row[0], "VERB", row[5]) for row in rows]
    words += [(row[3], row[3], "NOUN", row[5]) for row in rows]
    for adjective, noun in map(str.split, adjectives):
        rows.append((noun, "NOUN", "amod", adjective, "adjective", 3))
        words.append((adjective, adjective, "ADJ", 3))
    with writing(path) as draft:
        draft.manifest |= {"language": language, "sources": [], "parser": None, "settings": {}}
        for name, schema in COUNTS.items():
            found = {"triples": rows, "words": words, "frames": frames}.get(name, [])
            table, keys = pl.DataFrame(found, schema=schema, orient="row"), schema.names()[:-1]
            draft.put_table(name, table.group_by(keys).sum().sort(keys))
        train_readings(draft)
        train(draft)
    return Default(Store(path))


@pytest.fixture(scope="module")
def scorer(tmp_path_factory):
    path = tmp_path_factory.mktemp("default") / "model"
    return build(path, events=MEALS, adjectives=["fierce lion", "loaded rifle", "shy deer"])


def queries(*rows, **given):
    table = pl.DataFrame([row.split() for row in rows], ["verb", "role", "noun"], orient="row")
    return table.with_columns(**{f"given_{role}": pl.Series(n) for role, n in given.items()})


def fits(scorer, *rows, **given):
    return scorer.score(queries(*rows, **given))["fit"].to_list()


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("shoot agent hunter", "shoot agent deer"),
        ("shoot patient deer", "shoot patient hunter"),
        ("shoot agent hunter", "shoot patient hunter"),
        ("hire patient poacher", "hire patient grass"),  # neither was seen there
        ("shoot instrument rifle", "shoot instrument forest"),
        ("shoot pp:in forest", "shoot pp:in rifle"),
        ("lion amod fierce", "rifle amod fierce"),
    ],
)
def test_prefers_the_likelier_noun(scorer, better, worse):
    high, low = fits(scorer, better, worse)
    assert 0 < low < high < 1


def test_a_corpus_alone_claims_no_rating_scale_and_knows_no_other_words(scorer):
    result = scorer.score(queries("shoot agent soldier", "kiss agent hunter", "eat pp:under cow"))
    assert scorer.scale is None
    assert result.rows() == [
        (None, "the model does not know the noun 'soldier'"),
        (None, "'kiss' was not seen with any agent"),
        (None, "'eat' was not seen with any pp:under"),
    ]


def test_the_given_agent_changes_the_best_patient(scorer):
    rows = ["eat patient grass", "eat patient mouse"]
    cow, cat = (fits(scorer, *rows, agent=[agent] * 2) for agent in ("cow", "cat"))
    assert cow[0] > cow[1]
    assert cat[0] < cat[1]


def test_an_event_has_one_fit_whichever_noun_is_asked_about(scorer):
    events = pl.DataFrame({"verb": "eat", "agent": ["cow", "grass"], "patient": ["grass", "cow"]})
    plausible, reversed_ = scorer.fit_events(events)["fit"]
    assert plausible > reversed_
    assert fits(scorer, "eat patient grass", agent=["cow"]) == [plausible]
    assert fits(scorer, "eat agent cow", patient=["grass"]) == [plausible]


def test_an_event_leaves_out_an_empty_role_and_has_no_fit_with_an_unknown_noun(scorer):
    events = pl.DataFrame(
        [
            ("eat", None, "grass"),
            ("eat", "yak", "grass"),
            ("eat", None, None),
            (None, "cow", "grass"),
        ],
        ["verb", "agent", "patient"],
        orient="row",
    )
    [alone] = fits(scorer, "eat patient grass")
    assert score_events(scorer, events)["fit", "note"].rows() == [
        (alone, None),
        (None, "the model does not know the noun 'yak'"),
        (None, "there is no noun to score"),
        (None, "the verb is empty"),
    ]
    assert fits(scorer, "eat patient grass", "eat patient yak", agent=["yak", "cow"]) == [None] * 2
    assert scorer.fit_events(events.clear()).is_empty()


def test_a_row_does_not_depend_on_the_others(scorer):
    table = queries(
        "shoot agent hunter",
        "eat patient grass",
        "shoot pp:in forest",
        "lion amod shy",
        "kiss agent cow",
        "eat agent cat",
        patient=[None, "mouse", "deer", None, "cat", "mouse"],
    )
    singly = pl.concat(scorer.score(row) for row in table.iter_slices(1))
    assert_frame_equal(scorer.score(table), singly, check_exact=True)


def test_explain_gives_the_evidence_and_shares_that_add_up(scorer):
    table = queries("shoot agent hunters", "eat patient grass", "eat agent yak")
    table = table.with_columns(given_agent=pl.Series([None, "cow", None]))
    explained = scorer.explain(table)
    assert_frame_equal(explained.select("fit", "note"), scorer.score(table))
    assert explained["count"].to_list() == [8, 2, 0]
    assert explained["nearest"].to_list() == ["poacher (3), director (1)", "mouse (2)", None]
    assert explained["from_given"].sign().to_list() == [0, 1, None]
    shares = explained.head(2).select(pl.selectors.starts_with("from_")).sum_horizontal()
    assert (shares + 0.5).to_list() == pytest.approx(explained["fit"][:2].to_list(), abs=1e-4)
    assert scorer.explain(table.clear()).columns == explained.columns


def test_fillers_rank_nouns_and_adjectives(scorer):
    assert scorer.fillers("shoot", "instrument", top=1)["noun"].to_list() == ["rifle"]
    assert scorer.fillers("lion", "amod")["noun"].to_list() == ["fierce"]


def test_training_repeats_byte_for_byte(tmp_path):
    one, other = (build(tmp_path / name, events=MEALS).store for name in "ab")
    assert one.manifest == other.manifest


@pytest.mark.parametrize("triples", ["", "schlafen subj katze 1"])
def test_trains_on_next_to_nothing_in_any_language(tmp_path, triples):
    scorer = build(tmp_path / "model", triples, language="de")
    alone, given = fits(scorer, *["schlafen agent katze"] * 2, patient=[None, "maus"])
    assert (alone is not None, given) == (bool(triples), None)
