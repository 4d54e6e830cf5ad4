"""A model of format version 1 keeps opening, whole. Never rebuild `format_1/`: migrate instead."""

from pathlib import Path

import polars as pl
import pytest

import selpref

FOLDER = Path(__file__).parent / "format_1"
FITS = pl.read_csv(FOLDER / "fits.csv")
QUERIES = FITS.select("verb", "role", "noun", "given_agent")


@pytest.fixture(scope="module")
def model():
    return selpref.load(FOLDER / "model")


@pytest.mark.parametrize("scorer", FITS.columns[QUERIES.width :])
def test_it_gives_the_fits_that_it_gave_when_built(model, scorer):
    fits = model.score_table(QUERIES, scorer=scorer)["fit"]
    assert fits.to_list() == pytest.approx(FITS[scorer].to_list(), abs=1e-4)


def test_its_counts_add_to_those_of_a_new_model(model, tmp_path):
    (tmp_path / "more.txt").write_text("The farmer shot a deer.", "utf-8")
    selpref.build(tmp_path / "more.txt", tmp_path / "new")
    both = selpref.merge([model.store.path, tmp_path / "new"], tmp_path / "both")
    assert dict(both.fillers("shoot", "patient")["noun", "count"].rows())["deer"] == 3
    assert both.verb_bias("shoot")["count", "passive_count"].row(0) == (4, 1)
