"""No command replaces a file unasked."""

import os
from importlib.util import find_spec

import pytest

from selpref.cli import COMMANDS

WRITERS = [
    "score shoot agent hunter",
    "fillers shoot agent",
    "verbs shoot",
    "verbs --given agent=hunter",
    "frames shoot",
    "frames shoot --format paper",
    "classes shoot agent",
    "roles shoot hunter",
    "design eat",
]
READERS = ["score --file", "check", "evaluate", "extract", "resolve", "pseudo-disambiguate"]


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "old.csv").write_text("verb,role,noun,rating\neat,agent,cow,6\n", "utf-8")
    return path


@pytest.mark.parametrize("command", WRITERS + [f"{reader} OLD" for reader in READERS])
def test_a_file_is_kept(run, old, command):
    before = old.read_bytes()
    result = run(*(old if word == "OLD" else word for word in command.split()), "-o", old)
    assert (result.status, old.read_bytes()) == (1, before)
    assert "--overwrite" in result.err


@pytest.mark.parametrize("command", WRITERS)
def test_overwrite_replaces_it(run, old, command):
    assert run(*command.split(), "-o", old, "--overwrite").status == 0
    assert "rating" not in old.read_text("utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_with_an_output_has_the_flag(run, command):
    text = run(command, "--help").out
    assert ("--output" in text) == ("--overwrite" in text)


@pytest.mark.skipif(not find_spec("matplotlib"), reason="needs Matplotlib")
def test_a_plot_is_kept(run, old, tmp_path):
    (plot := tmp_path / "old.png").write_text("old", "utf-8")
    assert "--overwrite" in run("evaluate", old, "--plot", plot).err
    assert plot.read_text("utf-8") == "old"


@pytest.mark.skipif(os.name != "posix", reason="needs /dev")
def test_devices_and_open_files_are_written(run, old):
    assert run("score", "shoot", "agent", "hunter", "-o", "/dev/null").status == 0
    assert run("design", "eat", "-o", "/dev/null").status == 0
    with old.open("ab") as file:  # as after the shell's >>
        assert (
            run("score", "shoot", "agent", "hunter", "-o", f"/dev/fd/{file.fileno()}").status == 0
        )
    assert [line[:5] for line in old.read_text("utf-8").split()] == [
        "verb,",
        "eat,a",
        "verb,",
        "shoot",
    ]
