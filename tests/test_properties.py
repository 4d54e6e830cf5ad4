"""Properties that hold for any input, on inputs drawn with fixed seeds."""

import random

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import selpref
from selpref.arguments import extract_arguments
from selpref.parsing.tokens import text_tokens
from selpref.pipeline.counts import count_tokens, whole_frames
from selpref.roles import ROLES
from selpref.scorers import SCORERS
from selpref.tables import read_table, write_table

NOUNS = ["farmer", "teacher", "soldier", "child", "horse", "doctor", "queen", "sailor", "woman"]
VERBS = [("saw", "seen"), ("chose", "chosen"), ("followed",) * 2, ("carried",) * 2]
seeds = pytest.mark.parametrize("seed", range(3))


def events(seed, number=40):
    """Pairs of an active sentence and its passive."""
    draw = random.Random(seed)
    for _ in range(number):
        (agent, patient), (past, participle) = draw.sample(NOUNS, 2), draw.choice(VERBS)
        place = draw.choice(["", " in the garden", " at the station"])
        yield (
            f"The {agent} {past} the {patient}{place}.",
            f"The {patient} was {participle} by the {agent}{place}.",
        )


@seeds
def test_active_and_passive_give_the_same_frame(seed):
    active, passive = (
        whole_frames(extract_arguments(text_tokens(texts))).filter(pos="VERB")
        for texts in zip(*events(seed), strict=True)
    )
    assert (set(active["voice"]), set(passive["voice"])) == ({"active"}, {"passive"})
    assert_frame_equal(*(frames["verb", "subj", "obj", "iobj"] for frames in (active, passive)))


@seeds
@pytest.mark.parametrize("unparsed", [False, True])
def test_any_sharding_gives_the_same_counts(seed, unparsed):
    tokens = text_tokens([text for pair in events(seed) for text in pair])
    draw = random.Random(seed)
    shard = {sentence: draw.randrange(4) for sentence in tokens["sentence"]}
    parts = tokens.with_columns(shard=pl.col("sentence").replace_strict(shard))
    counted = [
        count_tokens(part, "en", unparsed=unparsed)
        for part in parts.partition_by("shard", include_key=False)
    ]
    for name, whole in count_tokens(tokens, "en", unparsed=unparsed).items():
        summed = pl.concat(part[name] for part in counted).group_by(whole.columns[:-1]).sum()
        assert_frame_equal(summed, whole, check_row_order=False)


@pytest.mark.parametrize("scorer", SCORERS)
def test_a_rows_fit_does_not_depend_on_the_other_rows(english, scorer):
    draw = random.Random(scorer)
    choices = {
        "verb": ["eat", "Gave up", "shot", "cut", "teach", "blick", None],
        "role": [*ROLES, "agent", "patient", "pp:under"],
        "noun": [*NOUNS, "the knives", "grass", "wug", None],
        "given_agent": [*NOUNS, None, None],
    }
    table = pl.DataFrame({name: draw.choices(cells, k=200) for name, cells in choices.items()})
    together = english.score_table(table, scorer=scorer)
    assert together["fit"].count() > 20
    for size in (1, 1, 30):
        rows = draw.sample(range(table.height), size)
        apart = english.score_table(table[rows], scorer=scorer)
        assert_frame_equal(apart, together[rows], abs_tol=1e-5)


@seeds
@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_a_table_survives_a_round_trip(tmp_path, seed, suffix):
    draw = random.Random(seed)
    pieces = ["007", "NA", "null", "nan", "1,5", "1e3", ";", '"', "\t", "\n", " ", "é", "語", "<b>"]
    cells = {
        name: ["".join(draw.choices(pieces, k=draw.randint(1, 3))) + "." for _ in range(30)]
        for name in ("verb", "Noun", "my notes")
    }
    table = pl.DataFrame(cells).with_columns(plain=pl.Series(draw.choices(pieces[:6], k=30)))
    write_table(table, tmp_path / f"table.{suffix}")
    assert_frame_equal(read_table(tmp_path / f"table.{suffix}").table, table)


def test_a_model_holds_no_sentence_and_no_path(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "diary.txt").write_text("The nurse hid the letter. " * 3, "utf-8")
    store = selpref.build(tmp_path / "private", tmp_path / "model").store
    texts = [(store.path / "manifest.json").read_text("utf-8")]
    texts += [pl.read_parquet(file).write_json() for file in store.path.glob("*.parquet")]
    assert any("nurse" in text for text in texts)
    assert not any(secret in text for text in texts for secret in ("private", "nurse hid"))
