"""Accuracy of sense and type choice. Usage: python benchmarks/senses.py SEMCOR [--model DIR]

SEMCOR is NLTK's `semcor` folder. Settings were chosen on its part `brown1`; `brown2` is reported.
"""

import argparse
import zlib
from pathlib import Path

import polars as pl
from lxml import etree

import selpref
from selpref.arguments import extract_arguments
from selpref.lexicon.senses import guess_types, rank_senses, slots_filled
from selpref.parsing.tokens import text_tokens
from selpref.wordnet import WordNet

ROLES = {"subj": "agent", "obj": "patient", "iobj": "recipient"}


def read_semcor(folder):
    """Each tagged common noun that heads a core argument: verb, role, word, and its sense."""
    texts, tagged = [], []
    for file in sorted(folder.glob("tagfiles/*.xml")):
        text = ""
        for sentence in etree.parse(file).iter("s"):
            for word in sentence:
                start = len(text)
                text += word.text.replace("_", " ") + " "
                if word.get("pos") == "NN" and word.get("wnsn", "").isdigit():
                    place = str(len(texts) + 1), start, len(text)
                    tagged.append((*place, word.get("lemma"), int(word.get("wnsn"))))
            text += "\n\n"
        texts.append(text)
    tokens = text_tokens(texts)
    found = extract_arguments(tokens).filter(pl.col("pos") == "VERB", pl.col("slot").is_in(ROLES))
    found = found.select("verb", role=pl.col("slot").replace(ROLES)).hstack(
        tokens.select("document", "start")[found["filler"]]
    )
    gold = pl.DataFrame(tagged, ["document", "start", "end", "word", "sense"], orient="row")
    spans = gold.with_columns(start=pl.int_ranges("start", "end")).explode("start")
    return found.join(spans, ["document", "start"]).select("verb", "role", "word", "sense")


def check_senses(types, items):
    senses = WordNet.of(types.store).senses.rename({"lemma": "word"}).cast({"sense": pl.Int64})
    senses = senses.with_columns(
        choices=pl.len().over("word"), first=pl.first("synset").over("word")
    )
    items = items.join(senses, ["word", "sense"]).filter(pl.col("choices") > 1)
    for name, rows in (("all", items), ("objects", items.filter(role="patient"))):
        ours, blind = (
            rank_senses(types, rows, frequency=frequency).with_columns(
                pl.col("probability").round(9), gold=pl.lit(rows["synset"]).gather("row")
            )
            for frequency in (True, False)
        )
        print(
            f"{name} (n = {rows.height}): {_accuracy(ours):.1%}; "
            f"the first sense {(rows['sense'] == 1).mean():.1%}. With no sense frequencies "
            f"{_accuracy(blind):.1%}; a random sense {(1 / rows['choices']).mean():.1%}"
        )


def _accuracy(ranked):
    """Senses that tie for the top share the answer."""
    top = ranked.filter(pl.col("probability") == pl.col("probability").max().over("row"))
    return top.group_by("row").agg((pl.col("synset") == pl.col("gold")).mean())["synset"].mean()


def check_guesses(types, half):
    """Hide nouns that have one super type, and guess it from the slots that they fill."""
    nouns = types.store.table("lemmas").filter(pl.col("upos") == "NOUN")
    for least, most in ((5, 19), (20, 200)):
        words = nouns.filter(pl.col("count").is_between(least, most))["lemma"]
        words = [word for word in words if zlib.crc32(word.encode()) % 8 == half]
        shares = types.shares(pl.DataFrame({"word": words, "kind": "common"}))
        gold = shares.group_by("word").agg(gold=pl.col("type").replace(types.raised).unique())
        gold = gold.filter(pl.col("gold").list.len() == 1).explode("gold")
        guesses = guess_types(types, slots_filled(types, gold["word"].to_list()))
        best = guesses.group_by("word").agg(pl.col("type").first(), three=pl.col("type").head(3))
        rows = gold.join(best, "word", "left")
        first, three = rows.select(
            (pl.col("type") == pl.col("gold")).sum() / pl.len(),
            pl.col("three").list.contains(pl.col("gold")).sum() / pl.len(),
        ).row(0)
        commonest = rows["gold"].value_counts()["count"].max() / rows.height
        print(
            f"types of nouns seen {least}-{most} times (n = {rows.height}): {first:.1%}, "
            f"in the top three {three:.1%}; the commonest type {commonest:.1%}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semcor", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--dev", action="store_true", help="use the data that settings come from")
    arguments = parser.parse_args()
    types = selpref.load(arguments.model).types()
    check_senses(types, read_semcor(arguments.semcor / ("brown1" if arguments.dev else "brown2")))
    check_guesses(types, int(arguments.dev))


if __name__ == "__main__":
    main()
