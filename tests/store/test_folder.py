import json

import numpy as np
import polars as pl
import pytest

from selpref import ModelError
from selpref.store import Store
from selpref.store.writer import writing


def write(path, value=1, **options):
    with writing(path, **options) as draft:
        draft.manifest |= {"language": "en", "settings": {}}
        draft.put_table("numbers", pl.DataFrame({"n": [value]}))
        draft.put_array("matrix", np.eye(2))
    return path


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


def test_the_same_model_gives_the_same_bytes(tmp_path):
    assert contents(write(tmp_path / "a")) == contents(write(tmp_path / "b"))
    assert Store(tmp_path / "a").array("matrix").tolist() == [[1, 0], [0, 1]]


def test_a_model_is_replaced_only_when_asked(tmp_path):
    model = write(tmp_path / "model")
    with pytest.raises(ModelError, match="`replace`"):
        write(model, 2)
    assert Store(model).table("numbers").item() == 1
    assert Store(write(model, 2, replace=True)).table("numbers").item() == 2


def test_users_files_are_never_replaced(tmp_path):
    model = write(tmp_path / "model")
    for folder in (model, tmp_path):
        (folder / "thesis.txt").write_text("mine")
        with pytest.raises(ModelError, match=r"thesis\.txt|not a selpref model"):
            write(folder, replace=True)
        assert (folder / "thesis.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["model", "new"])
def test_a_failed_build_changes_nothing(tmp_path, name):
    before = contents(write(tmp_path / "model"))
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / name, replace=True):
        raise KeyboardInterrupt
    assert contents(tmp_path / "model") == before
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["model"]


def test_a_model_survives_a_kill_between_the_two_renames(tmp_path):
    model = write(tmp_path / "model")
    (tmp_path / ".model.draft").mkdir()
    model.rename(tmp_path / ".model.draft" / "old")
    with pytest.raises(ModelError, match="there is a model"):
        write(tmp_path / "model", 2)
    assert Store(tmp_path / "model").table("numbers").item() == 1


def test_a_second_writer_is_refused(tmp_path):
    with writing(tmp_path / "model"), pytest.raises(ModelError, match="another build"):
        write(tmp_path / "model")


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b[:-1] + b"\x01", None], ids=["cut", "altered", "gone"]
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    file = write(tmp_path / "model") / "matrix.npy"
    file.write_bytes(damage(file.read_bytes())) if damage else file.unlink()
    with pytest.raises(ModelError, match=r"damaged: matrix\.npy"):
        Store(tmp_path / "model").array("matrix")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "version 99.*upgrade"),
        ({"language": "de"}, "damaged"),
        ({"format": "other"}, "not a selpref model"),
    ],
)
def test_a_changed_manifest_is_refused(tmp_path, change, message):
    file = write(tmp_path / "model") / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(ModelError, match=message):
        Store(tmp_path / "model")
