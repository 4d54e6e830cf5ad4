from typing import NamedTuple

import pytest
from models import make_model

import selpref
from selpref.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capfd):
    """Run the command in this process: `run("score", "shoot", "agent", "hunter")`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def hunt(tmp_path_factory):
    """A model of `models.HUNT`."""
    return selpref.Model(make_model(tmp_path_factory.mktemp("hunt") / "model"))


@pytest.fixture(scope="session")
def english():
    return selpref.load()
