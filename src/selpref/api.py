"""The public face of the library. Each function only hands over to the package that does the work.

Those packages are imported when first needed, so that scoring starts fast.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

import polars as pl

from selpref.errors import InputError, single_row
from selpref.scorers import Scorer, open_scorer
from selpref.scorers.queries import given_columns, query_columns
from selpref.store import Store
from selpref.store.resources import shipped

if TYPE_CHECKING:
    from selpref.anaphora import Resolution
    from selpref.lexicon import Types
    from selpref.scorers.framenet import FrameNet
    from selpref.scorers.resnik import Resnik
    from selpref.stimuli import Check, Design

Table = TypeVar("Table")  # a Polars or pandas DataFrame; the result is of the same kind
StrPath = str | os.PathLike[str]
Paths = StrPath | Sequence[StrPath]


class Model:
    """Selectional preferences, learnt from a corpus. Get one from `load` or `build`."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def __repr__(self) -> str:
        return f"<selpref.Model {self.store.path.name!r}, language {self.store.language!r}>"

    def scorer(self, name: str = "default") -> Scorer:
        """A scorer by name, with any options: `"similarity:measure=jaccard"`."""
        return open_scorer(self.store, name)

    def score(
        self,
        verb: str,
        role: str,
        noun: str,
        *,
        given: Mapping[str, str] | None = None,
        scorer: str = "default",
    ) -> float | None:
        """How well a noun fits a role of a verb, or None if it cannot be scored.

        `given` names the event's other participants, as in `{"agent": "cow"}`.
        """
        query = pl.DataFrame({"verb": [verb], "role": [role], "noun": [noun]})
        if given:
            query = query.with_columns(given_columns(given))
        with single_row():
            fit: float | None = self.scorer(scorer).score(query)["fit"].item()
        return fit

    def score_table(
        self,
        table: Table,
        *,
        scorer: str = "default",
        columns: Mapping[str, str] | None = None,
        role: str | None = None,
        given: Mapping[str, str] | None = None,
        explain: bool = False,
    ) -> Table:
        """The same rows, order and columns, plus `fit` and `note`.

        The table has the columns `verb`, `role`, `noun` and any `given_<role>`, in any letter
        case, or `columns` says which they are: `{"noun": "Target"}`. `role` and `given` hold for
        every row. `explain` adds the evidence for each fit.
        """
        from selpref.tables import add_columns, like, to_polars

        rows = to_polars(table)
        method = getattr(self.scorer(scorer), "explain" if explain else "score", None)
        if method is None:
            raise InputError(f"only the default scorer explains its fits, and {scorer} does not")
        fits = method(query_columns(rows, columns, role, given))
        scored: Table = like(add_columns(rows, fits), table)
        return scored

    def explain(
        self, verb: str, role: str, noun: str, *, given: Mapping[str, str] | None = None
    ) -> pl.DataFrame:
        """One row: a fit, its error band, `count`, the `nearest` seen nouns, components' shares."""
        triple = pl.DataFrame({"verb": [verb], "role": [role], "noun": [noun]})
        with single_row():
            return self.score_table(triple, given=given, explain=True)

    def score_sentences(
        self,
        table: Table,
        column: str | Sequence[str] = "sentence",
        *,
        verb: str | None = None,
        scorer: str = "default",
        parser: str | None = None,
    ) -> Table:
        """The same rows, plus the verb and nouns that were read, each role's fit, `fit` and `note`.

        `column` holds the sentences, or several hold their regions. The column `verb` names each
        sentence's critical verb.
        """
        from selpref.items import score_sentences

        return _extend(
            table, score_sentences, self.scorer(scorer), column, verb=verb, parser=parser
        )

    def rescore(self, table: Table, *, scorer: str = "default") -> Table:
        """A result of `score_sentences` that you have corrected, with new fits and no parse."""
        from selpref.items import rescore

        return _extend(table, rescore, self.scorer(scorer))

    def score_wide(
        self,
        table: Table,
        roles: Mapping[str, str | Sequence[str]],
        *,
        verb: str | Sequence[str] = "verb",
        preposition: str | Sequence[str] | None = None,
        scorer: str = "default",
    ) -> Table:
        """The same rows, plus fits, for a column a role: `{"agent": "NP1", "patient": "NP2"}`.

        Two roles get their `difference`. Several columns for a role or the verb are conditions.
        """
        from selpref.items import score_wide

        chosen = self.scorer(scorer)
        return _extend(table, score_wide, chosen, roles, verb=verb, preposition=preposition)

    def check(self, table: Any, *, scorer: str = "default", **options: Any) -> "Check":
        """Report on a draft's contrasts and matching. See `selpref.stimuli.check`."""
        from selpref.stimuli import check

        return check(self.scorer(scorer), table, **options)

    def design(self, items: Any, *, scorer: str = "default", **options: Any) -> "Design":
        """Matched items for some verbs, in counterbalanced lists. See `selpref.stimuli.design`."""
        from selpref.stimuli import design

        return design(self.scorer(scorer), items, **options)

    def verbs(
        self,
        given: Mapping[str, str],
        top: int = 10,
        *,
        among: str | Sequence[str] | None = None,
        scorer: str = "default",
    ) -> pl.DataFrame:
        """The verbs that best join the given nouns: `verb`, `fit`. `among` names those to rank."""
        from selpref.items import rank_verbs

        return rank_verbs(self.scorer(scorer), given, top=top, among=among)

    def verb_bias(self, verbs: str | Sequence[str]) -> pl.DataFrame:
        """Each verb's `count`, and the share and count of each use, such as `direct_object`."""
        from selpref.lexicon.bias import verb_bias

        return verb_bias(self.store, verbs)

    def features(
        self,
        text: str | Sequence[str],
        *,
        scorers: str | Sequence[str] = (),
        features: str | Sequence[str] = (),
        parser: str | None = None,
        all_predicates: bool = False,
    ) -> pl.DataFrame:
        """What `extract` finds, with `features`: any of fit, count, log_probability and pmi."""
        from selpref.items.features import Features
        from selpref.parsing.parser import load_parser

        chosen = Features(self.store, load_parser(parser).language, scorers, features)
        return chosen.add_to(extract(text, parser=parser, all_predicates=all_predicates))

    def fillers(
        self,
        verb: str,
        role: str,
        top: int = 10,
        *,
        given: Mapping[str, str] | None = None,
        scorer: str = "default",
    ) -> pl.DataFrame:
        """The nouns that fit a role best: `noun`, `fit`, and how often it was seen there."""
        return self.scorer(scorer).fillers(verb, role, top=top, given=given)

    def verb_profile(self, verb: str, top: int = 10) -> pl.DataFrame:
        """Each role's typical seen nouns, then its best unseen ones, with `count` and `fit`."""
        from selpref.profiles import verb_profile

        return verb_profile(self.scorer(), verb, top=top)

    def noun_profile(self, noun: str, top: int = 10) -> pl.DataFrame:
        """What a noun typically does and what is done to it, in a table like `verb_profile`'s."""
        from selpref.profiles import noun_profile

        return noun_profile(self.scorer(), noun, top=top)

    def types(self, **options: Any) -> "Types":
        """The semantic types of words. Bring your own with `types`, `lexicon`, `super_types`."""
        from selpref.lexicon import open_types

        return open_types(self.store, **options)

    def frames(
        self,
        words: str | Sequence[str] | None = None,
        *,
        types: "Types | None" = None,
        **options: Any,
    ) -> pl.DataFrame:
        """Slot frames: `frame`, types by slot (null if unfilled), `count`, `share`, `fillers`.

        With no word, the whole lexicon. The options are `pos`, `word_based`, `slots`, `filled`,
        `min_count` and `top`.
        """
        from selpref.lexicon.frames import list_frames

        return list_frames(types or self.types(), words, **options)

    def senses(self, verb: str, role: str, noun: str) -> pl.DataFrame:
        """A noun's WordNet senses in a role, likeliest first: `sense`, `type`, `probability`."""
        from selpref.lexicon.senses import likeliest_senses

        return likeliest_senses(self.types(), verb, role, noun)

    def guess_type(
        self,
        word: str,
        slots: Sequence[tuple[str, str]] | None = None,
        *,
        types: "Types | None" = None,
    ) -> pl.DataFrame:
        """A word's likely types, from the (verb, role) slots named here or seen in the corpus."""
        from selpref.lexicon.senses import guess_type

        return guess_type(types or self.types(), word, slots)

    def attach(self, verb: str, noun: str, preposition: str, object: str) -> str:
        """Whether the phrase in "eat pizza with a fork" belongs to the "verb" or the "noun"."""
        from selpref.lexicon.attachment import COLUMNS, attach

        phrase = pl.DataFrame([(verb, noun, preposition, object)], list(COLUMNS), orient="row")
        return str(attach(self.types(), phrase)["attachment"].item())

    def strength(self, verbs: str | Sequence[str], role: str) -> pl.DataFrame:
        """Resnik's selectional strength, in bits, of a role of each verb."""
        return cast("Resnik", self.scorer("resnik")).strength(verbs, role)

    def classes(self, verb: str, role: str, top: int = 10) -> pl.DataFrame:
        """The WordNet classes that are most associated with a role of a verb."""
        return cast("Resnik", self.scorer("resnik")).classes(verb, role, top=top)

    def roles(self, verb: str, noun: str, top: int = 10) -> pl.DataFrame:
        """A noun's likeliest FrameNet roles with a verb, each with the verb's sense."""
        return cast("FrameNet", self.scorer("framenet")).roles(verb, noun, top=top)

    def evaluate(self, ratings: Any, **options: Any) -> pl.DataFrame:
        """Compare scorers with ratings: tables or files. See `selpref.evaluation.evaluate`."""
        from selpref.evaluation import evaluate

        return evaluate(self.store, ratings, score_sentences=self.score_sentences, **options)

    def pseudo_disambiguate(self, held_out: Paths, **options: Any) -> pl.DataFrame:
        """Test scorers on a text that the model has not seen, with no ratings."""
        from selpref.evaluation import pseudo_disambiguate

        return pseudo_disambiguate(self.store, held_out, **options)


