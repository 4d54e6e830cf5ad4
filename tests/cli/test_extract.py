import io

import polars as pl
import pytest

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


@pytest.mark.parametrize("command", ["extract", "resolve", "pseudo-disambiguate"])
@pytest.mark.parametrize(
    ("source", "output"), [("*.txt", "in.txt"), ("@files", "in.txt"), ("@files", "files")]
)
def test_a_file_behind_a_pattern_or_list_is_not_replaced(
    run, tmp_path, monkeypatch, command, source, output
):
    monkeypatch.chdir(tmp_path)
    contents = {"in.txt": CONLLU, "files": "in.txt\n"}
    for name, text in contents.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert "--overwrite" in run(command, source, "-o", output).err
    assert (tmp_path / output).read_text("utf-8") == contents[output]
