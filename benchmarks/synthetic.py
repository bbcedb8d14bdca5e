"""Seeded matrices with the long tails of real catalogues."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def _long_tailed(
    rng: np.random.Generator, lengths: NDArray[np.int64], columns: int, exponent: float
) -> sparse.csr_array:
    """Ones in about `lengths[row]` columns of each row, drawn by Zipf's law."""
    odds = np.arange(1, columns + 1) ** -exponent
    names = rng.permutation(columns).astype(np.int32)
    drawn = names[np.searchsorted(np.cumsum(odds / odds.sum())[:-1], rng.random(lengths.sum()))]
    starts = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    ones = np.ones(len(drawn), np.float32)
    matrix = sparse.csr_array((ones, drawn, starts), shape=(len(lengths), columns))
    matrix.sum_duplicates()
    return matrix


def tag_weights(albums: int, seed: int = 0, tags: int = 3000) -> sparse.csr_array:
    """11.5 tags an album, the commonest on 30% of albums, with weights from 1 to 20."""
    rng = np.random.default_rng(seed)
    matrix = _long_tailed(rng, 1 + rng.poisson(10.7, albums), tags, 0.7)
    matrix.data = rng.uniform(1, 20, matrix.nnz).astype(np.float32)
    return matrix


def ratings(songs: int, listeners: int, count: int, seed: int = 0) -> sparse.csr_array:
    """About `count` ratings of one to five stars, as 20 to 100, with a row per song.

    Listeners' activity is log-normal and songs' popularity follows Zipf's law.
    """
    rng = np.random.default_rng(seed)
    activity = rng.lognormal(0, 1, listeners)
    lengths = np.ceil(activity * count / activity.sum()).astype(np.int64)
    matrix = _long_tailed(rng, lengths, songs, 0.7).T.tocsr()
    stars = rng.choice([1, 2, 3, 4, 5], matrix.nnz, p=[0.1, 0.1, 0.2, 0.3, 0.3])
    matrix.data = (20 * stars).astype(np.float32)
    return matrix
