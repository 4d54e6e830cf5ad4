"""What every scorer must do, on the shipped model and on users' own."""

import math
import shutil
import subprocess
import sys

import polars as pl
import pytest
from models import make_model
from polars.testing import assert_frame_equal

import selpref
from selpref.errors import InputError, ModelError
from selpref.scorers import SCORERS
from selpref.scorers.base import FITS

NEED_ENGLISH = ["resnik", "framenet", "combined", "treecut", "clark-weir"]
ON_ANY_MODEL = [name for name in SCORERS if name != "encoder"]
KNOWN = [
    (verb, role, noun)
    for verb in ("shoot", "escape")
    for role in ("agent", "patient")
    for noun in ("hunter", "deer")
]
ODD = [
    ("shoot", "agent", "qzxwv"),
    ("qzxwv", "agent", "hunter"),
    ("shoot", "instrument", "rifle"),
    ("shoot", "location", "forest"),
    ("give", "recipient", "director"),
    ("shoot", "pp:underneath", "deer"),
    ("gave up", "agent", "living room"),
    ("deer", "amod", "wild"),
    ("shoot", "comp", "deer"),
    ("^.*$", "agent", "{}"),
    (None, "agent", "hunter"),
    ("shoot", None, "hunter"),
    ("shoot", "agent", " "),
]


def table(rows):
    return pl.DataFrame(rows, dict.fromkeys(["verb", "role", "noun"], pl.String), orient="row")


def assert_same(left, right):
    assert_frame_equal(left, right, rel_tol=1e-6, abs_tol=1e-12)


@pytest.fixture(params=ON_ANY_MODEL)
def name(request):
    return request.param


@pytest.fixture(
    params=[*(("english", name) for name in SCORERS), *(("hunt", name) for name in ON_ANY_MODEL)],
    ids="-".join,
)
def scorer(request):
    model, name = request.param
    return request.getfixturevalue(model).scorer(name)


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    return selpref.Model(make_model(tmp_path_factory.mktemp("german") / "model", language="de"))


@pytest.fixture(scope="module")
def unparsed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unparsed")
    text = "The hunter will shoot deer. Deer escape the hunter. Men shoot a lion. Lions eat deer.\n"
    (folder / "corpus.txt").write_text(text * 3, encoding="utf-8")
    return selpref.build(folder / "corpus.txt", folder / "model", unparsed=True, workers=1)


def test_known_words_are_scored(scorer):
    fits = scorer.score(table(KNOWN))
    assert fits.schema == FITS
    assert all(map(math.isfinite, fits["fit"]))
    assert fits["fit"].n_unique() > 1


def test_a_row_has_a_finite_fit_or_a_reason(scorer):
    fits = scorer.score(table(ODD))
    assert fits.height == len(ODD)
    assert all(note if fit is None else math.isfinite(fit) for fit, note in fits.iter_rows())
    assert fits["fit"].tail(3).is_null().all()


def test_an_unknown_word_is_named_and_not_scored(scorer):
    noun, verb = scorer.score(table(ODD[:2])).iter_rows()
    for fit, note in [noun] if scorer.name == "frequency" else [noun, verb]:
        assert fit is None
        assert "qzxwv" in note


def test_empty_input(scorer):
    assert_same(scorer.score(table([])), FITS.to_frame())


def test_batch_equals_single(scorer):
    rows = KNOWN[:3] + ODD
    assert_same(scorer.score(table(rows)), pl.concat(scorer.score(table([row])) for row in rows))


def test_order_and_repeats_change_nothing(scorer):
    rows = table(KNOWN + ODD)
    order = pl.int_range(rows.height, eager=True).sample(50, with_replacement=True, seed=0)
    assert_same(scorer.score(rows[order]), scorer.score(rows)[order])


def test_words_are_taken_as_typed(scorer):
    fits = scorer.score(table([("shoot", "agent", "hunter"), (" Shoots", "ARG0", "the Hunters")]))
    assert fits["fit"][1] == pytest.approx(fits["fit"][0])
    assert "'hunter'" in fits["note"][1]


def test_an_unknown_role_is_an_error(scorer):
    with pytest.raises(InputError, match="row 2: unknown role 'shooter'"):
        scorer.score(table([KNOWN[0], ("shoot", "shooter", "hunter")]))


def test_fillers_are_ranked_by_their_scores(scorer):
    best = scorer.fillers("shoot", "patient", top=3)
    assert best.height == 3
    assert best["fit"].is_sorted(descending=True)
    scored = scorer.score(table([("shoot", "patient", noun) for noun in best["noun"]]))
    assert_same(scored.select("fit"), best.select("fit"))


def test_a_copied_model_scores_the_same(hunt, name, tmp_path):
    copy = selpref.load(shutil.copytree(hunt.store.path, tmp_path / "copy"))
    rows = table(KNOWN + ODD)
    assert_same(copy.scorer(name).score(rows), hunt.scorer(name).score(rows))


@pytest.mark.parametrize("name", [name for name in ON_ANY_MODEL if name != "frames"])
def test_an_unparsed_model_gives_fits_or_reasons(unparsed, name):
    fits = unparsed.scorer(name).score(table(KNOWN + ODD))
    assert all(note if fit is None else math.isfinite(fit) for fit, note in fits.iter_rows())
    assert fits["fit"][0] is not None


def test_a_model_with_no_common_arguments_gives_reasons(name, tmp_path):
    model = selpref.Model(make_model(tmp_path / "model", "qzx comp wvq 1"))
    rows = table([*KNOWN, ("qzx", "agent", "wvq")])
    assert all(fit is not None or note for fit, note in model.scorer(name).score(rows).iter_rows())


@pytest.mark.parametrize("name", NEED_ENGLISH)
def test_english_resources_refuse_another_language(german, name):
    with pytest.raises(ModelError, match=r"(Word|Frame)Net, which is English.*'de'"):
        german.score("shoot", "agent", "hunter", scorer=name)


@pytest.mark.parametrize("name", ["default", "similarity", "clusters", "frequency"])
def test_the_others_work_in_any_language(german, name):
    assert german.score("shoot", "agent", "hunter", scorer=name) is not None


def test_users_models_do_not_copy_the_resources(hunt):
    assert not [file for file in hunt.store.manifest["files"] if "net_" in file]


def test_scoring_imports_no_parser_scipy_or_encoder(hunt):
    script = f"""
import sys, selpref
model = selpref.load(sys.argv[1])
for name in {ON_ANY_MODEL}:
    model.score("shoot", "agent", "hunter", scorer=name)
print(sorted({{"spacy", "scipy", "nltk", "onnxruntime", "tokenizers"}} & set(sys.modules)))
"""
    command = [sys.executable, "-c", script, hunt.store.path]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b"[]"