def _extend(
    table: Table, work: Callable[..., pl.DataFrame], scorer: Scorer, *more: Any, **options: Any
) -> Table:
    """Work on a Polars or pandas table, and give back the same kind."""
    from selpref.tables import like, to_polars

    extended: Table = like(work(scorer, to_polars(table), *more, **options), table)
    return extended


def load(path: StrPath | None = None) -> Model:
    """Open a model folder or, with no path, the English model that comes with selpref."""
    return Model(shipped() if path is None else Store(path))


def build(corpus: Paths, output: StrPath, **options: Any) -> Model:
    """Build a model from files, folders or patterns. The options are those of `selpref build`."""
    from selpref.pipeline import build_model

    build_model(corpus, output, **options)
    return load(output)


def merge(models: Sequence[StrPath], output: StrPath, *, replace: bool = False) -> Model:
    """Add unpruned models together, as if they had been built from one corpus."""
    from selpref.pipeline import merge_models

    merge_models(models, output, replace=replace)
    return load(output)


def extract(
    text: str | Sequence[str], *, parser: str | None = None, all_predicates: bool = False
) -> pl.DataFrame:
    """The logical arguments in a text, or in several: `verb`, `slot`, `head` and their places."""
    from selpref.arguments import extract_arguments
    from selpref.arguments.listing import list_arguments
    from selpref.parsing.parser import load_parser
    from selpref.parsing.tokens import text_tokens

    tokens = text_tokens(text, parser=parser)
    arguments = extract_arguments(tokens, load_parser(parser).language)
    return list_arguments(tokens, arguments, all_predicates=all_predicates)


def resolve(
    text: str,
    *,
    model: Model | StrPath | None = None,
    scorer: str = "default",
    preferences: bool = True,
    parser: str | None = None,
) -> list["Resolution"]:
    """The third-person pronouns of an English text, in order.

    An item's `pronoun` and `antecedent` (the head noun, or None) are (start, end) character
    offsets. Its `factors` are a table of the candidates.
    """
    from selpref.anaphora import Resolver
    from selpref.arguments import extract_arguments
    from selpref.parsing.parser import load_parser
    from selpref.parsing.tokens import text_tokens

    store = (model if isinstance(model, Model) else load(model)).store
    resolver = Resolver(store, scorer if preferences else None, load_parser(parser).language)
    tokens = text_tokens(text, parser=parser)
    return resolver.resolve(tokens, extract_arguments(tokens)).resolutions()
