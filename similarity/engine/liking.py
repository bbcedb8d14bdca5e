"""Taking listeners out of a matrix of ratings, and counting those who like two items."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from similarity.engine.arrays import Floats, Ints, Longs

MOST_CELLS = 2**22


def only_entries(matrix: sparse.csr_array, kept: NDArray[np.bool_]) -> sparse.csr_array:
    """The matrix with only some of its stored entries. A stored 0 that is kept stays stored."""
    starts = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr].astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)


def only_listeners(matrix: sparse.csr_array, kept: NDArray[np.bool_]) -> sparse.csr_array:
    return only_entries(matrix, kept[matrix.indices])


def only_items(matrix: sparse.csr_array, kept: NDArray[np.bool_]) -> sparse.csr_array:
    return only_entries(matrix, np.repeat(kept, np.diff(matrix.indptr)))


def co_likes(likes: sparse.csr_array, sources: Ints | Longs, targets: Ints) -> Floats:
    """How many listeners like both a source and each target in its row. 0 for a target of -1."""
    liked, counts = likes.T.tocsr(), np.zeros(targets.shape, np.float32)
    size = MOST_CELLS // max(likes.shape[0], 1) + 1
    for start in range(0, len(sources), size):
        part = slice(start, start + size)
        counts[part] = np.take_along_axis(
            (likes[sources[part]] @ liked).toarray(), targets[part], 1
        )
    counts[targets < 0] = 0
    return counts
