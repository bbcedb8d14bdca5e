"""The exact top-k kernel behind every list.

A score that sums z(x, y) over the columns of two sparse rows equals

    sum of z(x, 0) over the source + sum of z(0, y) over the candidate
    + sum of z(x, y) - z(x, 0) - z(0, y) over the columns that they share,

so one pass over an inverted index, with a constant for each item, gives every score. Cosine is
z = x*y with a scale for each item. A shared tag's term is always positive, so under every
formula an item is a candidate exactly when its sum is above zero.

The order of the columns must not decide a tie. Tag terms are therefore summed as whole numbers of
a tiny unit. Products are summed as whole numbers where they are such, and else in float64. A score
is rounded to float32 once.

The formulas and the selection share this file because Numba's cache does not notice an edit to a
compiled function in another. Indices are unsigned where it spares a test for negative ones.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy import float32, int64, uint64
from numpy.typing import NDArray

from similarity.engine.arrays import Floats, Ints, Longs
from similarity.engine.index import BLOCK, SCATTERED, Index
from similarity.engine.instructions import above, any_above, bit_count, lowest_bit, prefetch
from similarity.engine.layout import (
    AT_ONCE,
    TAG_SCORE,
    Fans,
    Formula,
    Pool,
    Records,
    Rows,
    Scoring,
    Scratch,
    Sources,
)
from similarity.engine.ranking import ENOUGH_FANS, VERSION, Identity, Ranking

Number = Any  # A machine number inside compiled code, which mypy cannot follow.
Function = TypeVar("Function", bound=Callable[..., Any])
ONE = uint64(1)
MOST_NEEDED = 2.0**31 - 1
NO_KEY = -(2**63)
UNSUPPORTED = 0xFFFFFFFF
"""In place of the fans of an entry that may not be shown."""


def compiled(function: Function, *, inlined: bool = True) -> Function:
    # Nothing here allocates. Without reference counts, threads do not contend for shared arrays.
    options: dict[str, Any] = {"_nrt": False, "fastmath": {"contract"}, "error_model": "numpy"}
    if function.__name__.startswith("_"):
        options |= {"forceinline": inlined, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    else:
        options |= {"cache": True, "nogil": True}
    return cast(Function, njit(**options)(function))


def compiled_apart(function: Function) -> Function:
    """For a tight loop, which needs registers that its caller would otherwise hold."""
    return compiled(function, inlined=False)


# Formulas


@compiled
def _tag_score_term(root_x: Number, root_y: Number, a: Number, b: Number) -> Number:
    """The tag score's shared term, expanded so that no part is negative and nothing cancels.

    Weights are indexed as sqrt(weight / 20).
    """
    x, y = root_x * root_x, root_y * root_y
    least, gap = min(x, y), x - y
    unevenness = max(float32(3) * a * x * gap, float32(-3) * b * x * gap)
    return root_x * root_y + (a + b) * least * least * least + y * unevenness


@compiled
def _tag_draft_term(x: Number, y: Number) -> Number:
    """The draft's shared term. Its z(x, 0) is -x²/20, and its z(0, y) is 0."""
    z = (20 - abs(x - y)) * x * 0.05 + min(0.0, y - x) * (1 - y * 0.05) ** 4
    return z + x * x * 0.05 if y > 0 else 0.0


@compiled
def _whole(term: Number, per_unit: Number) -> Number:
    """The nearest number of units, but never 0 for a tag that is shared, however slightly."""
    return np.int32(max(term * per_unit + float32(0.5), float32(term > 0)))


@compiled
def _work_out_terms(index: Index, formula: Formula, cursors: Records, per_unit: float) -> None:
    """Apply a tag formula to whole columns, which vectorises, and aim the cursors at the terms."""
    a, b, used = float32(formula.a), float32(formula.b), 0
    for cursor in cursors:
        if cursor.at < cursor.stop:
            start, stop = index.segments[cursor.at].start, index.segments[cursor.stop - ONE].stop
            x, ys, terms = cursor.weight, index.values[start:stop], formula.terms[used:]
            if formula.name == TAG_SCORE:
                for j in range(len(ys)):
                    terms[j] = _whole(_tag_score_term(float32(x), ys[j], a, b), float32(per_unit))
            else:
                for j in range(len(ys)):
                    terms[j] = _whole(_tag_draft_term(x, np.float64(ys[j])), per_unit)
            cursor.shift = used - int64(start)
            used += len(ys)


