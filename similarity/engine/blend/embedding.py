"""A short vector for each item, from its listeners and its tags together."""

from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from similarity.engine.arrays import Floats
from similarity.engine.cores import core_count, on_all_cores

DIMENSIONS = 96
ROUNDS = 3
TAG_SHARE = 0.6


def embed(likes: sparse.csr_array, tags: sparse.csr_array) -> Floats:
    """Rows of length 1 or 0, by a truncated SVD that subspace iteration finds.

    Both matrices have rows of length 1 at most. Two items come out close when their listeners and
    tags go together elsewhere in the catalogue, even if they share none.
    """
    by_item = sparse.hstack([likes, tags * TAG_SHARE], format="csr", dtype=np.float32)
    rows, columns = _bands(by_item), _bands(by_item.T.tocsr())
    items = by_item.shape[0]
    basis = np.random.default_rng(0).standard_normal((items, min(DIMENSIONS, items)), np.float32)
    for _ in range(ROUNDS):
        spread = _product(rows, _product(columns, basis))
        powers, turn = np.linalg.eigh((spread.T @ spread).astype(np.float64))
        real = powers > 1e-6 * powers.max(initial=0)  # In a matrix of low rank, the rest is noise.
        basis = spread @ (turn[:, real] / np.sqrt(powers[real])).astype(np.float32)
    vectors: Floats = basis * (powers[real] ** 0.25).astype(np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-20))
    return vectors


def _bands(matrix: sparse.csr_array) -> list[sparse.csr_array]:
    """Runs of rows with about as many entries each, one for each core."""
    cuts = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, core_count() + 1)[1:-1])
    return [matrix[start:stop] for start, stop in pairwise([0, *cuts, matrix.shape[0]])]


def _product(bands: list[sparse.csr_array], dense: Floats) -> Floats:
    return np.concatenate(on_all_cores(partial(sparse.csr_array.dot, other=dense), bands))
