"""The scorers, one file a method, and how to name one."""

from importlib import import_module
from typing import Any, Literal, get_args, get_origin, get_type_hints

from selpref.errors import InputError
from selpref.scorers.base import Scorer
from selpref.store import Store

__all__ = ["SCORERS", "Scorer", "open_scorer"]

# name: module and class. A scorer is imported only when it is asked for.
SCORERS = {
    "default": "default.Default",
    "encoder": "encoder.Encoder",
    "similarity": "similarity.Similarity",
    "resnik": "resnik.Resnik",
    "framenet": "framenet.FrameNet",
    "combined": "combined.Combined",
    "clusters": "clusters.Clusters",
    "treecut": "treecut.TreeCut",
    "clark-weir": "clark_weir.ClarkWeir",
    "frames": "bernth_mccord.Frames",
    "frequency": "frequency.Frequency",
}


def open_scorer(store: Store, spec: str = "default") -> Scorer:
    """A model's scorer by name, with any options: `similarity:measure=jaccard,size=500`."""
    return store.keep(("scorer", spec), lambda: _create(store, spec))


def _create(store: Store, spec: str) -> Scorer:
    name, _, settings = (part.strip() for part in spec.partition(":"))
    name = name.lower()
    if name not in SCORERS:
        raise InputError(f"unknown scorer {name!r}; use one of {', '.join(SCORERS)}")
    module, class_name = SCORERS[name].rsplit(".", 1)
    kind: type[Scorer] = getattr(import_module(f"{__name__}.{module}"), class_name)
    types = get_type_hints(kind.__init__)
    del types["store"], types["return"]
    options = {}
    for setting in filter(None, settings.split(",")):
        option, _, value = (part.strip() for part in setting.partition("="))
        option = option.lower()
        if option not in types:
            choices = f"its options are {', '.join(types)}" if types else "it has none"
            raise InputError(f"the scorer {name} has no option {option!r}; {choices}")
        options[option] = _value(f"{name}'s {option}", value, types[option])
    return kind(store, **options)


def _value(option: str, value: str, kind: Any) -> Any:
    if get_origin(kind) is Literal:
        if value.lower() not in get_args(kind):
            raise InputError(f"{option} is {value!r}; use one of {', '.join(get_args(kind))}")
        return value.lower()
    try:
        return kind(value)
    except ValueError:
        raise InputError(f"{option} is {value!r}; give a number ({kind.__name__})") from None
