import io

import polars as pl

CONLLU = """\
# sent_id = s9
1\tHunters\thunter\tNOUN\t_\t_\t2\tnsubj\t_\t_
2\tshot\tshoot\tVERB\t_\t_\t0\troot\t_\t_
3\tdeer\tdeer\tNOUN\t_\t_\t2\tobj\t_\t_

"""


def test_arguments_get_their_features(run, hunt, tmp_path):
    (tmp_path / "in.conllu").write_text(CONLLU, encoding="utf-8")
    result = run("extract", tmp_path / "in.conllu", "--score", "--model", hunt.store.path)
    table = pl.read_csv(io.StringIO(result.out))
    assert table["sentence", "head", "count"].rows() == [("s9", "hunter", 8), ("s9", "deer", 10)]
    assert not table["fit"].has_nulls()
