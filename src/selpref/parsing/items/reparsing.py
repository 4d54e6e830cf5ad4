"""Parse items so that what is implausible is still read as it is written.

A parser leans on what words usually do: it takes "The steak ate ..." for a compound. So a parse
that breaks a rule of grammar is tried again with plain words standing in for the nouns and for a
likely verb, and the parse with the fewest faults is kept. Plausibility has no part in the choice.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import polars as pl

from selpref.parsing.items.attachments import settle_attachments
from selpref.parsing.items.faults import count_faults
from selpref.parsing.items.word_classes import Word, describe_words
from selpref.parsing.protocol import Parser
from selpref.parsing.raw import finish, renumbered
from selpref.parsing.tokens import parser_for
from selpref.schemas import PASSAGES
from selpref.store import Store

_CANDIDATES = 3  # words that are tried as the verb
_AUXILIARIES = ("be", "have", "get")
_TAKE_A_BASE = ("do", "to")
_DETERMINERS = ("DT", "WDT", "PRP$", "WP$", "POS")
_HYPHEN = "\u2011"
_FORMS = ("base", "s", "ing", "past", "participle")
_VERB = dict(zip(_FORMS, ("steal", "steals", "stealing", "stole", "stolen"), strict=True))
_GIVING = dict(zip(_FORMS, ("give", "gives", "giving", "gave", "given"), strict=True))


def parse_items(
    store: Store, texts: pl.Series, verbs: pl.Series, parser: str | Path | None
) -> pl.DataFrame:
    """The tokens of each text, with its row as `item`. `verbs` may name a verb in each.

    `critical` marks the named verb, and `faults` counts what is still wrong with the item.
    """
    parsing = parser_for("each sentence", store.language, parser)
    return settle_attachments(store, _best_parses(parsing, store, texts, verbs))


def _best_parses(parser: Parser, store: Store, texts: pl.Series, verbs: pl.Series) -> pl.DataFrame:
    raw = _parse(parser, texts)
    words = describe_words(store, raw, verbs)
    best = _judged(raw, words)
    if parser.language != "en":
        return best.with_columns(faults=0)
    suspects = words.filter(best["faults"] > 0)
    variants = [
        (item, text)
        for (item,), rows in suspects.group_by("item", maintain_order=True)
        for text in _variants([Word(*row) for row in rows.select(Word._fields).iter_rows()])
    ]
    if not variants:
        return best
    items, variant_texts = (pl.Series(column) for column in zip(*variants, strict=True))
    again = _restored(_parse(parser, variant_texts), items, suspects)
    return _fewest_faults(best, _judged(*again))


def _parse(parser: Parser, texts: pl.Series) -> pl.DataFrame:
    """The raw parses, in which "grown-up" is one word: spaCy splits at no non-breaking hyphen."""
    joined = texts.str.replace_all(r"\b-\b", _HYPHEN)
    passages = pl.DataFrame({"text": joined}).with_row_index("document").drop_nulls()
    passages = passages.with_columns(offset=0).select(PASSAGES.names()).cast(PASSAGES)
    raw = parser.parse_raw(passages)
    return raw.with_columns(pl.col("form", "lemma").str.replace_all(_HYPHEN, "-"))


def _judged(raw: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    tokens = finish(raw).hstack(words.select("item", "critical", "verbal", "uses"))
    return tokens.with_columns(faults=count_faults(tokens))


def _restored(
    raw: pl.DataFrame, items: pl.Series, words: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The variants' parses with their items' own words back in place, and those words."""
    place = pl.int_range(pl.len())
    raw = raw.with_columns(
        item=pl.lit(items).gather(pl.col("document").cast(pl.Int64)),
        place=place.over("document"),
        length=pl.len().over("document"),
    )
    words = words.with_columns(place=place.over("item"), length=pl.len().over("item"))
    both = raw.join(words, on=["item", "place", "length"], suffix="_own", maintain_order="left")
    replaced = pl.col("form") != pl.col("form_own")
    as_verb = pl.col("tag").str.starts_with("VB")
    own = pl.when(as_verb).then("verb").otherwise("lemma_own")
    both = both.with_columns(
        lemma=pl.when(replaced).then(own).otherwise("lemma"),
        form="form_own",
    )
    return both.select(raw.columns[:-3]), both


