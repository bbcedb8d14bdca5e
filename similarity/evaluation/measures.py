"""The quality measures, and their intervals. Lists are rows of item indices, with -1 for none."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse, special

from similarity.engine.arrays import Doubles, Ints, Seeds
from similarity.engine.liking import co_likes
from similarity.evaluation.results import Estimate

PLACES = 10
ARTIST_PLACES = 50


def judge(
    lists: Sequence[Ints], known: sparse.csr_array, hidden: sparse.csr_array, seeds: Seeds
) -> list[dict[str, float]]:
    """Measure each set of lists. `known` and `hidden` are the two groups of listeners' likes."""
    firsts = np.stack([each[:, :PLACES] for each in lists], axis=1)
    fans = np.diff(hidden.indptr)
    sources = np.flatnonzero(fans)
    targets = firsts[sources].reshape(len(sources), len(lists) * PLACES)
    shared = co_likes(hidden, sources, targets).reshape(len(sources), len(lists), PLACES)
    popular = most_liked(known, seeds)[: -(-len(seeds) // 100)]
    results = []
    for number, first in enumerate(firsts.transpose(1, 0, 2)):
        listed = first[first >= 0]
        result = {"coverage": len(np.unique(listed)) / len(seeds)}
        if len(sources):
            own, theirs = fans[sources, None], np.maximum(fans[first[sources]], 1)
            result["agreement"] = float((shared[:, number] / np.sqrt(own) / np.sqrt(theirs)).mean())
            result["precision"] = float((shared[:, number] / own).mean())
        if known.nnz and len(listed):
            result["popular_share"] = float(np.isin(listed, popular).mean())
        results.append(result)
    return results


def most_liked(likes: sparse.csr_array, seeds: Seeds) -> Ints:
    return np.lexsort((seeds, -np.diff(likes.indptr))).astype(np.int32)


def has_artist_pairs(artists: Ints) -> bool:
    known = artists[artists >= 0]
    return len(np.unique(known)) < len(known)


def same_artist(lists: Ints, artists: Ints) -> Doubles:
    """For each item, how many of its first 50 are by its own artist."""
    first = lists[:, :ARTIST_PLACES]
    same = (first >= 0) & (artists[first] == artists[:, None]) & (artists[:, None] >= 0)
    counts: Doubles = same.sum(axis=1, dtype=np.float64)
    return counts


def over_folds(values: Sequence[float]) -> Estimate:
    """The mean, with Student's interval."""
    error = np.std(values, ddof=1) / len(values) ** 0.5 if len(values) > 1 else 0
    return _estimate(values, error, len(values))


def over_artists(counts: Sequence[Doubles], artists: Ints) -> Estimate:
    """The mean of each fold's counts. One artist's items are not independent, so they are one."""
    by_item = np.mean(counts, axis=0)
    groups = np.unique(artists, return_inverse=True)[1]
    gaps = np.bincount(groups, by_item - by_item.mean())
    error = np.sqrt(np.square(gaps).sum() * len(gaps) / max(len(gaps) - 1, 1)) / len(by_item)
    return _estimate([float(fold.mean()) for fold in counts], error, len(gaps))


def _estimate(folds: Sequence[float], error: float, units: int) -> Estimate:
    value = float(np.mean(folds))
    if units < 2:
        return Estimate(value=value, low=None, high=None, folds=list(folds))
    margin = float(special.stdtrit(units - 1, 0.975) * error)
    return Estimate(value=value, low=value - margin, high=value + margin, folds=list(folds))
