"""The blend: candidates from likes, tags and sound, ranked by all the evidence together.

`signals` and `graphs` find each item's nearest by every signal. `evidence` turns those into
candidates with features, `ranker` scores them, and `tuning` fits it to the owner's listeners.
`discovery` finds a place for the items that would be in no list.
With no listener who likes two items, and only tags or only sound, it is that signal's own score.
"""

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from similarity.engine import sound, tags
from similarity.engine.arrays import Ints, Prepared, pack, unpack
from similarity.engine.blend.discovery import introduce
from similarity.engine.blend.evidence import Gatherer, collect
from similarity.engine.blend.gathering import Pairs
from similarity.engine.blend.ranker import Ranker
from similarity.engine.blend.signals import Signals, has_sound, prepare_sound
from similarity.engine.blend.tuning import tune
from similarity.engine.cores import core_count, on_all_cores
from similarity.engine.parameters import BlendParameters, TagParameters
from similarity.engine.ranking import ENOUGH_FANS, LIKE, Identity, Ranking, Showing
from similarity.engine.selection import select
from similarity.engine.snapshot import Snapshot

BATCH = 64


def prepare(snapshot: Snapshot, params: BlendParameters) -> Prepared:
    likers = snapshot.ratings.indices[snapshot.ratings.data > LIKE]
    if np.bincount(likers).max(initial=0) < 2:
        if not has_sound(snapshot).any():
            return tags.prepare(snapshot, TagParameters()) | {"signals": np.array(["tags"])}
        if not snapshot.tags.nnz:
            return prepare_sound(snapshot) | {"signals": np.array(["sound"])}
    with threadpool_limits(1, "blas"):  # Its rounding would depend on the number of cores.
        signals = Signals.of(snapshot)
        ranker = tune(signals)
        prepared = collect(signals, signals.likes, Showing.VARIED)
    return prepared | {
        **pack("ranker", ranker),
        **pack("identity", signals.items.identity),
        "rows": signals.rows,
        "original_rows": np.append(np.argsort(signals.rows), -1).astype(np.int32),
        "discovery": np.array(params.discovery, np.float32),
    }


def rank(prepared: Prepared, rows: Ints, k: int, showing: Showing = Showing.NONE) -> Ranking:
    if (first := prepared["signals"][0]) != "likes":
        return (tags.rank if first == "tags" else sound.rank)(prepared, rows, k, showing)
    plain, shown = (Ranking.blank(len(rows), k, each) for each in (Showing.NONE, showing))
    sources, ranker = prepared["rows"][rows], unpack("ranker", Ranker, prepared)
    identity = unpack("identity", Identity, prepared).under(showing)

    def rank_batches(starts: range) -> None:
        gatherer = Gatherer(prepared)
        for start in starts:
            stop = start + BATCH
            batch = sources[start:stop]
            pairs = gatherer.pairs(batch)
            scores = ranker.scores(pairs.features)
            if discovery := float(prepared["discovery"]):
                unliked = pairs.features[:, gatherer.names.index("candidate likes")] == 0
                introduce(scores, pairs, gatherer.evidence.newcomers[batch], unliked, discovery)
            listed = pairs.candidates, pairs.fans, _may_be_shown(pairs, gatherer.names)
            if showing is not Showing.NONE:
                select(scores, batch, identity, showing, shown.part(start, stop), listed)
            scores[~pairs.proper] = -np.inf
            select(scores, batch, identity, Showing.NONE, plain.part(start, stop), listed)

    starts, threads = range(0, len(rows), BATCH), core_count()
    with threadpool_limits(1, "blas"):
        on_all_cores(rank_batches, [starts[n::threads] for n in range(min(threads, len(starts)))])
    original = prepared["original_rows"]
    return Ranking(
        original[plain.indices],
        plain.scores,
        original[shown.shown_indices],
        shown.shown_scores,
        shown.shown_fans,
    )


def _may_be_shown(pairs: Pairs, names: list[str]) -> NDArray[np.bool_]:
    """Two fans, a shared tag, or sound. A pair with one fan must sound more alike than most."""
    tagged, alike = (pairs.features[:, names.index(name)] for name in ("tag cosine", "sound score"))
    shown: NDArray[np.bool_] = (pairs.fans >= ENOUGH_FANS) | (tagged > 0)
    return shown | (alike > 0.5 * pairs.fans)
