"""Score events: a verb with a noun in each of several roles."""

import polars as pl

from selpref.language import word_lists
from selpref.scorers import Scorer
from selpref.scorers.queries import distinct_notes, note_where
from selpref.store import Store
from selpref.store.counts import governed_prepositions

OBLIQUE = "oblique"  # the noun of a prepositional phrase, whose role its `preposition` decides


def score_events(scorer: Scorer, events: pl.DataFrame, *, inflected: bool = True) -> pl.DataFrame:
    """`<role>_fit` for each role by itself, the whole event's `fit`, and a `note`.

    `events` has words as people type them: `verb`, a column for each role, and `preposition` if
    it has `oblique`. With `inflected`, "found" is the past of "find".
    """
    lemmas, notes = read_lemmas(scorer, events, inflected=inflected)
    verbs, nouns = lemmas["verb"], lemmas.drop("verb", "preposition", strict=False)
    fits = _with_obliques(scorer, lemmas) if OBLIQUE in nouns else scorer.fit_events(lemmas)
    no_noun = nouns.select(pl.all_horizontal(pl.all().is_null())).to_series()
    notes += [
        fits["note"],
        note_where(verbs.is_null(), "the verb is empty"),
        note_where(no_noun & verbs.is_not_null(), "there is no noun to score"),
    ]
    own = (pl.when(noun.is_not_null()).then(f"{noun.name}_fit") for noun in nouns)
    return fits.select(*own, "fit", distinct_notes(*notes))


def read_lemmas(
    scorer: Scorer, events: pl.DataFrame, *, inflected: bool
) -> tuple[pl.DataFrame, list[pl.Series]]:
    """The events in the words that are scored, and columns of notes on what was looked up."""
    read = {"verb": scorer.vocabulary.verbs(events["verb"], inflected=inflected)}
    for column in events.drop("verb", "preposition", strict=False):
        read[column.name] = scorer.vocabulary.nouns(column)
    lemmas = events.with_columns(found["word"].alias(name) for name, found in read.items())
    return lemmas, [_unless_plain(events[name], found) for name, found in read.items()]


def _with_obliques(scorer: Scorer, lemmas: pl.DataFrame) -> pl.DataFrame:
    """`Scorer.fit_events`, with each oblique in the role that its preposition marks."""
    patients = lemmas.get_column("patient", default=lemmas["verb"].clear(lemmas.height))
    marks = lemmas["preposition"].set(lemmas[OBLIQUE].is_null(), None)
    roles = preposition_roles(scorer.store, lemmas["verb"], marks, patients.is_not_null())
    events = lemmas.drop("preposition").with_columns(patient=patients, role=roles).with_row_index()
    parts = []
    for group in events.partition_by("role") or [events]:
        event, oblique = group.drop("index", "role", OBLIQUE), group[OBLIQUE]
        lost, why = oblique.is_not_null(), "the preposition is empty"
        alone = pl.lit(None, pl.Float64)
        if isinstance(role := group["role"].first(), str):
            taken = event.get_column(role, default=oblique.clear(group.height))
            lost, why = taken.is_not_null(), f"the oblique is a second {role}"
            event = event.with_columns(taken.fill_null(oblique).alias(role))
            alone = pl.when(~lost).then(f"{role}_fit")
        fits = scorer.fit_events(event)
        note = distinct_notes(fits["note"], note_where(lost, why))
        fits = fits.with_columns(group["index"], note, alone.alias(f"{OBLIQUE}_fit"))
        parts.append(fits.with_columns(fit=pl.when(~lost).then("fit")))
    return pl.concat(parts, how="diagonal").sort("index")


def _unless_plain(cells: pl.Series, read: pl.DataFrame) -> pl.Series:
    """Notes on what was looked up, but not on a mere article or regular ending."""
    typed = cells.cast(pl.String).str.to_lowercase().str.replace("^(the|an?) ", "")
    ending = pl.lit(typed).str.strip_prefix(pl.col("word"))
    plain = ending.is_in(["", "s", "es", "d", "ed", "ing"])
    return read.select(pl.when(~plain).then("note")).to_series()


def preposition_roles(
    store: Store, verbs: pl.Series, prepositions: pl.Series, transitive: pl.Series
) -> pl.Series:
    """The role that each preposition marks: "with" an instrument, "under" the slot `pp:under`.

    A preposition that an objectless verb governs ("look at", "agree with") marks just its slot.
    """
    lists = word_lists(store.language)
    marked = {slot: role for role, slots in lists.get("roles", {}).items() for slot in slots}
    words = prepositions.cast(pl.String).str.strip_chars().str.to_lowercase().replace("", None)
    phrases = pl.DataFrame(
        {"verb": verbs, "word": words.str.replace_all(r"\s+", "_"), "transitive": transitive}
    )
    governed = governed_prepositions(store, verbs.filter(words.is_not_null()).unique())
    governed = governed.select("verb", word="preposition", governed=True)
    dative = lists.get("arguments", {})
    slot = "pp:" + pl.col("word")
    role = (
        pl.when(
            pl.col("verb").is_in(dative.get("dative", [])),
            pl.col("word").is_in(dative.get("dative_markers", [])),
        )
        .then(pl.lit("recipient"))
        .when(pl.col("governed") & ~pl.col("transitive"))
        .then(slot)
        .otherwise(slot.replace(marked))
    )
    joined = phrases.join(governed, on=["verb", "word"], how="left", maintain_order="left")
    return joined.select(role=role).to_series()
