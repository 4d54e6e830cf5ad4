"""Dense vectors from counts: positive PMI, reduced by a singular value decomposition."""

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from selpref.scorers.arrays import Matrix

if TYPE_CHECKING:
    from scipy.sparse import csr_array


_SMOOTHING = 0.75  # of the contexts' frequencies, after Levy, Goldberg & Dagan (2015)


def unit(vectors: NDArray[Any]) -> Matrix:
    """Each row at length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-6), np.float32)


def principal_rows(matrix: "csr_array", rank: int, power: float = 1.0) -> Matrix:
    """U Σ^power of a matrix's truncated SVD, by seeded subspace iteration."""
    size = min(rank + 16, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], size), np.float32)
    for _ in range(4):
        basis = matrix @ (matrix.T @ basis)
        # Orthonormal through the small Gram matrix, which is far quicker than a tall QR.
        basis = basis @ _principal_axes(basis, -1)
    axes = _principal_axes(matrix.T @ basis, power)[:, :rank]
    return np.asarray(basis @ axes, np.float32)


def _principal_axes(matrix: Matrix, power: float) -> Matrix:
    """V Σ^power of a tall matrix, largest first, without the axes that rounding made."""
    precise = matrix.astype(np.float64)
    squares, axes = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(squares > 1e-12 * squares.max(initial=0))[::-1]
    return np.asarray(axes[:, kept] * squares[kept] ** (power / 2), np.float32)


def ppmi_vectors(cells: pl.DataFrame, words: int, rank: int) -> Matrix:
    """A unit vector for each of `words` rows, from counts by `row` and `column` number."""
    from scipy.sparse import csr_array

    if cells.is_empty():
        return np.zeros((words, 1), np.float32)
    matrix = csr_array(
        (cells["count"].cast(pl.Float64), (cells["row"], cells["column"])),
        shape=(words, int(cells["column"].to_numpy().max()) + 1),
    )
    contexts = matrix.sum(axis=0) ** _SMOOTHING
    lengths = np.diff(matrix.indptr)
    expected = np.repeat(matrix.sum(axis=1), lengths) * contexts[matrix.indices] / contexts.sum()
    # log(1 + x) is PMI where that is large, and stays positive in the smallest corpus.
    matrix.data = np.log1p(matrix.data / expected) * matrix.data / (matrix.data + 1)
    norms = np.sqrt((matrix * matrix).sum(axis=1))
    matrix.data /= np.repeat(np.sqrt(norms), lengths)
    return unit(principal_rows(matrix.astype(np.float32), rank, 0.5))
