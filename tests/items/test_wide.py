import polars as pl
import pytest

from selpref import InputError
from selpref.items import rank_verbs

ITEM = pl.DataFrame(
    {
        "verb": "shoots",
        "^a$": "The hunters",
        "good": "the lion's deer",
        "bad": "a director",
        "p": "With",
        "tool": "rifle",
    }
)


def added(model, roles, scorer="default", table=ITEM, **options):
    scored = model.score_wide(table, roles, scorer=scorer, **options)
    return scored[:, table.width :].row(0, named=True)


def test_two_roles_give_both_fits_their_difference_and_the_event(hunt):
    agent, patient = hunt.score("shoot", "agent", "hunter"), hunt.score("shoot", "patient", "deer")
    found = added(hunt, {"agent": "^a$", "patient": "good"})
    assert "read 'the lion's deer' as 'deer'" in found.pop("note")
    event = hunt.score("shoot", "patient", "deer", given={"agent": "hunter"})
    assert found == pytest.approx(
        {"agent_fit": agent, "patient_fit": patient, "difference": agent - patient, "fit": event}
    )


def test_another_scorers_event_is_the_mean_of_its_roles(hunt):
    found = added(hunt, {"agent": "^a$", "patient": "good"}, "frequency")
    assert found["fit"] == pytest.approx((found["agent_fit"] + found["patient_fit"]) / 2)


def test_one_noun_in_two_roles_is_no_event(hunt):
    found = added(hunt, {"agent": "good", "patient": "good"})
    assert list(found) == ["agent_fit", "patient_fit", "difference", "note"]
    assert found["difference"] < 0


def test_each_condition_has_its_columns(hunt):
    found = added(hunt, {"patient": "good,bad"})
    assert list(found) == ["good_fit", "bad_fit", "condition_difference", "note"]
    assert found["bad_fit"] == pytest.approx(hunt.score("shoot", "patient", "director"))
    assert found["condition_difference"] == pytest.approx(found["good_fit"] - found["bad_fit"])


def test_a_preposition_decides_the_role(hunt):
    found = added(hunt, {"patient": "good", "oblique": "tool"}, preposition="p")
    same = added(hunt, {"patient": "good", "instrument": "tool"})
    assert (found["oblique_fit"], found["fit"]) == (same["instrument_fit"], same["fit"])


def test_an_event_with_an_unknown_noun_has_no_fit(hunt):
    found = added(
        hunt, {"agent": "^a$", "patient": "good"}, table=ITEM.with_columns(good=pl.lit("wug"))
    )
    assert (found["patient_fit"], found["fit"]) == (None, None)
    assert found["agent_fit"] == hunt.score("shoot", "agent", "hunter")
    assert found["note"] == "the model does not know the noun 'wug'"


def test_a_phrase_that_has_no_role_of_its_own_leaves_no_fit(hunt):
    roles = {"instrument": "tool", "oblique": "good"}
    second = added(hunt, roles, preposition="p")
    bare = added(hunt, roles, table=ITEM.with_columns(p=pl.lit(None)), preposition="p")
    assert (second["fit"], bare["fit"]) == (None, None)
    assert second["note"].endswith("the oblique is a second instrument")
    assert bare["note"].endswith("the preposition is empty")


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({}, "at least one role"),
        ({"agent": "who"}, "no column 'who'"),
        ({"oblique": "tool"}, "give both"),
        ({"agent": "good", "subj": "bad"}, "the agent is named twice"),
    ],
)
def test_bad_columns_are_named(hunt, roles, message):
    with pytest.raises(InputError, match=message):
        added(hunt, roles)


def test_verbs_are_ranked_among_those_that_take_the_roles(hunt):
    ranked = rank_verbs(hunt.scorer(), {"agent": "deer", "patient": "hunter"})
    assert ranked["verb"][0] == "escape"
    assert set(ranked["verb"]) == {"escape", "shoot", "track", "hire", "buy"}
    with pytest.raises(InputError, match="wug"):
        rank_verbs(hunt.scorer(), {"agent": "deer", "patient": "wug"})