def _fewest_faults(first: pl.DataFrame, variants: pl.DataFrame) -> pl.DataFrame:
    """Each item's best parse; of equals, the earliest."""
    parses = pl.concat([first.with_columns(document="-" + pl.col("document")), variants])
    best = pl.col("document").gather(pl.col("faults").arg_min()).first().over("item")
    kept = parses.filter(pl.col("document") == best).sort("item", maintain_order=True)
    return renumbered(kept)


def _variants(words: list[Word]) -> Iterator[str]:
    """An item with plain words for its nouns, and in turn for each word that may be its verb."""
    places = range(len(words))
    possible = [at for at in places if words[at].may_be_verb and not _after_determiner(words, at)]
    if possible[:1] == [0] and not words[0].critical and not words[0].tag.startswith("VB"):
        del possible[0]
    sure = {at for at in possible if words[at].critical or words[at].verbal > 0.9}
    tagged = sure | {at for at in possible if words[at].tag.startswith("VB")}
    possible.sort(key=lambda at: (not words[at].critical, -words[at].verbal))
    named = {at for at in possible if words[at].critical}
    tries: list[tuple[set[int], dict[int, str]]] = [(tagged, {})] if tagged else []
    for at in possible[:_CANDIDATES]:
        for verb in _stand_ins(words, at):
            tries += [(others | {at}, {at: verb}) for others in (tagged, sure, named)]
    for pair in pairwise(sorted(possible[:_CANDIDATES])):  # a clause within a clause
        second = _stand_ins(words, pair[1])[0]
        for first in _stand_ins(words, pair[0]):
            tries.append((sure | {*pair}, dict(zip(pair, (first, second), strict=True))))
    texts = []
    for verbs, stand_ins in tries:
        forms = [word.form for word in words]
        for at, form in (_plain_nouns(words, verbs) | stand_ins).items():
            forms[at] = form if at else form.capitalize()
        texts.append(
            "".join(" " * word.spaced + form for word, form in zip(words, forms, strict=True))
        )
    yield from dict.fromkeys(texts)


def _after_determiner(words: list[Word], at: int) -> bool:
    return at > 0 and words[at - 1].opens_phrase


def _stand_ins(words: list[Word], at: int) -> list[str]:
    """Verbs that are nothing else, in the forms that a word may have."""
    word = words[at]
    verb = _GIVING if word.dative else _VERB
    form = word.form.lower()
    before = next((w for w in reversed(words[:at]) if not w.adverb), word)
    if form != word.verb and form.endswith(("s", "ing")):
        return [verb["s" if form.endswith("s") else "ing"]]
    if before.lemma in _AUXILIARIES:
        return [verb["participle"]]
    asks = words[-1].form == "?" and any(w.lemma == "do" or w.tag == "MD" for w in words[:at])
    if form == word.verb and (asks or before.lemma in _TAKE_A_BASE or before.tag == "MD"):
        return [verb["base"]]
    return [verb["past"], verb["participle"]]


def _plain_nouns(words: list[Word], verbs: set[int]) -> dict[int, str]:
    """Stand-ins for each run of nouns and their modifiers: "old old man"."""
    runs: list[list[int]] = []
    for at, word in enumerate(words):
        inside = word.open or (_after_determiner(words, at) and word.form[0].isalpha())
        if at in verbs or not inside:
            continue
        if runs and runs[-1][-1] == at - 1 and not word.name:
            runs[-1].append(at)
        else:
            runs.append([at])
    plain: dict[int, str] = {}
    for run in runs:
        determined = run[0] > 0 and words[run[0] - 1].tag in _DETERMINERS
        heads = [at for at in run if words[at].nominal > 0.3] or run[-1:] * determined
        if not heads or words[heads[-1]].time:
            continue
        head = words[heads[-1]]
        plural = head.form.endswith("s") and head.lemma != head.form.lower()
        noun = "men" if plural or not determined else "man"
        plain |= {at: "old" for at in run if at < heads[-1]}
        plain[heads[-1]] = "John" if head.name else noun
    return plain
