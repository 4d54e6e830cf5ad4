"""The work of the spaCy component: arguments, fits and antecedents for other pipelines' Docs."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from selpref.anaphora.resolver import Resolver, can_resolve
from selpref.arguments import extract_arguments
from selpref.arguments.listing import list_arguments
from selpref.errors import InputError
from selpref.items.features import Features
from selpref.parsing.docs import DocReader
from selpref.store import Store
from selpref.store.resources import shipped


class Annotator:
    """Reads the Docs of one pipeline, a batch at a time."""

    def __init__(self, nlp: Language, model: str | None, scorer: str | None) -> None:
        store = shipped() if model is None else Store(model)
        self._language = language = nlp.lang or "xx"
        if scorer is not None and language != store.language:
            raise InputError(
                f"the pipeline's language is {language!r} and the model's is {store.language!r}; "
                'give selpref config={"model": FOLDER}, or {"scorer": None} for no fits'
            )
        self._reader = DocReader(nlp)
        self._features = None if scorer is None else Features(store, language, scorer, "fit")
        self._resolver = Resolver(store, scorer, language) if can_resolve(language) else None

    def annotate(self, docs: Sequence[Doc]) -> list[dict[str, Any]]:
        """For each Doc, its `arguments` and `antecedents`, with words as character offsets."""
        found: list[dict[str, Any]] = [{"arguments": [], "antecedents": {}} for _ in docs]
        tokens = self._reader.tokens(dict(enumerate(docs)))
        if tokens.is_empty():
            return found
        arguments = extract_arguments(tokens, self._language)
        listed = list_arguments(tokens, arguments)
        if self._features:
            listed = self._features.add_to(listed)
        else:
            listed = listed.with_columns(fit=None, note=None)
        columns = "document", "verb_start", "slot", "head_start", "fit", "note"
        for document, *argument in listed.select(columns).iter_rows():
            found[int(document)]["arguments"].append(argument)
        if self._resolver:
            links = self._resolver.resolve(tokens, arguments).table.drop_nulls("antecedent")
            for document, start, noun in links.select(
                "document", "start", "antecedent_start"
            ).rows():
                found[int(document)]["antecedents"][str(start)] = noun
        return found
