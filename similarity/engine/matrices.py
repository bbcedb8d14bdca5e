"""Neighbours straight from a SciPy matrix, by the code that the daily run uses."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from similarity.engine import ratings as rating_score
from similarity.engine import tags as tag_score
from similarity.engine.arrays import Floats, Ints
from similarity.engine.parameters import RatingParameters, TagParameters
from similarity.engine.snapshot import Snapshot


def tag_neighbors(
    weights: sparse.csr_array, k: int = 50, *, a: float = 1.0, b: float = 0.5
) -> tuple[Ints, Floats]:
    """The k best items for each row of tag weights (0 to 20), by the tag score.

    Returns indices and scores of shape (items, k), best first. Empty places have index -1.
    """
    matrix = _checked(weights, "weights", 20)
    snapshot = replace(Snapshot.blank(matrix.shape[0]), tags=matrix)
    ranking = tag_score.rank(tag_score.prepare(snapshot, TagParameters(a, b)), snapshot.ids, k)
    return ranking.indices, ranking.scores


def rating_neighbors(
    ratings: sparse.csr_array, k: int = 50, bias: float = 0
) -> tuple[Ints, Floats]:
    """The k best items for each row of ratings (0 to 100), by the rating score.

    A stored 0 is a rating, and an absent one is not. Returns what `tag_neighbors` does.
    """
    matrix = _checked(ratings, "ratings", 100)
    snapshot = Snapshot.blank(matrix.shape[0])
    vectors = rating_score.centred(matrix, RatingParameters(bias))
    prepared = rating_score.prepare_cosine(vectors, snapshot.identity)
    ranking = rating_score.rank(prepared, snapshot.ids, k)
    return ranking.indices, ranking.scores


def _checked(given: sparse.csr_array, name: str, highest: int) -> sparse.csr_array:
    if not sparse.issparse(given) or given.ndim != 2:
        raise TypeError(f"{name} must be a SciPy sparse matrix with a row for each item.")
    matrix = sparse.csr_array(given)
    matrix.check_format()  # The kernel trusts every index.
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    if matrix.nnz and not 0 <= matrix.data.min() <= matrix.data.max() <= highest:
        wrong = matrix.data[~((matrix.data >= 0) & (matrix.data <= highest))][0]
        raise ValueError(f"{name} must run from 0 to {highest}, but one is {wrong}.")
    return matrix.astype(np.float32, copy=False)
