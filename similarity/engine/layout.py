"""The arrays that the kernel reads and works in."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from similarity.engine.arrays import Doubles, Floats, Ints, Longs, Seeds
from similarity.engine.index import Index

Records = NDArray[Any]
TAG_SCORE, TAG_DRAFT = range(2)
AT_ONCE = 4
"""Hopefuls are written this many at a time, which spares a branch and may overshoot."""

CANDIDATE = np.dtype([("scale", "f8"), ("offset", "f8"), ("seed", "u8"), ("row", "i8")], align=True)
BOUND = np.dtype([("reach", "f8"), ("offset", "f8")], align=True)
"""One over a block's largest scale, and its largest offset."""
CURSOR = np.dtype([("at", "u8"), ("stop", "u8"), ("shift", "u8"), ("weight", "f8")], align=True)
"""A column's remaining segments, the step from its values to its terms, and the source's value."""


class Rows(NamedTuple):
    """A CSR matrix."""

    starts: Longs
    columns: Ints
    values: Floats


class Scoring(NamedTuple):
    """score = (sum · unit · candidate's scale + candidate's offset) · scale + offset

    The unit, and the last scale and offset, are the source's.
    """

    least: float  # Only scores above this are listed.
    candidates: Records  # A CANDIDATE for each position in the index, in whole blocks.
    bounds: Records  # A BOUND for each block.


class Sources(NamedTuple):
    rows: Ints  # Each source's own row among the items, or -1 for one that is not among them.
    seeds: Seeds
    units: Doubles
    scales: Doubles
    offsets: Doubles
    vectors: Rows


class Formula(NamedTuple):
    name: int
    a: float
    b: float
    terms: Ints = np.zeros(0, np.int32)  # Room for one source's terms.


class Fans(NamedTuple):
    """Who likes what, in the order and tiles of the main index."""

    inverted: Index
    likes: Rows  # The sources'.
    cursors: Records = np.zeros(0, CURSOR)
    counts: Ints = np.zeros(0, np.int32)


class Pool(NamedTuple):
    """Candidates that may be among the best, in no order. It is pruned whenever it fills."""

    keys: Longs  # A power of two of them, in whole blocks.
    entries: Longs  # The row and then the fans.
    order: Ints  # A place for each entry that pruning keeps.
    room: Ints  # How many more entries each artist, album and version may have in the list.


class Scratch(NamedTuple):
    sums: Ints | Doubles  # One for each slot of a tile.
    needs: Ints | Doubles  # For each block, the sum that a hopeful must pass.
    marks: NDArray[np.uint16]  # The blocks that have hopefuls.
    hopefuls: NDArray[np.uint16]
    cursors: Records
