"""Each item's nearest items by one signal: where the blend finds candidates and takes steps."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from similarity.engine import ratings, sound, tags
from similarity.engine.arrays import Doubles, Floats, Ints, Prepared
from similarity.engine.parameters import TagParameters
from similarity.engine.ranking import Identity, Ranking, Showing
from similarity.engine.snapshot import Snapshot

LINKS = 50
STEPS = 25
"""How many of an item's links speak for it in a two-step similarity."""
SHRINKAGE = 2
"""Listeners added to each item's count, so that one shared listener is no perfect match."""


class Graph(NamedTuple):
    """A row for each item, nearest first. Empty places have link -1 and strength 0."""

    links: Ints
    strengths: Floats  # From 0 to 1.
    shares: Floats  # Of the first STEPS links. They sum to 1, or to 0 where there are none.
    spares: Ints  # The signal's own shown list, which keeps the blend's from running short.

    @classmethod
    def of(cls, ranking: Ranking, strengths: Floats) -> "Graph":
        squares = np.square(strengths[:, :STEPS])
        shares = squares / np.maximum(squares.sum(axis=1, keepdims=True), np.float32(1e-30))
        spares = np.full_like(ranking.indices, -1)
        spares[:, : ranking.shown_indices.shape[1]] = ranking.shown_indices
        return cls(ranking.indices, strengths, shares, spares)


def listener_weights(likes: sparse.csr_array) -> Floats:
    """1 for a listener of the median activity, and less the more that one likes."""
    activity = np.bincount(likes.indices, minlength=likes.shape[1])
    usual = np.median(activity[activity > 0]) if likes.nnz else 1
    weights: Floats = (2 / (1 + activity / usual)).astype(np.float32)
    return weights


def like_lengths(likes: sparse.csr_array) -> Doubles:
    lengths: Doubles = np.sqrt(likes @ listener_weights(likes).astype(np.float64) + SHRINKAGE)
    return lengths


def like_vectors(likes: sparse.csr_array) -> sparse.csr_array:
    """Rows a little shorter than 1, whose products are the shrunk cosine of weighted likes."""
    values = np.sqrt(listener_weights(likes))[likes.indices]
    values /= np.repeat(like_lengths(likes).astype(np.float32), np.diff(likes.indptr))
    return sparse.csr_array((values, likes.indices, likes.indptr), likes.shape)


def by_likes(
    likes: sparse.csr_array, vectors: sparse.csr_array, identity: Identity, showing: Showing
) -> Graph:
    """The products of `like_vectors`. A column of its own brings each item's length to 1."""
    rest = np.sqrt(np.maximum(1 - vectors.power(2).sum(axis=1), 0))
    whole = sparse.hstack([vectors, sparse.diags_array(rest, format="csr")], dtype=np.float32)
    prepared = ratings.prepare_cosine(whole, identity, None if showing is Showing.NONE else likes)
    ranking = ratings.rank(prepared, np.arange(likes.shape[0], dtype=np.int32), LINKS, showing)
    return Graph.of(ranking, ranking.scores)


def tag_vectors(weights: sparse.csr_array) -> sparse.csr_array:
    """Rows of length 1, in which a tag counts for more the rarer it is."""
    vectors = weights.astype(np.float64)
    vectors.eliminate_zeros()
    tagged = np.count_nonzero(np.diff(vectors.indptr))
    vectors.data *= np.log1p(tagged / np.bincount(vectors.indices)[vectors.indices])
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
    return vectors.astype(np.float32)


def by_tags(snapshot: Snapshot, vectors: sparse.csr_array) -> Graph:
    """The cosine of `tag_vectors`, which is the tag score of their squares with no penalties."""
    squares = replace(snapshot, tags=vectors.power(2) * np.float32(20))
    prepared = tags.prepare(squares, TagParameters(a=0, b=0))
    ranking = tags.rank(prepared, np.arange(len(snapshot), dtype=np.int32), LINKS, Showing.VARIED)
    return Graph.of(ranking, ranking.scores)


def by_sound(prepared: Prepared, items: int) -> Graph:
    """Near neighbours' scores all mean "almost certainly", so a link's strength is by its place."""
    ranking = sound.rank(prepared, np.arange(items, dtype=np.int32), LINKS, Showing.VARIED)
    by_place = 5 / (5 + np.arange(LINKS, dtype=np.float32))
    return Graph.of(ranking, (by_place * (ranking.indices >= 0)).astype(np.float32))
