"""Speed, scaling and memory of `selpref build`. Usage: python benchmarks/build.py CORPUS CONLLU

CORPUS is a folder of plain text with a paragraph on each line, and CONLLU an English treebank.
Each side runs as a new process with one thread, pinned to its cores, and is timed from start to
end. Needs the `benchmarks` extra, and Linux or Windows (macOS cannot pin a process).
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil
from xopen import xopen

from selpref.corpus.download import default_pipeline
from selpref.pipeline.executors import ONE_THREAD
from selpref.store import Store

SELPREF = "from selpref.cli import main; main()"
STOCK = """
import sys, spacy
from textacy.extract import subject_verb_object_triples
nlp = spacy.load(sys.argv[1], exclude=["ner"])
with open(sys.argv[2], encoding="utf-8") as lines:
    for doc in nlp.pipe(line.strip() for line in lines if line.strip()):
        list(subject_verb_object_triples(doc))
"""
READ_CONLLU = """
import sys, conllu
with open(sys.argv[1], encoding="utf-8") as lines:
    for sentence in conllu.parse_incr(lines):
        pass
"""


class Cost(NamedTuple):
    seconds: float
    parent: float  # peak memory of the main process, in GB
    worker: float  # and of the largest worker


def measure(code, *arguments, cores=1):
    """Run Python code on so many cores."""
    own = psutil.Process()
    allowed = own.cpu_affinity()
    if len(allowed) < cores:
        sys.exit(f"this needs {cores} cores")
    own.cpu_affinity(allowed[:cores])  # which the child inherits
    started = time.perf_counter()
    process = psutil.Popen([sys.executable, "-c", code, *arguments], env=os.environ | ONE_THREAD)
    own.cpu_affinity(allowed)
    parent = worker = 0
    while True:
        with suppress(psutil.NoSuchProcess):
            parent = max(parent, process.memory_info().rss)
            worker = max([worker, *(child.memory_info().rss for child in process.children())])
        with suppress(psutil.TimeoutExpired):
            if status := process.wait(0.1):
                raise subprocess.CalledProcessError(status, code)
            return Cost(time.perf_counter() - started, parent / 1e9, worker / 1e9)


class Benchmark:
    def __init__(self, options, scratch):
        self.options, self.scratch, self.model = options, scratch, scratch / "model"
        self.sample, self.built = cache(self._sample), cache(self.build)

    def _sample(self, words):
        """One file with an equal share of the words from each of the corpus's files."""
        files, path = sorted(self.options.corpus.iterdir(), key=os.path.getsize), f"{words}.txt"
        written = 0
        with (self.scratch / path).open("w", encoding="utf-8") as out:
            for number, file in enumerate(files):
                goal = written + (words - written) / (len(files) - number)
                with xopen(file, encoding="utf-8", threads=0) as lines:
                    while written < goal and (line := lines.readline()):
                        out.write(line)
                        written += len(line.split())
                out.write("\n\n")
        if written < words:
            sys.exit(f"this needs {words:,} words, and the corpus has {written:,}")
        return self.scratch / path

    def build(self, corpus, workers, *options):
        """The cost of a build, and how many words it read."""
        arguments = ["build", corpus, "-o", self.model, "--replace", f"--workers={workers}"]
        cost = measure(SELPREF, *arguments, *options, cores=workers)
        return cost, Store(self.model).manifest["totals"]["words"]

    def text(self):
        sample = self.sample(self.options.words)
        ours, words = self.built(sample, 1)
        stock = measure(STOCK, default_pipeline(), sample)
        compare(f"Raw text, {words:,} words, one core", words, ours, stock, "spaCy and textacy")

    def conllu(self):
        content, file = self.options.conllu.read_bytes(), self.scratch / "sample.conllu"
        _, words = self.build(self.options.conllu, 1)
        with file.open("wb") as out:
            out.writelines([content] * -(-self.options.words // words))
        reading = measure(READ_CONLLU, file)
        for cores in (1, 2):
            ours, words = self.build(file, cores)
            title = f"CoNLL-U repeated to {words:,} words, {cores} core(s)"
            compare(title, words, ours, reading, "only reading it with conllu")

    def workers(self):
        sample = self.sample(self.options.words)
        (one, words), (two, _) = self.built(sample, 1), self.built(sample, 2)
        compare(f"Two workers, one file of {words:,} words", words, two, one, "one worker")

    def whole(self):
        """Memory and disk for the whole corpus, and its time beside that of a tenth of it."""
        parses = self.scratch / "parses"
        cost, words = self.build(self.options.corpus, 2, "--keep-parses", parses)
        print(
            f"Whole corpus, {words:,} words, two workers: {cost.seconds:.0f} s; at most "
            f"{cost.worker:.2f} GB a worker and {cost.parent:.2f} GB to add up and train"
        )
        for title, folder in (("Kept parses", parses), ("Model", self.model)):
            size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
            print(f"{title}: {size / 1e6:,.0f} MB, {size / words:.1f} bytes a word", flush=True)
        small, fewer = self.build(self.sample(words // 10), 2, "--keep-parses", self.scratch / "p")
        print(f"{words / fewer:.1f}× the words: {cost.seconds / small.seconds:.1f}× the time")


def compare(title, words, ours, other, name):
    print(
        f"{title}: {words / ours.seconds:,.0f} words/s, {other.seconds / ours.seconds:.2f}× "
        f"{name} ({words / other.seconds:,.0f} words/s)",
        flush=True,
    )


def main():
    parts = ["text", "conllu", "workers", "whole"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("conllu", type=Path)
    parser.add_argument("--words", type=int, default=5_000_000, help="the size of the samples")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    default_pipeline()  # so that no download is timed
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for part in options.parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
