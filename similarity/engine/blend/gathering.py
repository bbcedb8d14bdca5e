"""The compiled loop that finds each source's candidates, and measures every pair."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from similarity.engine.arrays import Doubles, Floats, Ints, Longs
from similarity.engine.kernel import Rows

FAN = 1 << 36
"""A listener adds FAN and their weight in WEIGHT_UNITs, so one sum both counts and weighs."""
WEIGHT_UNIT = 1 << 10
REACHED = (0.5, 0.3, 0.15, 0.07, 0.0)
ENOUGH = 80
"""Two steps add what they reach above a share of their best, lowered until there are enough."""


class Evidence(NamedTuple):
    """All that is known of the items. The graphs are stacked by signal, with likes first."""

    links: Ints
    strengths: Floats
    shares: Floats
    spares: Ints
    newcomers: Ints  # For each item, those whose nearest item it is. -1 fills the rest.
    traits: Floats  # What is known of each item by itself.
    lengths: Doubles  # Of each item's weighted likes, with shrinkage.
    votes: Longs  # What each listener adds to the items that they like.
    vectors: Floats  # See `embedding`.


class Pairs(NamedTuple):
    """A row for each source: its candidates, then spares for its shown list, then -1."""

    candidates: Ints
    counts: Ints  # Without the spares. Artists decide those, so nothing else may depend on them.
    fans: Ints
    features: Floats  # By source, feature and candidate. `evidence.feature_names` names them.

    @property
    def proper(self) -> NDArray[np.bool_]:
        return np.arange(self.candidates.shape[1]) < self.counts[:, None]


class Scratch(NamedTuple):
    slots: Ints  # Each item's row in `near`, or 0 if it has none.
    items: Ints  # The item in each row of `near`.
    near: Floats  # How near the source is: by each signal, then by each signal and a step of likes.
    chosen: NDArray[np.bool_]  # By row of `near`.
    sums: Longs  # By item.
    tags: Doubles  # The source's, by tag.


# Nothing here allocates. Without reference counts, threads do not contend for shared arrays.
_compiled = njit(cache=True, nogil=True, _nrt=False, error_model="numpy", forceinline=True)


@njit(cache=True, nogil=True, _nrt=False, fastmath=True)
def _closeness(vectors: Floats, one: int, other: int) -> float:
    total = np.float32(0)
    for axis in range(vectors.shape[1]):
        total += vectors[one, axis] * vectors[other, axis]
    return float(total)


@_compiled
def _slot(scratch: Scratch, item: int) -> int:
    """The item's row in `near`. Row 0 stays empty, and `items[0]` counts the rows in use."""
    if scratch.slots[item] == 0:
        scratch.items[0] += 1
        scratch.slots[item], scratch.items[scratch.items[0]] = scratch.items[0], item
    return int(scratch.slots[item])


@_compiled
def _choose(scratch: Scratch, item: int, candidates: Ints, count: int) -> int:
    if item < 0 or count == len(candidates) or scratch.chosen[_slot(scratch, item)]:
        return count
    scratch.chosen[scratch.slots[item]], candidates[count] = True, item
    return count + 1


@_compiled
def _explore(evidence: Evidence, source: int, scratch: Scratch, candidates: Ints) -> int:
    """Fill `near` and `candidates`, and return how many candidates there are."""
    links, strengths, near = evidence.links, evidence.strengths, scratch.near
    signals, count = len(links), np.int64(0)
    scratch.chosen[_slot(scratch, source)] = True
    for item in evidence.newcomers[source]:
        count = _choose(scratch, item, candidates, count)
    for signal in range(signals):
        for place, item in enumerate(links[signal, source]):
            if item >= 0:
                near[_slot(scratch, item), signal] = strengths[signal, source, place]
                count = _choose(scratch, item, candidates, count)
    for signal in range(signals):
        best = np.float32(0)
        for step, share in enumerate(evidence.shares[signal, source]):
            between = links[signal, source, step]
            for place in range(links.shape[2] if between >= 0 else 0):
                if links[0, between, place] >= 0:
                    slot = _slot(scratch, np.int64(links[0, between, place]))
                    near[slot, signals + signal] += share * strengths[0, between, place]
                    best = max(best, near[slot, signals + signal])
        for reached in REACHED:
            for slot in range(1, scratch.items[0] + 1):
                if near[slot, signals + signal] > reached * best:
                    count = _choose(scratch, scratch.items[slot], candidates, count)
            if count >= ENOUGH:
                break
    return count


@_compiled
def gather(
    evidence: Evidence,
    likes: Rows,
    liked: Rows,
    tags: Rows,
    sources: Ints,
    room: int,
    scratch: Scratch,
    out: Pairs,
) -> None:
    """Fill `out`, which starts blank, with at most `room` candidates a row before the spares.

    `likes` has a row for each item, and `liked` one for each listener.
    """
    signals, near, sums = len(evidence.links), scratch.near, scratch.sums
    channels = 2 * signals
    for row, source in enumerate(sources):
        count = _explore(evidence, np.int64(source), scratch, out.candidates[row, :room])
        out.counts[row] = count
        for place in range(evidence.spares.shape[2]):
            for item in evidence.spares[:, source, place]:
                count = _choose(scratch, item, out.candidates[row], count)
        candidates, features = out.candidates[row, :count], out.features[row]
        for item in candidates:
            sums[item] = 0  # Other items' sums are never read, so they need no clearing.
        for listener in likes.columns[likes.starts[source] : likes.starts[source + 1]]:
            vote = evidence.votes[listener]
            for item in liked.columns[liked.starts[listener] : liked.starts[listener + 1]]:
                sums[np.uint32(item)] += vote
        for entry in range(tags.starts[source], tags.starts[source + 1]):
            scratch.tags[tags.columns[entry]] = tags.values[entry]
        for at, item in enumerate(candidates):
            out.fans[row, at] = sums[item] // FAN
            lengths = evidence.lengths[source] * evidence.lengths[item]
            shared = 0.0
            for entry in range(tags.starts[item], tags.starts[item + 1]):
                shared += scratch.tags[np.uint32(tags.columns[entry])] * tags.values[entry]
            features[0, at], features[1, at] = sums[item] % FAN / WEIGHT_UNIT / lengths, shared
            features[2, at] = _closeness(evidence.vectors, np.int64(source), np.int64(item))
            for channel in range(channels):
                features[3 + channel, at] = near[scratch.slots[item], channel]
            for signal in range(signals):
                first = 3 + channels * (signal + 1)
                for step, share in enumerate(evidence.shares[signal, item]):
                    between = evidence.links[signal, item, step]
                    slot = scratch.slots[between] if between >= 0 else 0
                    if slot:
                        for channel in range(channels):
                            features[first + channel, at] += share * near[slot, channel]
        for tag in tags.columns[tags.starts[source] : tags.starts[source + 1]]:
            scratch.tags[tag] = 0
        for slot in range(1, scratch.items[0] + 1):
            scratch.slots[scratch.items[slot]], scratch.chosen[slot] = 0, False
            near[slot] = 0
        scratch.items[0] = 0
