"""Score events: a verb with a noun in each of several roles."""

import polars as pl

from selpref.language import word_lists
from selpref.scorers import Scorer
from selpref.scorers.base import FITS
from selpref.scorers.default import Default
from selpref.scorers.queries import distinct_notes, note_where
from selpref.store import Store
from selpref.store.counts import governed_prepositions

OBLIQUE = "oblique"  # the noun of a prepositional phrase, whose role its `preposition` decides


def score_events(scorer: Scorer, events: pl.DataFrame, *, inflected: bool = True) -> pl.DataFrame:
    """`<role>_fit` for each role by itself, the whole event's `fit`, and a `note`.

    `events` has words as people type them: `verb`, a column for each role, and `preposition` if
    it has `oblique`. With `inflected`, "found" is the past of "find".
    """
    read = scorer.vocabulary.verbs(events["verb"], inflected=inflected)
    verbs, notes = read["word"].alias("verb"), [_unless_plain(events["verb"], read)]
    nouns = {}
    for column in events.drop("verb", "preposition", strict=False):
        read = scorer.vocabulary.nouns(column)
        nouns[column.name] = read["word"]
        notes.append(_unless_plain(column, read))
    roles = {
        name: pl.repeat(scorer.read_role(name), events.height, dtype=pl.String, eager=True)
        for name in nouns
        if name != OBLIQUE
    }
    if OBLIQUE in nouns:
        roles[OBLIQUE] = _oblique_roles(scorer.store, verbs, events["preposition"], nouns)
        lacking = roles[OBLIQUE].is_null() & nouns[OBLIQUE].is_not_null()
        notes.append(note_where(lacking, "the preposition is empty"))

    scored = {name: _role_fits(scorer, verbs, roles[name], nouns[name]) for name in nouns}
    fits = pl.DataFrame({f"{name}_fit": scored[name]["fit"] for name in nouns})
    fit = _event_fits(scorer, verbs, roles, nouns, fits)
    for name, own in scored.items():
        left_out = own["fit"].is_null() & nouns[name].is_not_null() & fit.is_not_null()
        notes += [own["note"], note_where(left_out, f"the fit leaves out the {name}")]
    no_noun = pl.DataFrame(nouns).select(pl.all_horizontal(pl.all().is_null())).to_series()
    notes.append(note_where(verbs.is_null(), "the verb is empty"))
    notes.append(note_where(no_noun & verbs.is_not_null(), "there is no noun to score"))
    return fits.with_columns(fit=fit, note=distinct_notes(*notes))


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


def _oblique_roles(
    store: Store, verbs: pl.Series, prepositions: pl.Series, nouns: dict[str, pl.Series]
) -> pl.Series:
    transitive = nouns.get("patient", verbs.clear(len(verbs))).is_not_null()
    return preposition_roles(store, verbs, prepositions, transitive)


def _role_fits(
    scorer: Scorer, verbs: pl.Series, roles: pl.Series, nouns: pl.Series
) -> pl.DataFrame:
    queries = pl.DataFrame({"verb": verbs, "role": roles, "noun": nouns})
    return fit_where_filled(scorer, queries)


def fit_where_filled(scorer: Scorer, queries: pl.DataFrame) -> pl.DataFrame:
    """`fit` and `note` for lemmas; both are null in a row that lacks its verb, role or noun."""
    asked = queries.drop_nulls().unique()
    fits = scorer.fit(asked) if asked.height else FITS.to_frame()
    known = asked.hstack(fits.select(FITS.names()).cast(FITS))
    return queries.join(known, on=queries.columns, how="left", maintain_order="left")[FITS.names()]


def _event_fits(
    scorer: Scorer,
    verbs: pl.Series,
    roles: dict[str, pl.Series],
    nouns: dict[str, pl.Series],
    fits: pl.DataFrame,
) -> pl.Series:
    """The default scorer judges an event whole. For any other, it is the mean of its roles."""
    fit = fits.mean_horizontal().alias("fit")
    several = fits.select(pl.sum_horizontal(pl.all().is_not_null()) > 1).to_series()
    if not isinstance(scorer, Default) or not several.any():
        return fit
    slots = roles.get(OBLIQUE, verbs.clear(len(verbs)))
    events = pl.DataFrame({"verb": verbs, **nouns, "slot": slots}).with_row_index().filter(several)
    for (slot,), group in events.group_by("slot"):
        event = group.drop("index", "slot", OBLIQUE, strict=False)
        if slot is not None:
            filled = [event[slot]] if slot in event.columns else []
            event = event.with_columns(pl.coalesce(*filled, group[OBLIQUE]).alias(slot))
        fit.scatter(group["index"], scorer.event_fit(event)["fit"])
    return fit
