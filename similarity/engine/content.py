"""The content score: minus the Euclidean distance between standardised audio features.

It is the baseline of Slaney and White, "Similarity Based on Rating Data" (ISMIR 2007).
"""

import numpy as np
from numpy.typing import NDArray

from similarity.engine.arrays import Doubles, Prepared
from similarity.engine.nearest import prepare_space
from similarity.engine.nearest import rank as rank
from similarity.engine.parameters import Parameters
from similarity.engine.snapshot import Snapshot


def prepare(snapshot: Snapshot, params: Parameters) -> Prepared:
    return prepare_space(snapshot.identity, *standardised(snapshot))


def standardised(snapshot: Snapshot) -> tuple[NDArray[np.bool_], Doubles]:
    """Which rows have features, and those features with mean 0 and, if they vary, variance 1."""
    heard = np.isfinite(snapshot.sound).sum(axis=1) == max(snapshot.sound.shape[1], 1)
    points = snapshot.sound[heard].astype(np.float64)
    if len(points):
        points -= points.mean(axis=0)
        spreads = points.std(axis=0)
        points /= np.where(spreads > 0, spreads, 1)
    return heard, points
