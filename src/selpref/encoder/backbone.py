"""Run the one backbone, RoBERTa-base in integers, with any of its adapters."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import onnxruntime
import polars as pl
from numpy.typing import NDArray

from selpref.encoder.pieces import Pieces
from selpref.encoder.weights import FOLDER, Arrays, read_arrays

_BATCH_PIECES = 128  # enough to pay for fetching the weights, and few enough to stay in the cache
_MOST_THREADS = 8


class Adapter:
    """The backbone as one job uses it: a low-rank change to each layer, and a linear head."""

    def __init__(self, job: str) -> None:
        stored = read_arrays(FOLDER / f"{job}.parquet")
        self._head = stored.pop("head").astype(np.float64), stored.pop("head.bias")
        self._changes = {
            name: array * stored[f"{name}.steps"]
            for name, array in stored.items()
            if array.dtype == np.int8
        }
        self._session = _session()

    def outputs(self, texts: Sequence[Pieces]) -> Iterator[tuple[int, NDArray[np.float64]]]:
        """Each text's place and its outputs, a row a piece. Texts come in no set order.

        A batch has texts of one length and runs in one thread, so nothing is padded and every sum
        is taken in one order: a text's outputs are the same to the last bit in any company.
        """
        by_length = defaultdict(list)
        for place, text in enumerate(texts):
            by_length[len(text.ids)].append(place)
        batches = [
            places[start : start + size]
            for length, places in by_length.items()
            for size in [-(-_BATCH_PIECES // length)]
            for start in range(0, len(places), size)
        ]
        pool = ThreadPoolExecutor(min(pl.thread_pool_size(), _MOST_THREADS))
        try:
            done = pool.map(self._run, ([texts[place] for place in batch] for batch in batches))
            for batch, outputs in zip(batches, done, strict=True):
                yield from zip(batch, outputs, strict=True)
        finally:
            pool.shutdown(cancel_futures=True)

    def _run(self, texts: Sequence[Pieces]) -> NDArray[np.float64]:
        ids = np.array([text.ids for text in texts], np.int64)
        (states,) = self._session.run(None, {"ids": ids, **self._changes})
        weights, bias = self._head
        return np.asarray(np.einsum("tpd,od->tpo", states.astype(np.float64), weights) + bias)


@cache
def _session() -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # batches differ in shape
    arrays: Arrays = {}
    for path in sorted(FOLDER.glob("backbone-*.parquet")):
        arrays |= read_arrays(path)
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays.values()]
    options.add_external_initializers(list(arrays), values)
    graph = os.fspath(FOLDER / "backbone.onnx")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
