"""The compiled loop that finds each source's candidates, and measures every pair."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from similarity.engine.arrays import Doubles, Floats, Ints, Longs
from similarity.engine.kernel import Number, compiled
from similarity.engine.layout import Rows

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
    slots: NDArray[np.uint16]  # Each item's row in `near`, or 0. The first is for a link of -1.
    items: Ints  # The item in each row of `near`.
    near: Floats  # How near the source is: by each signal, then by each signal and a step of likes.
    chosen: NDArray[np.bool_]  # By row of `near`.
    hits: Ints  # Candidate, step and row of `near`, wherever a candidate's link is near.
    sums: Longs  # By item.
    tags: Doubles  # The source's, by tag.


@njit(fastmath=True)  # The sum vectorises only if it may be regrouped.
def _closeness(vectors: Floats, source: Number, candidates: Ints, out: Floats) -> None:
    for at in range(len(candidates)):
        total, item = np.float32(0), candidates[at]
        for axis in range(vectors.shape[1]):
            total += vectors[source, axis] * vectors[item, axis]
        out[at] = total


@compiled
def _slot(scratch: Scratch, item: Number) -> Number:
    """The item's row in `near`. Row 0 stays empty, and `items[0]` counts the rows in use."""
    slot = np.int64(scratch.slots[np.uint32(item + 1)])
    if slot == 0:
        slot = np.int64(scratch.items[0] + 1)
        scratch.slots[np.uint32(item + 1)], scratch.items[0], scratch.items[slot] = slot, slot, item
    return slot


@compiled
def _choose(scratch: Scratch, item: Number, candidates: Ints, count: Number) -> Number:
    if item < 0 or count == len(candidates) or scratch.chosen[_slot(scratch, item)]:
        return count
    scratch.chosen[_slot(scratch, item)], candidates[count] = True, item
    return count + 1


@compiled
def _explore(evidence: Evidence, source: Number, scratch: Scratch, candidates: Ints) -> Number:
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
            least = reached * best
            for slot in range(1, scratch.items[0] + 1):
                if near[slot, signals + signal] > least:
                    count = _choose(scratch, scratch.items[slot], candidates, count)
            if count >= ENOUGH:
                break
    return count


@compiled
def _count_fans(
    evidence: Evidence, likes: Rows, liked: Rows, source: Number, candidates: Ints, sums: Longs
) -> None:
    for item in candidates:
        sums[item] = 0  # Other items' sums are never read, so they need no clearing.
    for listener in likes.columns[likes.starts[source] : likes.starts[source + 1]]:
        vote = evidence.votes[listener]
        for item in liked.columns[liked.starts[listener] : liked.starts[listener + 1]]:
            sums[np.uint32(item)] += vote


@compiled
def _share_tags(tags: Rows, source: Number, candidates: Ints, own: Doubles, out: Floats) -> None:
    for entry in range(tags.starts[source], tags.starts[source + 1]):
        own[tags.columns[entry]] = tags.values[entry]
    for at, item in enumerate(candidates):
        shared = 0.0
        for entry in range(tags.starts[item], tags.starts[item + 1]):
            shared += own[np.uint32(tags.columns[entry])] * tags.values[entry]
        out[at] = shared
    for entry in range(tags.starts[source], tags.starts[source + 1]):
        own[tags.columns[entry]] = 0


@compiled
def _meet(links: Ints, shares: Floats, candidates: Ints, scratch: Scratch, out: Floats) -> None:
    """How near the source is to each candidate's links. Finding the hits takes no branch."""
    count, hits = 0, scratch.hits
    for at, item in enumerate(candidates):
        for step in range(shares.shape[1]):
            slot = scratch.slots[np.uint32(links[item, step] + 1)]
            hits[count, 0], hits[count, 1], hits[count, 2] = at, step, slot
            count += slot > 0
    for hit in range(count):
        at, step, slot = hits[hit, 0], hits[hit, 1], hits[hit, 2]
        share = shares[candidates[at], step]
        for channel in range(scratch.near.shape[1]):
            out[channel, at] += share * scratch.near[slot, channel]


@compiled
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
    channels = scratch.near.shape[1]
    for row in range(len(sources)):
        source = np.int64(sources[row])
        count = _explore(evidence, source, scratch, out.candidates[row, :room])
        out.counts[row] = count
        for place in range(evidence.spares.shape[2]):
            for item in evidence.spares[:, source, place]:
                count = _choose(scratch, item, out.candidates[row], count)
        candidates, features = out.candidates[row, :count], out.features[row]
        _count_fans(evidence, likes, liked, source, candidates, scratch.sums)
        for at, item in enumerate(candidates):
            out.fans[row, at], weight = divmod(scratch.sums[item], FAN)
            lengths = evidence.lengths[source] * evidence.lengths[item]
            features[0, at] = weight / WEIGHT_UNIT / lengths
            for channel in range(channels):
                features[3 + channel, at] = scratch.near[scratch.slots[item + 1], channel]
        _share_tags(tags, source, candidates, scratch.tags, features[1])
        _closeness(evidence.vectors, source, candidates, features[2])
        for signal in range(len(evidence.links)):
            met = features[3 + channels * (signal + 1) :]
            _meet(evidence.links[signal], evidence.shares[signal], candidates, scratch, met)
        for slot in range(1, scratch.items[0] + 1):
            scratch.slots[scratch.items[slot] + 1], scratch.chosen[slot] = 0, False
            for channel in range(channels):
                scratch.near[slot, channel] = 0
        scratch.items[0] = 0
