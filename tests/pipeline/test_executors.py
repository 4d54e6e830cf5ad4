"""Real worker processes, local and under a Dask scheduler on this machine."""

import subprocess
import sys

import psutil
import pytest

from selpref.errors import SelprefError
from selpref.pipeline import build, build_model

SCRIPT = """
import psutil, selpref.corpus.conllu, selpref.pipeline.build
selpref.corpus.conllu.BLOCK_BYTES, selpref.pipeline.build._POOL_SECONDS = 4000, 0
print("started", flush=True)

def die(state):
    if state.shards == 2:
        print(*(child.pid for child in psutil.Process().children()), flush=True)
        psutil.Process().kill()

selpref.build("corpus/*.conllu", "m", workers=2, progress=die)
"""


def test_two_workers_count_as_one_does(corpus, tmp_path, content):
    build_model(corpus, tmp_path / "one", workers=1)
    build_model(corpus, tmp_path / "two", workers=2)
    assert content(tmp_path / "two") == content(tmp_path / "one")


def test_a_small_corpus_starts_no_pool(tmp_path, monkeypatch):
    monkeypatch.delattr(build, "local_workers")
    (tmp_path / "a.txt").write_text("Dogs chase cats.", "utf-8")
    assert build_model(tmp_path / "a.txt", tmp_path / "m", workers=8).words == 3


def test_a_dead_worker_ends_the_run_with_a_name(corpus, tmp_path):
    def kill(state):
        if state.shards == 1:
            children = psutil.Process().children()
            next(child for child in children if "popen_loky" in str(child.cmdline())).kill()

    with pytest.raises(SelprefError, match=r"a worker died while reading .*\d\d\.conllu"):
        build_model(corpus / "*.conllu", tmp_path / "m", workers=2, progress=kill)
    assert build_model(corpus / "*.conllu", tmp_path / "m", workers=1).resumed


def test_a_killed_script_leaves_no_workers_and_resumes(corpus, tmp_path, content, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "script.py").write_text(SCRIPT, "utf-8")
    # This returns only when all that share the script's output have ended.
    script = subprocess.run(
        [sys.executable, "script.py"], capture_output=True, text=True, timeout=120
    )
    started, children = script.stdout.splitlines()  # once, although the script has no main guard
    assert started == "started"
    assert len(children.split()) >= 2
    assert build_model("corpus/*.conllu", "m", workers=1).resumed >= 2
    build_model("corpus/*.conllu", "whole", workers=1)
    assert content(tmp_path / "m") == content(tmp_path / "whole")


def test_a_cluster_survives_the_loss_of_a_worker(corpus, tmp_path, content):
    distributed = pytest.importorskip("distributed")
    build_model(corpus, tmp_path / "local", workers=1)
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 0}
    with distributed.LocalCluster(**options) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            build_model(
                corpus,
                tmp_path / "dask",
                scheduler=cluster.scheduler_address,
                progress=lambda state: state.shards == 2 and workers[0].kill(),
            )
            assert len(cluster.scheduler.workers) == 1
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert content(tmp_path / "dask") == content(tmp_path / "local")
