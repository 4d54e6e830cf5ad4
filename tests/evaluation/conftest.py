import pytest
from evaluation_corpus import build_store


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    return build_store(tmp_path_factory.mktemp("evaluation"))
