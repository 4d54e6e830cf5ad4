from models import make_model

import selpref
from selpref.pipeline import training


def test_past_the_limit_the_default_scorer_learns_from_the_commonest_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "ROWS", 4)
    triples = "eat obj rice 9, eat obj bread 5, cook obj rice 3, eat obj kale 2, eat obj yam 2"
    model = selpref.Model(make_model(tmp_path / "model", triples))
    known = [model.score("eat", "patient", n) is not None for n in ("rice", "bread", "kale", "yam")]
    assert known == [True, True, False, False]
    assert model.store.table("triples").height == 5
