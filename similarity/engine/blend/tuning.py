"""Tuning on the owner's listeners: hide some, and learn which pairs they like together."""

import numpy as np

from similarity.engine.arrays import Floats
from similarity.engine.blend.evidence import Gatherer, collect, feature_names
from similarity.engine.blend.ranker import Ranker, learn
from similarity.engine.blend.signals import Signals
from similarity.engine.liking import co_likes, only_items, only_listeners
from similarity.engine.ranking import Showing

FOLDS = 5
FEWEST_LISTENERS = 50
"""With fewer who like two items or more, the default weights stand."""
ENOUGH_LIKES = 400_000
"""Further folds are hidden in turn until about this many likes have been gone through."""
MOST_SOURCES = 8_000
UNHEARD = 20
"""One item in this many loses all its likes, to teach how to rank new items."""


def tune(signals: Signals) -> Ranker:
    default, likes = Ranker.default(feature_names(signals.names)), signals.likes
    listeners = np.count_nonzero(np.bincount(likes.indices) >= 2)
    if listeners < FEWEST_LISTENERS:
        return default
    folds = min(FOLDS, ENOUGH_LIKES // (likes.nnz + signals.tags.nnz // 4) + 1)
    lessons = [_lessons(signals, fold, MOST_SOURCES // folds) for fold in range(folds)]
    features, merits = (np.concatenate(part) for part in zip(*lessons, strict=True))
    if len(merits) < FEWEST_LISTENERS:
        return default
    return learn(default, features, merits, caution=2 / listeners + 0.0005)


def _lessons(signals: Signals, fold: int, most: int) -> tuple[Floats, Floats]:
    """Features made without the fold's listeners, and each pair's agreement among them."""
    likes, seeds = signals.likes, signals.items.seeds
    hiding = np.arange(likes.shape[1]) % FOLDS == fold
    unheard = signals.described & (seeds % UNHEARD == fold)
    known, hidden = (
        only_items(only_listeners(likes, ~hiding), ~unheard),
        only_listeners(likes, hiding),
    )
    fans = np.diff(hidden.indptr).astype(np.float32)
    liked = np.flatnonzero(fans)
    sources = np.random.default_rng(fold).permutation(liked)[:most].astype(np.int32)
    pairs = Gatherer(collect(signals, known, Showing.NONE)).pairs(sources)
    merits = co_likes(hidden, sources, pairs.candidates)
    merits /= np.sqrt(fans[sources, None] * np.maximum(fans[pairs.candidates], 1))
    merits[~pairs.proper] = -1
    telling = (merits > 0).any(axis=1)
    return pairs.features[telling], merits[telling]
