"""The exact top-k kernel behind every list.

A score that sums z(x, y) over the columns of two sparse rows equals

    sum of z(x, 0) over the source + sum of z(0, y) over the candidate
    + sum of z(x, y) - z(x, 0) - z(0, y) over the columns that they share,

so one pass over an inverted index, with a constant for each item, gives every score. Cosine is
z = x*y with a scale for each item. For tags the shared term is always positive, so for every
formula an item is a candidate exactly when its sum is above zero.

Sums are float64 and a score is rounded to float32 once, so the order of the columns does not
decide a tie. The formulas and the selection live in this one file because Numba's cache does not
notice an edit to a compiled function in another.
"""

# mypy: ignore-errors
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from similarity.engine.arrays import Doubles, Floats, Ints, Longs, Seeds
from similarity.engine.index import BLOCK, SCATTERED, Index
from similarity.engine.ranking import VERSION, Identity, Ranking

PRODUCT, TAG_SCORE, TAG_DRAFT = range(3)

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing here allocates. Without reference counts, threads do not contend for shared arrays.
_OPTIONS: dict[str, Any] = {"_nrt": False, "fastmath": {"contract"}, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    return cast(Function, njit(cache=True, nogil=True, forceinline=True, **_OPTIONS)(function))


class Scoring(NamedTuple):
    """score = (sum * candidate's scale + candidate's offset) * source's scale + source's offset"""

    formula: int
    a: float
    b: float
    least: float  # Only scores above this are listed.
    scales: Doubles  # By position, padded to whole blocks.
    offsets: Doubles
    block_scales: Doubles  # The largest in each block.
    block_offsets: Doubles


class Rows(NamedTuple):
    """A CSR matrix, with a row for each source."""

    starts: Longs
    columns: Ints
    values: Floats


class Sources(NamedTuple):
    rows: Ints  # Each source's own row among the items, or -1 for one that is not among them.
    seeds: Seeds
    scales: Doubles
    offsets: Doubles
    vectors: Rows
    likes: Rows


class Heap(NamedTuple):
    """The best candidates so far, worst at the root. Empty places have row -1."""

    keys: Longs  # The score's bits and then the tie hash, so that one comparison orders both.
    entries: Ints  # Row and fans.
    room: Ints  # How many more entries each artist, album and version may have in the list.


class Scratch(NamedTuple):
    sums: Doubles
    fans: Doubles
    cursors: Longs
    like_cursors: Longs


# Formulas


@compiled
def _tag_score_term(root_x: float, root_y: float, a: float, b: float) -> float:
    """The shared term of the tag score. Weights are indexed as sqrt(weight / 20)."""
    x, y = root_x * root_x, root_y * root_y
    gap = y - x
    return root_x * root_y + a * x * x * x + b * y * y * y + (a if gap < 0 else -b) * gap**3


@compiled
def _tag_draft_term(x: float, y: float) -> float:
    """The shared term of the draft, whose z(x, 0) is -x²/20 and whose z(0, y) is 0."""
    z = (20 - abs(x - y)) * x * 0.05 + min(0.0, y - x) * (1 - y * 0.05) ** 4
    return z + x * x * 0.05


@compiled
def _term(formula: int, x: float, y: float, a: float, b: float) -> float:
    if formula == PRODUCT:
        return x * y
    term = _tag_score_term(x, y, a, b) if formula == TAG_SCORE else _tag_draft_term(x, y)
    return term if y > 0 else 0.0  # Rounding must not make a stretch's padding a shared tag.


# Summing


@compiled
def _rewind(index: Index, rows: Rows, source: int, cursors: Longs) -> None:
    for i, column in enumerate(rows.columns[rows.starts[source] : rows.starts[source + 1]]):
        cursors[i, 0] = index.first_segments[column]
        cursors[i, 1] = index.first_segments[column + 1]


@compiled
def _add_tile(
    index: Index,
    rows: Rows,
    source: int,
    tile: int,
    terms: tuple[int, float, float],
    cursors: Longs,
    sums: Doubles,
) -> bool:
    """Add the source's shared terms with one tile's items to `sums`. False if there are none."""
    formula, a, b = terms
    touched = False
    for i, value in enumerate(rows.values[rows.starts[source] : rows.starts[source + 1]]):
        x, at = np.float64(value), cursors[i, 0]
        while at < cursors[i, 1] and index.segments[at, 0] == tile:
            first, start, stop = index.segments[at, 1], index.segments[at, 2], index.segments[at, 3]
            ys = index.values[start:stop]
            if first == SCATTERED:
                slots = index.slots[start:stop]
                for j in range(len(ys)):
                    sums[slots[j]] += _term(formula, x, np.float64(ys[j]), a, b)
            else:
                stretch = sums[first:]
                for j in range(len(ys)):
                    stretch[j] += _term(formula, x, np.float64(ys[j]), a, b)
            at += 1
            touched = True
        cursors[i, 0] = at
    return touched


# Selecting


@compiled
def _flip(bits: int) -> int:
    """Turn a float32's bits into an integer that sorts as the float does, and back again."""
    return bits ^ ((bits >> 31) & 0x7FFFFFFF)


@compiled
def _key(score: float, source_seed: int, candidate_seed: int) -> int:
    mixed = np.uint64(source_seed) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(candidate_seed)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = np.float32(score + 0.0).view(np.int32)  # Adding zero makes -0.0 tie with 0.0.
    return _flip(np.int64(bits)) << 32 | np.int64(mixed >> np.uint64(32))


@compiled
def _score(key: int) -> float:
    return np.int32(_flip(key >> 32)).view(np.float32)


@compiled
def _sink(heap: Heap, size: int, key: int, row: int, fans: int) -> None:
    """Replace the root of the heap's first `size` entries."""
    keys, entries = heap.keys, heap.entries
    at, child = np.uint64(0), np.uint64(1)
    while child < size:
        right = min(child + np.uint64(1), np.uint64(size - 1))
        child += np.uint64(keys[right] < keys[child])
        if keys[child] >= key:
            break
        keys[at], entries[at, 0], entries[at, 1] = keys[child], entries[child, 0], entries[child, 1]
        at, child = child, child + child + np.uint64(1)
    keys[at], entries[at, 0], entries[at, 1] = key, row, fans


@compiled
def _empty(heap: Heap, least: float) -> None:
    heap.keys[:] = _key(least, 0, 0) | 0xFFFFFFFF
    heap.entries[:, 0] = -1


@compiled
def _floor(heap: Heap) -> float:
    """No score below this can enter the heap, even once it is rounded to float32."""
    worst = np.float64(_score(heap.keys[0]))
    return worst - 2e-7 * abs(worst) - 1e-12


@compiled
def _has_room(heap: Heap, groups: Ints, row: int) -> bool:
    room = heap.room
    return room[groups[row, 0]] > 0 and room[groups[row, 1]] > 0 and room[groups[row, 2]] > 0


@compiled
def _above(values: Doubles, start: int, least: float) -> int:
    """A bit for each of the BLOCK values from `start` that is above `least`."""
    bits, block = np.uint64(0), values[start:]
    for j in range(BLOCK):
        bits |= np.uint64(block[j] > least) << np.uint64(j)
    return bits


@compiled
def _record(
    heap: Heap, groups: Ints, own: int, least_fans: int, picky: bool, out: Ranking, at: int
) -> bool:
    """Write the heap to row `at` of the ranking, and say whether that row is finished.

    The first pass gives the plain ranking. The shown list takes entries best first while their
    groups have room. If it is still short, a picky pass gathers only those that can yet be shown.
    """
    keys, entries = heap.keys, heap.entries
    for last in range(len(keys) - 1, 0, -1):
        key, row, fans = keys[last], entries[last, 0], entries[last, 1]
        keys[last], entries[last, 0], entries[last, 1] = keys[0], entries[0, 0], entries[0, 1]
        _sink(heap, last, key, row, fans)
    if not picky:
        for i in range(out.indices.shape[1]):
            if entries[i, 0] >= 0:
                out.indices[at, i], out.scores[at, i] = entries[i, 0], _score(keys[i])
        if own >= 0:
            heap.room[groups[own, VERSION]] -= 1
    shown, count = out.shown_indices[at], 0
    while count < len(shown) and shown[count] >= 0:
        count += 1
    for i in range(len(keys)):
        row, fans = entries[i, 0], entries[i, 1]
        if row < 0 or count == len(shown):
            break
        if fans >= least_fans and _has_room(heap, groups, row):
            shown[count], out.shown_scores[at, count] = row, _score(keys[i])
            out.shown_fans[at, count] = fans
            count += 1
            for group in groups[row]:
                heap.room[group] -= 1
    if count < len(shown) and entries[-1, 0] >= 0:
        return False
    for row in shown[:count]:
        for group in groups[row]:
            heap.room[group] += 1
    if own >= 0:
        heap.room[groups[own, VERSION]] += 1
    return True


# The two ways in


@compiled
def rank_by_index(
    index: Index,
    scoring: Scoring,
    likes: Index,
    least_fans: int,
    identity: Identity,
    sources: Sources,
    chosen: Longs,
    heap: Heap,
    scratch: Scratch,
    out: Ranking,
) -> None:
    """Rank all items for the `chosen` sources. `likes` is read only if `least_fans` is set."""
    sums, fans = scratch.sums, scratch.fans
    terms, counting = (scoring.formula, scoring.a, scoring.b), (np.int64(PRODUCT), 0.0, 0.0)
    for source in chosen:
        own, scale, offset = sources.rows[source], sources.scales[source], sources.offsets[source]
        picky = finished = False
        while not finished:
            _empty(heap, scoring.least)
            floor = (_floor(heap) - offset) / scale
            _rewind(index, sources.vectors, source, scratch.cursors)
            if least_fans:
                _rewind(likes, sources.likes, source, scratch.like_cursors)
            for tile, base in enumerate(range(0, len(index.order), index.tile_size)):
                liked = least_fans > 0 and _add_tile(
                    likes, sources.likes, source, tile, counting, scratch.like_cursors, fans
                )
                size = min(index.tile_size, len(scoring.scales) - base)
                if _add_tile(index, sources.vectors, source, tile, terms, scratch.cursors, sums):
                    for first in range(0, size, BLOCK):
                        block = (base + first) // BLOCK
                        needed = (floor - scoring.block_offsets[block]) / scoring.block_scales[
                            block
                        ]
                        hopefuls = _above(sums, first, max(needed, 0.0))
                        while hopefuls:
                            slot = first + np.int64(trailing_zeros(hopefuls))
                            hopefuls &= hopefuls - np.uint64(1)
                            position = base + slot
                            part = sums[slot] * scoring.scales[position] + scoring.offsets[position]
                            if part < floor:
                                continue
                            row, count = index.order[position], np.int64(fans[slot])
                            if picky and not (
                                count >= least_fans and _has_room(heap, identity.groups, row)
                            ):
                                continue
                            score = part * scale + offset
                            key = _key(score, sources.seeds[source], identity.seeds[row])
                            if row != own and key > heap.keys[0]:
                                _sink(heap, len(heap.keys), key, row, count)
                                floor = (_floor(heap) - offset) / scale
                    sums[:size] = 0
                if liked:
                    fans[:size] = 0
            finished = _record(heap, identity.groups, own, least_fans, picky, out, source)
            picky = True


@compiled
def rank_by_scores(
    scores: Floats,
    candidates: Ints,
    fans: Ints,
    supported: NDArray[np.bool_],
    identity: Identity,
    rows: Ints,
    heap: Heap,
    out: Ranking,
) -> None:
    """Rank scores that are already known. See `selection.select` for the arguments."""
    listed, width = len(candidates) > 0, scores.shape[1]
    for source, own in enumerate(rows):
        picky = finished = False
        while not finished:
            _empty(heap, -np.inf)
            floor = np.float32(-np.inf)
            for first in range(0, width, BLOCK):
                block, hopefuls = scores[source, first : first + BLOCK], np.int32(0)
                for j in range(len(block)):
                    hopefuls = np.int32(hopefuls + np.int32(block[j] >= floor))
                for at in range(first, first + len(block) if hopefuls else first):
                    row = candidates[source, at] if listed else at
                    if not scores[source, at] >= floor or row < 0 or row == own:
                        continue
                    showable = not listed or supported[source, at]
                    if picky and not (showable and _has_room(heap, identity.groups, row)):
                        continue
                    key = _key(scores[source, at], identity.seeds[own], identity.seeds[row])
                    if key > heap.keys[0]:
                        count = (fans[source, at] if listed else 0) if showable else -1
                        _sink(heap, len(heap.keys), key, row, count)
                        floor = _score(heap.keys[0])
            finished = _record(heap, identity.groups, own, 0, picky, out, source)
            picky = True
