import io

import polars as pl


def test_a_table_of_verbs_keeps_its_columns(run, hunt, tmp_path):
    (tmp_path / "in.csv").write_text("Verb,count\nhire,007\n", encoding="utf-8")
    result = run("verbs", "--file", tmp_path / "in.csv", "--model", hunt.store.path)
    table = pl.read_csv(io.StringIO(result.out), infer_schema=False)
    assert table["count", "selpref_count", "direct_object"].row(0) == ("007", "8", "0.25")


def test_named_verbs_are_ranked_for_given_nouns(run, hunt):
    result = run("verbs", "shoot", "escape", "--given", "agent=deer", "--model", hunt.store.path)
    assert pl.read_csv(io.StringIO(result.out))["verb"].to_list() == ["escape", "shoot"]
