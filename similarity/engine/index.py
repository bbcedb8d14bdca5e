"""The inverted index that the kernel reads: for each tag or listener, the items that have it.

Items are put in an order that brings a common column's items together, and that order is cut
into tiles small enough for their sums to stay in the processor's cache. A column is a list of
segments, each inside one tile. Where its items are crowded a segment is a *stretch*: a value for
every slot, zeros included, which vectorises. Its other items in the tile are one scattered segment.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

from similarity.engine.arrays import Floats, Ints, Longs

BLOCK = 64
"""Slots are judged crowded or not, and later tested against the floor, this many at a time."""
CROWDED = 24
SCATTERED = -1
SEGMENT = np.dtype([("tile", "i4"), ("first", "i4"), ("start", "u4"), ("stop", "u4")], align=True)
"""Its tile; a stretch's first slot, or SCATTERED; and its range in `values`."""


Values = Floats | NDArray[np.int8]


class Index(NamedTuple):
    tile_size: int
    order: Ints  # The row of the item at each position.
    first_segments: Longs  # Column c owns segments[first_segments[c] : first_segments[c + 1]].
    segments: NDArray[Any]  # With a spare one at the end, for the kernel to look ahead into.
    slots: NDArray[np.uint16]  # Where in its tile each scattered value belongs.
    values: Values


def build_index(matrix: sparse.csr_array, order: Ints, tile_size: int) -> Index:
    columns = matrix[order].tocsc()
    size = columns.nnz * BLOCK // CROWDED + 1  # The worst case; untouched pages cost nothing.
    tiles = len(order) // tile_size + 1
    most_segments = min(columns.nnz, columns.shape[1] * tiles + columns.nnz // CROWDED)
    index = Index(
        tile_size,
        order,
        np.zeros(columns.shape[1] + 1, np.int64),
        np.zeros(most_segments + 1, SEGMENT),
        np.zeros(size, np.uint16),
        np.zeros(size, columns.dtype),
    )
    segments, values = _fill(
        index,
        columns.indptr.astype(np.int64),
        columns.indices.astype(np.int32, copy=False),
        columns.data,
    )
    return index._replace(
        segments=index.segments[: segments + 1],
        slots=index.slots[:values],
        values=index.values[:values],
    )


@njit(cache=True, nogil=True)
def _fill(index: Index, starts: Longs, positions: Ints, data: Values) -> tuple[int, int]:
    """Write the segments of every column, and return how many segments and values that took."""
    segments, slots, values = index.segments, index.slots, index.values
    loose = np.empty(index.tile_size, np.int64)
    count = used = 0
    for column in range(len(starts) - 1):
        entry, stop = starts[column], starts[column + 1]
        while entry < stop:
            tile = positions[entry] // index.tile_size
            base = tile * index.tile_size
            loose_count, stretch_end = 0, -1
            while entry < stop and positions[entry] < base + index.tile_size:
                block = positions[entry] // BLOCK * BLOCK
                if entry + CROWDED > stop or positions[entry + CROWDED - 1] >= block + BLOCK:
                    loose[loose_count] = entry
                    loose_count += 1
                    entry += 1
                    continue
                if block != stretch_end:
                    segments[count].tile, segments[count].first = tile, block - base
                    segments[count].start = used
                    count += 1
                while entry < stop and positions[entry] < block + BLOCK:
                    values[used + positions[entry] - block] = data[entry]
                    entry += 1
                used += BLOCK
                segments[count - 1].stop, stretch_end = used, block + BLOCK
            if loose_count:
                segments[count].tile, segments[count].first = tile, SCATTERED
                segments[count].start, segments[count].stop = used, used + loose_count
                count += 1
                for i in range(loose_count):
                    slots[used], values[used] = positions[loose[i]] - base, data[loose[i]]
                    used += 1
        index.first_segments[column + 1] = count
    return count, used
