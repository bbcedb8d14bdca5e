"""The genre-gram: features projected by linear discriminant analysis (LDA) on genres.

With few genres it has few dimensions, and would call all rock songs the same. So it is mixed with
the features, in the share that does best on songs that it was not fitted on. That may be none.
"""

import math

import numpy as np
from scipy import linalg

from similarity.engine.arrays import Doubles, Ints
from similarity.engine.snapshot import Snapshot

MOST_DIMENSIONS = 28
FEWEST_SONGS = 10
"""A genre with fewer is not fitted."""
SHRINKAGE = 0.1
SHARES = (0, 0.25, 0.5, 0.75, 0.9)
LEAST_GAIN = 0.01
MOST_JUDGED, PLACES = 1500, 10


def towards_genres(points: Doubles, songs: Snapshot) -> Doubles:
    """Standardised features, stretched along the directions that tell genres apart."""
    directions = discriminants(points, songs.genres)
    if not (dimensions := directions.shape[1]):
        return points
    shares = [share for share in SHARES if share <= dimensions / (dimensions + 3)]
    merits = _merits(points, songs, shares)
    if merits.max() < merits[0] + LEAST_GAIN:
        return points
    return points @ _mixture(directions, shares[merits.argmax()])


def discriminants(points: Doubles, genres: Ints) -> Doubles:
    """A column for each direction, scaled so that the genre-gram is as wide as the features."""
    names, sizes = np.unique(genres[genres >= 0], return_counts=True)
    names, sizes = names[sizes >= FEWEST_SONGS], sizes[sizes >= FEWEST_SONGS]
    width = points.shape[1]
    if len(names) < 2:
        return np.zeros((width, 0))
    known = np.isin(genres, names)
    members, codes = points[known] - points[known].mean(axis=0), names.searchsorted(genres[known])
    centres = np.column_stack([np.bincount(codes, column) for column in members.T]) / sizes[:, None]
    total = members.T @ members / len(members)
    between = (centres.T * sizes) @ centres / len(members)
    within = (1 - SHRINKAGE) * (total - between) + SHRINKAGE * np.eye(width)
    directions: Doubles = linalg.eigh(between, within)[1][:, ::-1]
    directions = directions[:, : min(len(names) - 1, MOST_DIMENSIONS)]
    spread = float(np.trace(directions.T @ total @ directions))
    return directions * math.sqrt(width / max(spread, 1e-9))


def _mixture(directions: Doubles, share: float) -> Doubles:
    """A map that gives the distances of both parts side by side, with no more columns."""
    metric = (1 - share) * np.eye(len(directions)) + share * directions @ directions.T
    return np.linalg.cholesky(metric).astype(np.float64)


def _merits(points: Doubles, songs: Snapshot, shares: list[float]) -> Doubles:
    """For each share, how often held-out neighbours are of one genre, plus of one artist.

    An artist's songs stay on one side, or knowing the artist would pass for knowing the genre.
    """
    order = np.argsort(songs.seeds)
    alone = -1 - np.arange(len(points))
    makers = np.where(songs.albums >= 0, 2 * songs.albums + 1, alone)
    makers = np.where(songs.artists >= 0, 2 * songs.artists, makers)[order]
    _, firsts, groups = np.unique(makers, return_index=True, return_inverse=True)
    # Whole artists, in the order of their seeds, are dealt to the two sides in turn.
    turns = firsts.argsort().argsort()[groups]
    points, genres = points[order], songs.genres[order]
    merits = np.zeros(len(shares))
    for side in (turns % 2 == 0, turns % 2 == 1):
        directions = discriminants(points[~side], genres[~side])
        held = np.flatnonzero(side & (genres >= 0))
        held = held[np.argsort(turns[held], kind="stable")[:MOST_JUDGED]]
        if len(held) <= PLACES or not directions.size:
            continue
        for number, share in enumerate(shares):
            near = _neighbours(points[held] @ _mixture(directions, share))
            for labels in (genres[held], makers[held]):
                merits[number] += (labels[near] == labels[:, None]).mean() / 2
    return merits


def _neighbours(points: Doubles) -> Ints:
    apart = np.square(points).sum(axis=1) - 2 * points @ points.T
    np.fill_diagonal(apart, np.inf)
    return np.argpartition(apart, PLACES - 1, axis=1)[:, :PLACES].astype(np.int32)
