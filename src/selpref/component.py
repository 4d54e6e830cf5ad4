"""The spaCy component: `nlp.add_pipe("selpref")`.

spaCy imports this module whenever it makes a pipeline, so the library is imported on first use.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Token

from selpref.errors import ParserError

if TYPE_CHECKING:
    from selpref.anaphora.annotator import Annotator

# Results are kept in `doc.user_data` as plain values, with words as character offsets. So they
# outlast serialisation, and the merging of tokens by a later component.
_KEY = "selpref"


class Argument(NamedTuple):
    """A filler of a verb's logical slot."""

    verb: Token
    slot: str
    head: Token
    fit: float | None
    note: str | None


class Selpref:
    """Puts logical arguments, their fit and pronouns' antecedents on parsed Docs."""

    def __init__(self, nlp: Language, model: str | None, scorer: str | None) -> None:
        self._settings = nlp, model, scorer

    def __getstate__(self) -> dict[str, Any]:
        return {"_settings": self._settings}

    @cached_property
    def _annotator(self) -> "Annotator":
        """Made late: a pipeline that is being loaded does not have its parser's labels yet."""
        from selpref.anaphora.annotator import Annotator

        return Annotator(*self._settings)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        stream = iter(docs)
        while batch := list(islice(stream, batch_size)):
            for doc, found in zip(batch, self._annotator.annotate(batch), strict=True):
                doc.user_data[_KEY] = found
                yield doc


@Language.factory(
    "selpref",
    default_config={"model": None, "scorer": "default"},
    requires=["token.dep", "token.head"],
    assigns=["doc._.selpref_arguments", "token._.selpref_antecedent"],
)
def make_selpref(nlp: Language, name: str, model: str | None, scorer: str | None) -> Selpref:
    """`model` is a model folder. With no `scorer` there are no fits and no preferences."""
    return Selpref(nlp, model, scorer)


def _found(doc: Doc) -> Any:
    if _KEY not in doc.user_data:
        raise ParserError('this Doc has not been through nlp.add_pipe("selpref")')
    return doc.user_data[_KEY]


def _token_at(doc: Doc, offset: int) -> Token:
    return doc[bisect_right(range(len(doc)), offset, key=lambda i: doc[i].idx) - 1]


def _arguments(doc: Doc) -> list[Argument]:
    return [
        Argument(_token_at(doc, verb), slot, _token_at(doc, head), fit, note)
        for verb, slot, head, fit, note in _found(doc)["arguments"]
    ]


def _antecedent(token: Token) -> Token | None:
    offset = _found(token.doc)["antecedents"].get(str(token.idx))
    return None if offset is None else _token_at(token.doc, offset)


Doc.set_extension("selpref_arguments", getter=_arguments, force=True)
Token.set_extension("selpref_antecedent", getter=_antecedent, force=True)
