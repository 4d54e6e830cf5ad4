"""Time the explorer's profiles over HTTP, for words that the server has not been asked before.

python benchmarks/explorer.py [--model DIR] [--words N]

The words are spread over the 3,000 commonest. The ten commonest verbs, such as "be", have
the most rows and are timed apart.

The front page, which does next to no work, is the baseline. CPU time is the server's, over all
its threads, and holds on a busy machine.
"""

import argparse
import re
import subprocess
import sys
import time
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import numpy as np
import polars as pl
import psutil

import selpref
from selpref.profiles import common_words
from selpref.store.counts import scan_triples

TARGET = 200  # ms


def timed(server, address):
    """The wall and CPU milliseconds of one request."""
    cpu, start = sum(server.cpu_times()[:2]), time.perf_counter()
    with build_opener(ProxyHandler({})).open(address) as response:
        response.read()
    return 1000 * (time.perf_counter() - start), 1000 * (sum(server.cpu_times()[:2]) - cpu)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--words", type=int, default=100)
    options = parser.parse_args()
    store = selpref.load(options.model).store
    views = {"front page": [""] * 10}
    for kind in ("verb", "noun"):
        words = common_words(store, kind)[50:3000]  # the server warms up on earlier ones
        ranks = np.unique(np.linspace(0, len(words) - 1, options.words).astype(int))
        views[kind] = [f"{kind}?{urlencode({'q': word})}" for word in words.gather(ranks)]
    verbs = scan_triples(store).group_by("verb").agg(pl.sum("count"))
    commonest = verbs.top_k(10, by="count").collect()["verb"]
    views["commonest verbs"] = [f"verb?{urlencode({'q': word})}" for word in commonest]

    command = [sys.executable, "-m", "selpref", "explore", "--port", "0", "--no-browser"]
    command += ["--model", options.model] if options.model else []
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = re.search(r"http://\S+", process.stderr.readline())[0]
            server = psutil.Process(process.pid)
            print(f"start: {time.perf_counter() - start:.1f} s")
            for view, paths in views.items():
                wall, cpu = np.array([timed(server, url + path) for path in paths]).T
                print(
                    f"{view}, {len(paths)} requests: median {np.median(wall):.0f} ms, "
                    f"slowest {wall.max():.0f} ms, {np.mean(wall < TARGET):.0%} under {TARGET} ms; "
                    f"CPU median {np.median(cpu):.0f} ms, most {cpu.max():.0f} ms"
                )
            print(f"memory: {server.memory_info().rss / 1e6:.0f} MB")
        finally:
            process.terminate()


if __name__ == "__main__":
    main()
