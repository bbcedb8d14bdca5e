"""The rating score: Slaney and White, "Similarity Based on Rating Data", ISMIR 2007.

An item's vector holds each listener's rating less a bias, and 0 where there is no rating. The
score is the cosine of two vectors, and only positive scores are listed.
"""

import numpy as np
from scipy import sparse

from similarity.engine.arrays import Ints, Prepared, pack, unpack
from similarity.engine.index import BLOCK, Index, build_index
from similarity.engine.layout import Fans, Rows, Scoring, Sources
from similarity.engine.parameters import RatingParameters
from similarity.engine.ranking import LIKE, Identity, Ranking, Showing
from similarity.engine.selection import rows_of, scoring_of, search, take_rows
from similarity.engine.snapshot import Snapshot

LARGEST_TILE = 24_576
LEAST_SCORE = 1e-7
"""Below this, a cosine is what rounding leaves of zero."""


def prepare(snapshot: Snapshot, params: RatingParameters) -> Prepared:
    ratings = snapshot.ratings
    return prepare_cosine(centred(ratings, params), snapshot.identity, likes_of(ratings))


def centred(ratings: sparse.csr_array, params: RatingParameters) -> sparse.csr_array:
    return _without_zeros(
        _refilled(ratings, (ratings.data - params.bias).astype(np.float32, copy=False))
    )


def likes_of(ratings: sparse.csr_array) -> sparse.csr_array:
    """Ones where a listener likes an item."""
    return _without_zeros(_refilled(ratings, (ratings.data > LIKE).astype(np.float32)))


def prepare_cosine(
    matrix: sparse.csr_array, identity: Identity, likes: sparse.csr_array | None = None
) -> Prepared:
    """Prepare the cosine of any matrix's rows. Without `likes`, it gives plain rankings only."""
    lengths = np.sqrt(_refilled(matrix, np.square(matrix.data, dtype=np.float64)).sum(axis=1))
    scales = 1 / np.where(lengths > 0, lengths, 1)
    order = np.argsort(-lengths, kind="stable").astype(np.int32)
    tiles = len(order) // LARGEST_TILE + 1
    tile_size = (len(order) // tiles // BLOCK + 1) * BLOCK
    scoring = scoring_of(order, identity.seeds, scales, np.zeros(len(order)), LEAST_SCORE)
    # Stars and plays are small whole numbers, which take half the memory to index and to sum.
    fits = lengths.max(initial=0) ** 2 < 2**31 - 1 and abs(matrix.data).max(initial=0) < 128
    whole = fits and (matrix.data == matrix.data.astype(np.int8)).all()
    values = matrix.data.astype(np.int8 if whole else np.float32, copy=False)
    prepared = {
        **pack("index", build_index(_refilled(matrix, values), order, tile_size)),
        **pack("scoring", scoring),
        **pack("vectors", rows_of(matrix)),
        **pack("identity", identity),
        "scales": scales,
    }
    if likes is not None:
        prepared |= pack(
            "like_index",
            build_index(_refilled(likes, likes.data.astype(np.int8)), order, tile_size),
        )
        prepared |= pack("likes", rows_of(likes))
    return prepared


def rank(prepared: Prepared, rows: Ints, k: int, showing: Showing = Showing.NONE) -> Ranking:
    identity = unpack("identity", Identity, prepared)
    vectors, fans = take_rows(unpack("vectors", Rows, prepared), rows), None
    if showing is not Showing.NONE:
        likes = take_rows(unpack("likes", Rows, prepared), rows)
        fans = Fans(unpack("like_index", Index, prepared), likes)
    units, offsets = np.ones(len(rows)), np.zeros(len(rows))
    sources = Sources(rows, identity.seeds[rows], units, prepared["scales"][rows], offsets, vectors)
    index, scoring = unpack("index", Index, prepared), unpack("scoring", Scoring, prepared)
    return search(index, scoring, identity, sources, k, showing, fans=fans)


def _refilled(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Other values in the same cells. The cells' arrays are shared, and not copied."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _without_zeros(matrix: sparse.csr_array) -> sparse.csr_array:
    if not matrix.data.all():
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    return matrix
