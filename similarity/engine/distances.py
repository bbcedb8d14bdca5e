"""The compiled loops of the search by distance. They are serial, and release the GIL."""

import numpy as np
from numba import njit

from similarity.engine.arrays import Doubles, Floats, Ints

BLOCK = 32


@njit(nogil=True, cache=True)
def gather(
    squares: Floats,
    first: int,
    floors: Floats,
    radii: Floats,
    means: Floats,
    spreads: Floats,
    found: Ints,
    counts: Ints,
) -> None:
    """Note the candidates that are within both the source's radius and their own.

    `squares` holds squared distances from each source to a tile of candidates, which starts at
    `first`. A count goes on past the room in `found`.
    """
    within = np.zeros((squares.shape[1] // BLOCK + 1) * BLOCK, np.uint8)
    words = within.view(np.uint64)
    for source in range(len(squares)):
        row, floor, radius = squares[source], floors[source], radii[source]
        for at in range(len(row)):
            reach = min(radius, means[at] - floor * spreads[at])
            within[at] = row[at] <= reach * abs(reach)
        for word in range(0, len(words), BLOCK // 8):
            if words[word] | words[word + 1] | words[word + 2] | words[word + 3]:
                for at in range(word * 8, word * 8 + BLOCK):
                    if within[at]:
                        if counts[source] < found.shape[1]:
                            found[source, counts[source]] = first + at
                        counts[source] += 1


@njit(nogil=True, cache=True, fastmath={"reassoc", "contract"})
def between(points: Floats, left: Ints, right: Ints) -> Doubles:
    """The distance of each pair, from the differences, which stay exact for near-duplicates."""
    result = np.empty(len(left))
    for pair in range(len(left)):
        one, other, total = points[left[pair]], points[right[pair]], 0.0
        for column in range(len(one)):
            difference = np.float64(one[column]) - np.float64(other[column])
            total += difference * difference
        result[pair] = np.sqrt(total)
    return result
