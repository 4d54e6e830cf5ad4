"""The words that a critical word is chosen from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from selpref.errors import InputError
from selpref.items import score_events
from selpref.lexicon import open_types
from selpref.scorers import Scorer
from selpref.stimuli.english import classes_of, everyday_verbs, noun_classes
from selpref.stimuli.measures import Measures

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Pool:
    """`words` has `lemma`, `word` as displayed, and `class`; `values` has their variables."""

    words: pl.DataFrame
    values: pl.DataFrame

    def of_class(self, *classes: str) -> Mask:
        return self.words["class"].is_in(classes).fill_null(False).to_numpy()

    def of_type(self, scorer: Scorer, name: str) -> Mask:
        """The words whose uses are mostly of a semantic type."""
        share = open_types(scorer.store).share(self.words["lemma"], name)
        return (share >= 0.5).fill_null(False).to_numpy()


def open_pool(
    scorer: Scorer,
    measures: Measures,
    slot: str,
    form: str = "",
    own: Sequence[str] | None = None,
    *,
    countable: bool = False,
) -> Pool:
    """The verbs, or nouns for any other slot, that have a value of every variable.

    They are the user's `own`, or else the everyday words that the model's corpus has.
    """
    kind = "verb" if slot == "verb" else "noun"
    if own is not None:
        read = scorer.vocabulary.verbs if slot == "verb" else scorer.vocabulary.nouns
        typed = pl.Series(list(own), dtype=pl.String).str.strip_chars()
        words = pl.DataFrame({"lemma": read(typed)["word"], "typed": typed}).drop_nulls()
        words = words.unique("lemma", keep="first", maintain_order=True)
    elif scorer.store.language != "en":
        raise InputError(f"selpref's everyday {kind}s are English; give your own with --words")
    else:
        listed = pl.Series(everyday_verbs() if slot == "verb" else list(noun_classes()))
        seen = scorer.store.scan("lemmas").select("lemma").collect().to_series()
        listed = listed.filter(listed.is_in(seen.implode()))
        words = pl.DataFrame({"lemma": listed, "typed": listed})
    lemmas = words["lemma"]
    words = pl.DataFrame(
        {
            "lemma": lemmas,
            "word": measures.displayed(lemmas.to_list(), form) if form else words["typed"],
            "class": lemmas.clear(len(lemmas)) if slot == "verb" else classes_of(lemmas),
        }
    )
    if countable or form == "plural":
        words = words.filter(~pl.col("class").str.ends_with("mass").fill_null(False))
    values = measures.of(words["word"], words["lemma"])
    whole = values.select(pl.all_horizontal(pl.all().is_not_null())).to_series()
    if not whole.any():
        raise InputError(
            f"there is no {kind} to choose from that has a value of {' and '.join(values.columns)}"
            "; give other words with --words, or fuller norms"
        )
    return Pool(words.filter(whole), values.filter(whole))


def try_words(
    scorer: Scorer, events: pl.DataFrame, slot: str, lemmas: pl.Series
) -> tuple[Floats, Floats, pl.Series]:
    """With each word in a slot of each event: the event's fit, and that of the slot by itself.

    Both are events × words. The third result is each event's commonest note.
    """
    tried = events.drop(slot, strict=False).join(
        lemmas.to_frame(slot), how="cross", maintain_order="left_right"
    )
    scored = score_events(scorer, tried, inflected=False)
    own = scored["fit" if slot == "verb" else f"{slot}_fit"]
    fit = scored["fit"].set(own.is_null(), None)
    shape = (events.height, len(lemmas))
    notes = scored.group_by(pl.int_range(pl.len()).alias("event") // shape[1], maintain_order=True)
    said = notes.agg(pl.col("note").drop_nulls().mode().min())["note"]
    return fit.to_numpy().reshape(shape), own.to_numpy().reshape(shape), said


def times_seen(scorer: Scorer, events: pl.DataFrame, slot: str, lemmas: pl.Series) -> Floats:
    """Events × words: how often the corpus has the noun with the verb.

    For a word in the verb's slot, the noun is the event's last.
    """
    roles = [name for name in events.columns if name not in ("verb", "preposition", "oblique")]
    role = slot if slot != "verb" else next(reversed(roles), "oblique")
    if role == "oblique":
        return np.zeros((events.height, len(lemmas)))
    if slot == "verb":
        fixed, varied = scorer.vocabulary.nouns(events[role])["word"].alias("head"), "verb"
    else:
        fixed, varied = events["verb"], "head"
    pairs = fixed.to_frame().join(lemmas.to_frame(varied), how="cross", maintain_order="left_right")
    counts = scorer.counts(pairs["verb"].drop_nulls().unique(), role)
    seen = pairs.join(counts, on=["verb", "head"], how="left", maintain_order="left")["count"]
    return seen.fill_null(0).cast(pl.Float64).to_numpy().reshape(events.height, len(lemmas))
