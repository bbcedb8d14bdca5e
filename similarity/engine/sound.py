"""The sound score: audio features, turned towards genre, compared by mutual proximity.

In many dimensions a few songs, the hubs, are near to everything. Mutual proximity (Schnitzer,
Flexer, Schedl and Widmer, JMLR 2012) asks how likely it is that a third song lies further from
both than they do from each other, taking each song's distances as normally distributed. The score
is that probability in standard deviations, so that very close pairs do not all round to 1.
"""

import numpy as np

from similarity.engine.arrays import Doubles, Prepared, Seeds
from similarity.engine.content import standardised
from similarity.engine.genregram import towards_genres
from similarity.engine.nearest import prepare_space
from similarity.engine.nearest import rank as rank
from similarity.engine.nearest import score_pairs as score_pairs
from similarity.engine.parameters import Parameters
from similarity.engine.snapshot import Snapshot

REFERENCES = 512
"""How many songs a song's usual distance is measured against."""
BATCH = 4096


def prepare(snapshot: Snapshot, params: Parameters) -> Prepared:
    heard, points = standardised(snapshot)
    songs = snapshot.only(np.flatnonzero(heard)) if not heard.all() else snapshot
    points = towards_genres(points, songs)
    return prepare_space(snapshot.identity, heard, points, yardsticks(points, songs.seeds))


def yardsticks(points: Doubles, seeds: Seeds) -> tuple[Doubles, Doubles]:
    """The mean and the standard deviation of each point's distances to others."""
    chosen = np.argsort(seeds)[:REFERENCES]
    references, lengths = points[chosen], np.square(points).sum(axis=1)
    sums, squares = np.zeros((2, len(points)))
    for start in range(0, len(points), BATCH):
        batch = slice(start, start + BATCH)
        apart = lengths[batch, None] + lengths[chosen] - 2 * points[batch] @ references.T
        np.maximum(apart, 0, out=apart)
        squares[batch], sums[batch] = apart.sum(axis=1), np.sqrt(apart).sum(axis=1)
    others = np.maximum(len(chosen) - np.isin(np.arange(len(points)), chosen), 1)
    means = sums / others
    spreads = np.sqrt(np.maximum(squares / others - np.square(means), 0))
    # Among a handful of songs, or of copies, the distances may hardly vary.
    return means, np.maximum(spreads, 0.05 * means + 0.01)
