"""Add models together."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from selpref.corpus.files import Source, Sources, listed_paths
from selpref.errors import InputError, ModelError, option
from selpref.pipeline.build import disk_errors
from selpref.pipeline.summary import listed_sources
from selpref.pipeline.sums import packed_slices, put_sum
from selpref.pipeline.training import train
from selpref.schemas import COUNTS
from selpref.store.folder import Store
from selpref.store.writer import writing


def merge_models(models: Sources, output: Source, *, replace: bool = False) -> dict[str, Any]:
    """Write the model that the corpora of some models would give together; return its manifest."""
    stores = [Store(model) for model in listed_paths(models)]
    _check(stores)
    totals: Counter[str] = Counter()
    for store in stores:
        totals.update(store.manifest["totals"])
    parsers = {name for store in stores for name in (store.manifest["parser"] or "").split(", ")}
    with disk_errors(output), writing(output, replace=replace) as draft:
        draft.manifest.update(
            language=stores[0].language,
            settings=stores[0].manifest["settings"],
            parser=", ".join(sorted(parsers - {""})) or None,
            sources=listed_sources(item for store in stores for item in store.manifest["sources"]),
            totals=dict(totals),
        )
        for name in COUNTS:
            if holders := [store.path for store in stores if store.has(name)]:
                # Each is opened afresh, so that only one is in memory at a time.
                parts = (part for path in holders for part in packed_slices(Store(path).scan(name)))
                put_sum(draft, name, parts, draft.path)
        train(draft)
    return draft.manifest


def _check(stores: Sequence[Store]) -> None:
    if len(stores) < 2:
        raise InputError("name two or more models to merge")
    first, seen = stores[0], dict[int, Store]()
    for store in stores:
        if store.manifest["pruning"]:
            raise ModelError(
                f"the model {store.path} is pruned, so its counts do not add up with others; "
                "merge models as `selpref build` wrote them"
            )
        if store.language != first.language:
            raise ModelError(
                f"{first.path} is of the language {first.language!r} and {store.path} of "
                f"{store.language!r}; merge models of one language"
            )
        if store.parsed != first.parsed:
            raise ModelError(
                f"only one of {first.path} and {store.path} was built with {option('unparsed')}; "
                "merge models of one kind"
            )
        if len({tuple(s.manifest["settings"].get("multiwords", ())) for s in (first, store)}) > 1:
            raise ModelError(
                f"{first.path} and {store.path} were built with different {option('multiwords')}; "
                "build both with one list"
            )
        twin = seen.setdefault(store.manifest["checksum"], store)
        if twin is not store and twin.manifest == store.manifest:
            raise ModelError(
                f"{twin.path} and {store.path} are the same model, which would count twice; "
                "name each once"
            )