# Summing


@compiled
def _start(index: Index, rows: Rows, source: int, cursors: Records) -> Number:
    """Set a cursor at the start of each of the source's columns. Returns how many."""
    first, count = rows.starts[source], rows.starts[source + 1] - rows.starts[source]
    for i in range(count):
        column, cursor = rows.columns[first + i], cursors[i]
        cursor.at, cursor.stop = index.first_segments[column], index.first_segments[column + 1]
        cursor.weight = rows.values[first + i]
        prefetch(index.segments, cursor.at)
    return count


@compiled
def _term(
    index: Index, formula: Formula | None, weight: Number, shift: Number, at: Number
) -> Number:
    if formula is None:
        return weight * index.values[at]
    return formula.terms[at + shift]


@compiled_apart
def _add_tile(
    index: Index, formula: Formula | None, cursors: Records, tile: int, sums: NDArray[Any]
) -> bool:
    """Add the source's terms with one tile's items to `sums`. False if there are none."""
    segments, slots, touched = index.segments, index.slots, False
    for i in range(len(cursors)):
        if formula is None and i + 2 < len(cursors):
            # A listener's ratings are a short run in a large array, and are seldom in the cache.
            coming = segments[cursors[i + 2].at]
            for j in range(coming.start, min(coming.stop, coming.start + 256), 16):
                prefetch(slots, j)
                prefetch(index.values, j)
        cursor = cursors[i]
        at, weight, shift = cursor.at, sums.dtype.type(cursor.weight), cursor.shift
        while at < cursor.stop and segments[at].tile == tile:
            start, stop = uint64(segments[at].start), uint64(segments[at].stop)
            if segments[at].first == SCATTERED:
                for j in range(start, stop):
                    sums[slots[j]] += _term(index, formula, weight, shift, j)
            else:
                to_slot = uint64(segments[at].first) - start
                for j in range(start, stop):
                    sums[j + to_slot] += _term(index, formula, weight, shift, j)
            at += ONE
            touched = True
        cursor.at = at
    return touched


