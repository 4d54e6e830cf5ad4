"""How well sentences are read and scored, and how fast.

python benchmarks/sentences.py [REVERSALS.csv]

The file has `item`, `voice`, `nouns`, `sentence` and `typical`. Without it, only the readings and
the speed are measured.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import selpref
from selpref.items import read_sentences, score_sentences

OTHER = ("recipient", "instrument", "location", "oblique")
TEMPLATES = {
    "past": "The {agent} {past} the {patient}.",
    "present": "The {agent} {present} the {patient}.",
    "passive": "The {patient} was {past} by the {agent}.",
    "subject relative": "The {agent} that {past} the {patient} crossed the street.",
    "object relative": "The {patient} that the {agent} {past} crossed the street.",
    "reduced relative": "The {patient} {past} by the {agent} crossed the street.",
}


def reversals(scorer, path):
    scored = score_sentences(scorer, pl.read_csv(path))
    fit, typical = pl.col("fit"), pl.col("typical") == 1
    lead = fit.filter(typical).first() - fit.filter(~typical).first()
    pairs = scored.group_by("nouns", "item", "voice").agg(win=(lead.sign().fill_null(0) + 1) / 2)
    for nouns, n, wins in (
        pairs.group_by("nouns").agg(pl.len(), pl.mean("win")).sort("nouns").rows()
    ):
        print(f"{nouns}: the plausible sentence wins in {wins:.1%} of {n} pairs")
    voices = scored.group_by("item", "typical").agg(
        n=pl.len(), same=(fit.max() - fit.min() < 1e-9) & ~fit.has_nulls()
    )
    same = voices.filter(n=2)["same"].fill_null(False)
    print(f"an active and its passive have the same fit in {same.mean():.1%} of {len(same)} cases")


def written(scorer):
    """Sentences of many constructions, each with its reading."""
    cases = pl.read_csv(Path(__file__).with_name("sentence-readings.tsv"), separator="\t")
    read = read_sentences(scorer, cases, verb="named")
    other = pl.concat_str(
        (role + "=" + pl.col(role) for role in OTHER), separator=" ", ignore_nulls=True
    )
    found = read.select("verb", "agent", "patient", other.replace("", None)).rows()
    wrong = [
        (case[0], row) for case, row in zip(cases.rows(), found, strict=True) if case[2:] != row
    ]
    print(f"written cases: {cases.height - len(wrong)} of {cases.height} are read right")
    for sentence, row in wrong:
        print("   ", sentence, row)


def random_events(model, size, seed=0):
    """Regular transitive verbs, each with two nouns drawn at random: nearly all are implausible."""
    rng = np.random.default_rng(seed)
    verbs = model.store.table("triples").filter(slot="obj", pos="VERB").group_by("verb").len()
    verb = pl.col("verb")
    forms = model.store.table("words").filter(upos="VERB")["form"].implode()
    verbs = (
        verbs.filter(verb.str.contains("^[a-z]{3,}$"), ~verb.str.ends_with("ee"))
        .sort("len", "verb", descending=True)
        .head(1500)
        .select(verb, past=verb.str.strip_suffix("e") + "ed", present=verb + "s")
        .filter(pl.col("past").is_in(forms), pl.col("present").is_in(forms))
    )
    vocabulary = model.scorer().vocabulary
    verbs = verbs.filter(verb == vocabulary.verbs(verbs["past"], inflected=True)["word"])
    nouns = vocabulary.familiar_nouns().head(5000)
    return verbs[rng.integers(verbs.height, size=size)].with_columns(
        agent=nouns[rng.integers(len(nouns), size=size)],
        patient=nouns[rng.integers(len(nouns), size=size)],
    )


def generated(model, size=300):
    events = random_events(model, size)
    lemmas = {r: model.scorer().vocabulary.nouns(events[r])["word"] for r in ("agent", "patient")}
    for name, template in TEMPLATES.items():
        table = events.with_columns(sentence=pl.Series(_fill(template, events)))
        read = read_sentences(model.scorer(), table, verb="past" if "relative" in name else None)
        right = read["verb"].eq_missing(events["verb"])
        for role, nouns in lemmas.items():
            right &= read[role].eq_missing(nouns)
        print(f"random words, {name}: {right.mean():.1%} of {size} are read right")


def _fill(template, events):
    return [template.format(**row) for row in events.iter_rows(named=True)]


def speed(model, size=1000):
    """A new process, against one that only loads spaCy's pipeline and parses."""
    events = random_events(model, size, seed=1)
    sentences = _fill(TEMPLATES["past"], events[::2]) + _fill(TEMPLATES["passive"], events[1::2])
    stock = (
        "import spacy, sys; from selpref.corpus.download import default_pipeline as path; "
        "list(spacy.load(path()).pipe(open(sys.argv[1], encoding='utf-8')))"
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "items.csv")
        pl.DataFrame({"sentence": sentences}).write_csv(file)
        ours = _seconds("-m", "selpref", "score", "--file", file, "--sentence", "sentence")
        theirs = _seconds("-c", stock, file)
    print(f"{size:,} sentences from a cold start: {ours:.1f} s ({ours / theirs:.2f}× spaCy alone)")


def _seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


if __name__ == "__main__":
    model = selpref.load()
    for path in sys.argv[1:]:
        reversals(model.scorer(), path)
    written(model.scorer())
    generated(model)
    speed(model)
