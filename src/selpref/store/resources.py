"""Find the tables that come from English resources, which users' models borrow and never copy."""

from functools import cache

from selpref.errors import ModelError
from selpref.store.folder import SHIPPED, Store


def english_resource(store: Store, table: str, resource: str) -> Store:
    """The model to read a resource from: this one if it has the table, and else the shipped one."""
    if store.language != "en":
        raise ModelError(
            f"this needs {resource}, which is English, and the model {store.path} is in the "
            f"language {store.language!r}; the scorers similarity, clusters and frequency work "
            "in any language"
        )
    return store if store.has(table) else shipped()


@cache
def shipped() -> Store:
    """The English model that comes with selpref, opened once."""
    return Store(SHIPPED)
