"""Time each feature through the shell, Python and the web page, at its usual size and ten times it.

python benchmarks/interfaces.py TEXT [FEATURE...]

TEXT is English prose of 100,000 words or more, which may be compressed. The shell starts cold;
Python and the page have been used once before, on other words.
"""

import io
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
import spacy
from xopen import xopen

import selpref
from selpref.corpus.download import default_pipeline
from selpref.explorer import create_app
from selpref.stimuli.english import everyday_verbs

model = selpref.load()
page = create_app(model).test_client()
nlp = spacy.load(default_pipeline(), exclude=["ner"])
nlp.add_pipe("selpref")
draw = random.Random(0)
NOUNS = model.scorer().vocabulary.familiar_nouns().head(3000).to_list()
with xopen(sys.argv[1], encoding="utf-8") as stream:
    WORDS = stream.read(2_000_000).split(" ")


def verbs(size):
    return pl.DataFrame({"verb": draw.sample(everyday_verbs(), size)})


def triples(size):
    cells = {"verb": everyday_verbs(), "role": ["agent", "patient"], "noun": NOUNS}
    table = pl.DataFrame({name: draw.choices(among, k=size) for name, among in cells.items()})
    return table.with_columns(rating=pl.Series([draw.randint(1, 7) for _ in range(size)]))


def wide(size):
    return triples(size).select("verb", agent=pl.col("noun").reverse(), patient="noun")


def draft(size):
    """Items of two sentences that differ in their object."""
    row = pl.int_range(pl.len())
    frame = pl.col("agent", "verb").gather(row // 2)
    return (wide(size).with_columns(frame)).select(
        item=row // 2,
        condition=pl.format("c{}", row % 2),
        sentence=pl.format("The {} will {} the {}.", "agent", "verb", "patient"),
    )


def text(size):
    start = draw.randrange(len(WORDS) - size)
    return " ".join(WORDS[start : start + size])


def upload(table):
    file = io.BytesIO(table.write_csv().encode()), "items.csv"
    return page.post("/items", data={"file": file}, follow_redirects=True)


def paste(prose):
    return page.post("/text", data={"text": prose}, follow_redirects=True)


def design(table):
    return page.get("/design", query_string={"items": ",".join(table["verb"])})


ROLES = {"agent": "agent", "patient": "patient"}
# name: its input, the usual size, and how to ask in the shell, in Python and on the page
FEATURES = {
    "Score triples": (triples, 1000, "score --file", model.score_table, upload),
    "Explain triples": (
        *(triples, 1000, "score --explain --file"),
        *(lambda table: model.score_table(table, explain=True), None),
    ),
    "Score wide rows": (
        *(wide, 1000, "score --agent agent --patient patient --file"),
        *(lambda table: model.score_wide(table, ROLES), upload),
    ),
    "Score sentences": (
        *(draft, 200, "score --sentence sentence --file", model.score_sentences),
        lambda table: upload(table.select("sentence")),
    ),
    "Check sentences": (
        *(draft, 80, "check --sentence sentence"),
        *(lambda table: model.check(table, sentence="sentence"), upload),
    ),
    "Design for verbs": (verbs, 30, "design --file", model.design, design),
    "Bias of verbs": (
        *(verbs, 30, "verbs --file"),
        *(lambda table: model.verb_bias(table["verb"].to_list()), None),
    ),
    "Evaluate ratings": (triples, 1000, "evaluate", model.evaluate, None),
    "Features of words": (text, 800, "extract --score", model.features, paste),
    "Pronouns in words": (text, 10_000, "resolve", selpref.resolve, None),
    "spaCy component on words": (text, 800, None, nlp, None),
}


def in_shell(command, given):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "input.txt" if isinstance(given, str) else "input.csv")
        file.write_text(given if isinstance(given, str) else given.write_csv(), "utf-8")
        arguments = [sys.executable, "-m", "selpref", *command.split(), file]
        subprocess.run(arguments, check=True, capture_output=True)


def timed(ask, make, size):
    given, start = make(size), time.perf_counter()
    answer = ask(given)
    seconds = time.perf_counter() - start
    if (status := getattr(answer, "status_code", 200)) != 200:
        sys.exit(f"the page answered {status}")
    return seconds


def cell(ask, make, size, *, warm):
    if warm:
        ask(make(size))
    usual, tenfold = timed(ask, make, size), timed(ask, make, 10 * size)
    return f"{usual:.2f}, {tenfold:.2f} ({tenfold / usual:.1f}×)"


print("| Feature | Usual size | Shell | Python | Page |\n|---|--:|---|---|---|")
for name, (make, size, command, python, web) in FEATURES.items():
    if sys.argv[2:] and name not in sys.argv[2:]:
        continue
    shell = command and cell(lambda given, c=command: in_shell(c, given), make, size, warm=False)
    cells = [shell, *(ask and cell(ask, make, size, warm=True) for ask in (python, web))]
    print(f"| {name} | {size:,} | {' | '.join(found or '' for found in cells)} |", flush=True)
