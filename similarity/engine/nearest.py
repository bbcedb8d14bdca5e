"""Exact nearest neighbours among points, by plain distance or by mutual proximity.

Each point judges a distance d by its own yardstick, z = (mean − d) / spread, and a pair never
scores above the lower of its two z. So the search guesses a floor for each source from a sample,
finds every pair with both z above it through float32 matrix products, and scores only those, in
float64. A source whose lists do not end above its floor is searched again with a lower one.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special
from threadpoolctl import threadpool_limits

from similarity.engine import distances
from similarity.engine.arrays import Doubles, Floats, Ints, Longs, Prepared, pack, unpack
from similarity.engine.cores import on_all_cores
from similarity.engine.ranking import Identity, Ranking, Showing
from similarity.engine.selection import select

# These change only speed and memory.
SOURCES, TILE = 256, 1024
STRIDE = 32
CANDIDATES_PER_PLACE = 5
MOST_PAIRS = 2**20


class Space(NamedTuple):
    items: Ints  # The snapshot's row for each point.
    places: Ints  # The point for each of the snapshot's rows, or -1.
    points: Floats
    means: Floats
    spreads: Floats
    mutual: bool
    targets: Floats  # See `_lifted`.


def prepare_space(
    identity: Identity,
    heard: NDArray[np.bool_],
    points: Doubles,
    yardsticks: tuple[Doubles, Doubles] | None = None,
) -> Prepared:
    """`points` are those of the `heard` rows. With no yardsticks, a score is minus the distance."""
    means, spreads = yardsticks or (np.zeros(len(points)), np.ones(len(points)))
    narrow = np.ascontiguousarray(points, np.float32)
    space = Space(
        np.flatnonzero(heard).astype(np.int32),
        np.where(heard, heard.cumsum() - 1, -1).astype(np.int32),
        narrow,
        means.astype(np.float32),
        spreads.astype(np.float32),
        yardsticks is not None,
        _lifted(narrow),
    )
    return pack("space", space) | pack("identity", identity)


def rank(prepared: Prepared, rows: Ints, k: int, showing: Showing = Showing.NONE) -> Ranking:
    space = unpack("space", Space, prepared)
    identity = unpack("identity", Identity, prepared).under(showing)
    out = Ranking.blank(len(rows), k, showing)
    waiting = np.flatnonzero(space.places[rows] >= 0)
    depth = -(-CANDIDATES_PER_PLACE * max(k, 32) // STRIDE)
    fullest = np.minimum(_most_shown(identity, space.items, rows), k)

    def attempt(depth: int, room: int, chosen: Longs) -> Longs:
        """Rank from at most `room` candidates each, and return the sources that need more."""
        own, part = space.places[rows[chosen]], Ranking.blank(len(chosen), k, showing)
        everyone = room == len(space.points)
        if everyone:
            found = np.tile(np.arange(room, dtype=np.int32), (len(chosen), 1))
        else:
            found, floors = _candidates(space, own, depth, room)
        items = np.where(found >= 0, space.items[found], np.int32(-1))
        listed = items, np.zeros_like(items), np.ones(items.shape, np.bool_)
        select(_scores(space, own, found), rows[chosen], identity, showing, part, listed)
        for whole, ranked in zip(out, part, strict=True):
            whole[chosen] = ranked
        if everyone:
            return chosen[:0]
        settled = _above(part.indices, part.scores, floors) >= k
        if showing is not Showing.NONE:
            settled &= _above(part.shown_indices, part.shown_scores, floors) >= fullest[chosen]
        return chosen[~settled]

    with threadpool_limits(1, "blas"):
        while len(waiting):
            room = min(3 * STRIDE * depth, len(space.points))
            size = max(min(SOURCES, MOST_PAIRS // room), 1)
            pieces = [waiting[start : start + size] for start in range(0, len(waiting), size)]
            waiting = np.concatenate(on_all_cores(partial(attempt, depth, room), pieces))
            depth *= 4
    return out


def score_pairs(prepared: Prepared, sources: Ints, candidates: Ints) -> Floats:
    """A row of scores for each source's candidates. NaN for -1, or where either has no sound."""
    space = unpack("space", Space, prepared)
    theirs = np.where(candidates >= 0, space.places[candidates], -1)
    return _scores(space, space.places[sources], theirs)


def _most_shown(identity: Identity, items: Ints, rows: Ints) -> Longs:
    """No shown list can be longer. Without this, a catalogue of few artists is searched in full."""
    most = np.full(len(rows), len(items))
    for groups in identity.groups.T:
        sizes = np.bincount(groups[items], minlength=len(identity.limits))
        counts_itself = (sizes <= identity.limits)[groups[rows]]
        most = np.minimum(most, np.minimum(sizes, identity.limits).sum() - counts_itself)
    return most


def _above(indices: Ints, scores: Floats, floors: Floats) -> Longs:
    """How many entries of each list are certain."""
    return np.asarray(((indices >= 0) & (scores >= floors[:, None])).sum(axis=1))


def _candidates(space: Space, own: Ints, depth: int, room: int) -> tuple[Ints, Floats]:
    """Every point that could score above a floor; and the floors, infinite if room ran out."""
    lifted = space.targets[own]
    sources = np.column_stack([-2 * lifted[:, :-2], lifted[:, -1], lifted[:, -2]])
    means, spreads = space.means[own], space.spreads[own]
    sample = slice(0, len(space.points), STRIDE)
    apart = np.sqrt(np.abs(sources @ space.targets[sample].T))
    bounds = (means[:, None] - apart) / spreads[:, None]
    np.minimum(bounds, (space.means[sample] - apart) / space.spreads[sample], out=bounds)
    floors = np.partition(bounds, -depth, axis=1)[:, -depth]
    lowered = floors - 1e-3 * (1 + np.abs(floors))  # Beyond what rounding could move a pair.
    radii = means - lowered * spreads
    found, counts = np.full((len(own), room), -1, np.int32), np.zeros(len(own), np.int32)
    squares = np.empty((len(own), TILE), np.float32)
    for first in range(0, len(space.points), TILE):
        tile = slice(first, first + TILE)
        yardsticks = space.means[tile], space.spreads[tile]
        if len(yardsticks[0]) < TILE:
            squares = np.empty((len(own), len(yardsticks[0])), np.float32)
        np.matmul(sources, space.targets[tile].T, out=squares)
        distances.gather(squares, first, lowered, radii, *yardsticks, found, counts)
    return found[:, : max(counts.max(), 1)].copy(), np.where(counts <= room, floors, np.inf)


def _scores(space: Space, own: Ints, found: Ints) -> Floats:
    real = (found >= 0) & (own >= 0)[:, None]
    left, right = np.repeat(own, real.sum(axis=1)), found[real]
    apart = distances.between(space.points, left, right)
    scores = np.full(found.shape, np.nan, np.float32)
    if not space.mutual:
        scores[real] = 0 - apart
        return scores
    ours, theirs = ((space.means[end] - apart) / space.spreads[end] for end in (left, right))
    both = special.ndtri_exp(special.log_ndtr(ours) + special.log_ndtr(theirs))
    scores[real] = np.minimum(both, np.minimum(ours, theirs))  # `both` overflows far out.
    return scores


def _lifted(points: Floats) -> Floats:
    """Each point with its squared length and a 1, so that a product gives squared distances.

    The length is shaved by more than float32 can err, so the product never exceeds the truth.
    """
    shave = 1 - (points.shape[1] + 8) * 2.0**-22
    lengths = np.square(points, dtype=np.float64).sum(axis=1) * shave
    return np.column_stack([points, lengths, np.ones(len(points))]).astype(np.float32)