@compiled
def _sift(
    scoring: Scoring,
    base: int,
    start: int,
    stop: int,
    floor: float,
    per_unit: float,
    scratch: Scratch,
) -> Number:
    """Gather and count the slots whose sums could reach the floor, by their block's bounds."""
    bounds, needs, marks = scoring.bounds[base // BLOCK :], scratch.needs, scratch.marks
    blocks = range(uint64(start // BLOCK), uint64(stop // BLOCK))
    for block in blocks:
        needed = (floor - bounds[block].offset) * bounds[block].reach * per_unit
        needs[block] = min(max(needed, 0.0), MOST_NEEDED)
    marked = count = uint64(0)
    for block in blocks:  # No branch, as none could be predicted.
        marks[marked] = block
        marked += uint64(any_above(scratch.sums, int64(block) * BLOCK, needs[block]))
    for block in marks[:marked]:
        first = block * BLOCK
        bits = above(scratch.sums, first, needs[block])
        at, count = count, count + uint64(bit_count(bits))
        while at < count:
            for _ in range(AT_ONCE):
                scratch.hopefuls[at] = first + lowest_bit(bits)
                bits &= bits - ONE
                at += ONE
    return int64(count)


# Selecting


@compiled
def _flip(bits: Number) -> Number:
    """Turn a float32's bits into an integer that sorts as the float does, and back again."""
    return bits ^ ((bits >> 31) & 0x7FFFFFFF)


@compiled
def _key(score: Number, source_seed: Number, candidate_seed: Number) -> Number:
    """The score's bits and then the pair's tie hash, so that one comparison orders by both."""
    mixed = source_seed * uint64(0x9E3779B97F4A7C15) + candidate_seed
    mixed = (mixed ^ (mixed >> uint64(32))) * uint64(0xBF58476D1CE4E5B9)
    bits = float32(score + 0.0).view(np.int32)  # Adding zero makes -0.0 tie with 0.0.
    return _flip(int64(bits)) << 32 | int64(mixed >> uint64(32))


@compiled
def _score(key: Number) -> Number:
    return np.int32(_flip(key >> 32)).view(float32)


@compiled
def _floor(bar: Number) -> Number:
    """No score at or below this can pass the bar, even once it is rounded to float32."""
    worst = np.float64(_score(bar))
    return worst - 2e-7 * abs(worst) - 1e-12


@compiled
def _bar(least: float) -> Number:
    """A key that only scores above `least` can pass."""
    return _key(least, ONE, ONE) | 0xFFFFFFFF


@compiled
def _offer(pool: Pool, held: Number, bar: Number, key: Number, row: Number, fans: Number) -> Number:
    """Add an entry if its key passes the bar, with no branch. Returns how many are held."""
    pool.keys[uint64(held)], pool.entries[uint64(held)] = key, int64(row) << 32 | fans
    return held + (key > bar)


@compiled
def _better(keys: Longs, stop: Number, key: Number) -> Number:
    count = 0
    for first in range(0, stop, BLOCK):
        count += bit_count(above(keys, first, key))
    return count


@compiled
def _prune(pool: Pool, held: Number) -> Number:
    """Move the pool's best to its front, and return the worst key among them."""
    keys, entries, size = pool.keys, pool.entries, len(pool.order)
    keys[held:] = NO_KEY
    low, bar, ties = NO_KEY, -1 - NO_KEY, 0
    for step in range(len(keys)):
        pivot = keys[uint64(step * 37 & len(keys) - 1)]  # Out of turn, as they may be sorted.
        if (low < pivot) & (pivot < bar):
            better = _better(keys, len(keys), pivot)
            low, bar, ties = (pivot, bar, ties) if better >= size else (low, pivot, size - better)
            if ties == 1:
                break
    kept = uint64(0)
    for at in range(held):
        key = keys[kept] = keys[at]
        entries[kept] = entries[at]
        kept += uint64((key > bar) | (key == bar) & (ties > 0))
        ties -= key == bar
    return bar


@compiled
def _sort(pool: Pool, held: Number, groups: Ints) -> None:
    """Note in `order` where the best entries are. An entry's place is the number that beat it."""
    keys, order = pool.keys, pool.order[:held]
    if held > len(order):
        _prune(pool, held)
    keys[len(order) :] = NO_KEY
    order[:] = -1
    for at in range(len(order)):
        prefetch(groups, (pool.entries[at] >> 32) * groups.shape[1])
        place = uint64(_better(keys, len(order), keys[at]))
        while order[place] >= 0:  # Two pairs can share a hash.
            place += ONE
        order[place] = at


@compiled
def _may_show(pool: Pool, groups: Ints, row: Number, fans: Number) -> Number:
    """Whether an entry has enough fans, and room in each of its groups."""
    if fans == UNSUPPORTED:
        return False
    room = pool.room
    return room[groups[row, 0]] > 0 and room[groups[row, 1]] > 0 and room[groups[row, 2]] > 0


@compiled
def _record(
    pool: Pool, held: Number, groups: Ints, own: Number, picky: Number, out: Ranking, at: Number
) -> bool:
    """Write the pool's best to row `at` of the ranking, and say whether that row is finished.

    The first pass gives the plain ranking. The shown list takes entries best first while their
    groups have room. If it is still short, a picky pass gathers only those that can yet be shown.
    """
    _sort(pool, held, groups)
    keys, entries, room, order = pool.keys, pool.entries, pool.room, pool.order[:held]
    if not picky:
        for place, i in enumerate(order[: out.indices.shape[1]]):
            out.indices[at, place], out.scores[at, place] = entries[i] >> 32, _score(keys[i])
        if own >= 0:
            room[groups[own, VERSION]] -= 1
    shown, count = out.shown_indices[at], 0
    while count < len(shown) and shown[count] >= 0:
        count += 1
    for i in order:
        row, fans = entries[i] >> 32, entries[i] & UNSUPPORTED
        if count == len(shown):
            break
        if _may_show(pool, groups, row, fans):
            shown[count], out.shown_scores[at, count] = row, _score(keys[i])
            out.shown_fans[at, count] = fans
            count += 1
            for group in groups[row]:
                room[group] -= 1
    if count < len(shown) and len(order) == len(pool.order):
        return False
    for row in shown[:count]:
        for group in groups[row]:
            room[group] += 1
    if own >= 0:
        room[groups[own, VERSION]] += 1
    return True


# The two ways in


@compiled
def rank_by_index(
    index: Index,
    formula: Formula | None,
    fans: Fans | None,
    scoring: Scoring,
    groups: Ints,
    sources: Sources,
    chosen: Longs,
    pool: Pool,
    scratch: Scratch,
    out: Ranking,
) -> None:
    """Rank all items for the `chosen` sources, by a tag formula or else by products.

    With `fans`, listeners who like both are counted too, and a shown entry needs enough of them.
    """
    for source in chosen:
        own, seed, unit = sources.rows[source], sources.seeds[source], sources.units[source]
        scale, offset = sources.scales[source], sources.offsets[source]
        picky = finished = False
        while not finished:
            held, bar = 0, _bar(scoring.least)
            cursors = scratch.cursors[: _start(index, sources.vectors, source, scratch.cursors)]
            if formula is not None:
                _work_out_terms(index, formula, cursors, 1 / unit)
            if fans is not None:
                likers = fans.cursors[: _start(fans.inverted, fans.likes, source, fans.cursors)]
            for tile, base in enumerate(range(0, len(scoring.candidates), index.tile_size)):
                size = min(index.tile_size, len(scoring.candidates) - base)
                if fans is not None:
                    fans.counts[:size] = 0
                    _add_tile(fans.inverted, None, likers, tile, fans.counts)
                if not _add_tile(index, formula, cursors, tile, scratch.sums):
                    continue
                stop = 0
                while stop < size:  # In growing spans, since the floor rises fastest at first.
                    start, stop = stop, min(size, 2 * stop + base + 4 * BLOCK)
                    floor = (_floor(bar) - offset) * (1 / scale)
                    hopefuls = _sift(scoring, base, start, stop, floor, 1 / unit, scratch)
                    last = 0
                    while last < hopefuls:  # As many at a time as the pool is sure to hold.
                        first, last = last, min(hopefuls, last + len(pool.keys) - held)
                        for slot in scratch.hopefuls[first:last]:
                            candidate = scoring.candidates[uint64(base + slot)]
                            row, count = candidate.row, 0
                            if fans is not None:
                                count = int(fans.counts[slot])
                                count = count if count >= ENOUGH_FANS else UNSUPPORTED
                            if row == own or (picky and not _may_show(pool, groups, row, count)):
                                continue
                            part = scratch.sums[slot] * unit * candidate.scale + candidate.offset
                            key = _key(part * scale + offset, seed, candidate.seed)
                            held = _offer(pool, held, bar, key, row, count)
                        if 4 * held >= 3 * len(pool.keys):
                            held, bar = len(pool.order), _prune(pool, held)
                scratch.sums[:size] = 0
            finished = _record(pool, held, groups, own, picky, out, source)
            picky = True


@compiled
def rank_by_scores(
    scores: Floats,
    listed: tuple[Ints, Ints, NDArray[np.bool_]] | None,
    identity: Identity,
    rows: Ints,
    pool: Pool,
    out: Ranking,
) -> None:
    """Rank scores that are already known. `selection.select` describes the arguments."""
    width = scores.shape[1]
    for source, own in enumerate(rows):
        picky = finished = False
        while not finished:
            held, bar = 0, _bar(-np.inf)
            floor, known = _floor(bar), scores[source]
            for first in range(0, width, BLOCK):
                whole = first + BLOCK <= width
                bits = above(known, first, floor) if whole else (ONE << uint64(width - first)) - ONE
                while bits:
                    at = row = first + lowest_bit(bits)
                    bits &= bits - ONE
                    count = 0
                    if listed is not None:
                        row = listed[0][source, at]
                        count = listed[1][source, at] if listed[2][source, at] else UNSUPPORTED
                    if not known[at] > floor or row < 0 or row == own:
                        continue
                    if picky and not _may_show(pool, identity.groups, row, count):
                        continue
                    key = _key(np.float64(known[at]), identity.seeds[own], identity.seeds[row])
                    held = _offer(pool, held, bar, key, row, count)
                    if held == len(pool.keys):
                        held, bar = len(pool.order), _prune(pool, held)
                        floor = _floor(bar)
            finished = _record(pool, held, identity.groups, own, picky, out, source)
            picky = True
