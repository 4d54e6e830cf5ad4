"""The speed of sentence ratings. Usage: python benchmarks/encoder.py

With PyTorch and Transformers installed, the same backbone is timed in float32 too.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

ALL_CORES = dict(os.environ)
os.environ["POLARS_MAX_THREADS"] = "1"  # which is also the number of the encoder's threads

import polars as pl  # noqa: E402

import selpref  # noqa: E402
from selpref.items.scoring import sentence_fits  # noqa: E402
from selpref.stimuli.english import everyday_verbs, noun_classes  # noqa: E402

scorer, draw = selpref.load().scorer(), random.Random(0)
FRAMES = {
    "short": "The {} will {} the {}.",
    "longer": "On most mornings of the year, the {} will {} the {} before anyone else arrives.",
}


def sentences(frame, size):
    nouns, verbs = list(noun_classes()), everyday_verbs()
    words = ((draw.choice(nouns), draw.choice(verbs), draw.choice(nouns)) for _ in range(size))
    return [FRAMES[frame].format(*three) for three in words]


def rate(work, texts):
    work(texts[:20])
    start = time.perf_counter()
    work(texts[20:])
    return len(texts[20:]) / (time.perf_counter() - start)


def in_float32(texts):
    """RoBERTa-base as it is usually run, in batches of sentences of a like length."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    tokenise = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    model = AutoModel.from_pretrained("FacebookAI/roberta-base").eval()

    @torch.inference_mode()
    def work(texts):
        texts = sorted(texts, key=lambda text: len(tokenise.encode(text)))
        for start in range(0, len(texts), 32):
            model(**tokenise(texts[start : start + 32], padding=True, return_tensors="pt"))

    return rate(work, texts)


def cold(size):
    """The whole command, parse and all, on every core: seconds, and peak memory in GB."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "items.csv")
        pl.DataFrame({"sentence": sentences("short", size)}).write_csv(file)
        command = [sys.executable, "-m", "selpref", "score", "-f", file, "--sentence", "sentence"]
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=ALL_CORES)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


if __name__ == "__main__":
    for size in (200, 2000):
        print("{:,} rows from cold: {:.1f} s, {:.2f} GB".format(size, *cold(size)))
    for frame in FRAMES:
        texts = sentences(frame, 520)
        ours = rate(lambda some: sentence_fits(scorer, pl.Series(some)), texts)
        ratio = f", {ours / in_float32(texts[:212]):.1f}× float32" if find_spec("torch") else ""
        print(f"{len(texts[0].split())} words: {ours:.0f} sentences a second on one core{ratio}")
