import pytest
from models import make_model

# In all: pear 8, rope 8, plum 7, cord 7, fig 6, wire 6, crumb 2, bun 1.
TRIPLES = """
    eat obj pear 5, eat obj plum 5, eat obj crumb 2, eat obj bun 1,
    peel obj pear 2, peel obj plum 2, peel obj fig 6,
    tie obj rope 5, tie obj cord 5, coil obj rope 2, coil obj cord 2, coil obj wire 6
"""


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("evaluation") / "model"
    return make_model(
        path, TRIPLES, words=[("pears", "pear", "NOUN", 1), ("ropes", "rope", "NOUN", 1)]
    )
