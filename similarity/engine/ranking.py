"""What a ranking is, and the rules that decide which of its entries may be shown."""

from collections.abc import Iterable
from enum import Enum
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from similarity.engine.arrays import Floats, Ints, Seeds

PER_ARTIST = 2
PER_ALBUM = 2
ENOUGH_FANS = 2
"""An entry that rested on one listener would give away that person's history."""
LIKE = 50
"""A rating above this is a like."""
VERSION = 2
"""The column of `Identity.groups` that holds the recording."""


class Showing(Enum):
    """Which list to pick beside the plain ranking. Neither kind rests on one listener."""

    NONE = "none"
    VARIED = "varied"
    UNVARIED = "unvaried"


class Ranking(NamedTuple):
    """A row for each source, best first. Empty places have index -1 and score 0."""

    indices: Ints
    scores: Floats
    shown_indices: Ints
    shown_scores: Floats
    shown_fans: Ints  # How many listeners like both, where the algorithm reads ratings.

    @classmethod
    def blank(cls, sources: int, k: int, showing: Showing) -> "Ranking":
        if k < 1:
            raise ValueError(f"k must be at least 1, not {k}.")
        shown = (sources, 0 if showing is Showing.NONE else k)
        return cls(
            np.full((sources, k), -1, np.int32),
            np.zeros((sources, k), np.float32),
            np.full(shown, -1, np.int32),
            np.zeros(shown, np.float32),
            np.zeros(shown, np.int32),
        )

    def part(self, start: int, stop: int) -> "Ranking":
        """A view of some sources' rows, to write into."""
        return Ranking._make(array[start:stop] for array in self)


class Identity(NamedTuple):
    """What selection knows of each item: its seed for ties, and the groups that limit it."""

    seeds: Seeds
    groups: Ints  # Artist, album and recording, as indices into `limits`.
    limits: Ints  # How many of each group one list may show. Group 0 is "none", and has no limit.

    @classmethod
    def of(cls, seeds: Seeds, artists: Ints, albums: Ints, versions: Ints) -> "Identity":
        """From labels, where -1 is no artist or no album. Every item has a version."""
        groups = np.zeros((len(seeds), 3), np.int32)
        limits = [np.iinfo(np.int32).max]
        rules = [(artists, PER_ARTIST), (albums, PER_ALBUM), (versions, 1)]
        for column, (labels, limit) in enumerate(rules):
            names, codes = np.unique(labels[labels >= 0], return_inverse=True)
            groups[labels >= 0, column] = len(limits) + codes
            limits += [limit] * len(names)
        return cls(seeds, groups, np.array(limits, np.int32))

    @classmethod
    def ungrouped(cls, seeds: Seeds) -> "Identity":
        nobody = np.full(len(seeds), -1, np.int32)
        return cls.of(seeds, nobody, nobody, np.arange(len(seeds), dtype=np.int32))

    def under(self, showing: Showing) -> "Identity":
        return self.ungrouped(self.seeds) if showing is Showing.UNVARIED else self


def seeds_of(keys: Iterable[str]) -> Seeds:
    """Hash exported ids, so that ties fall the same way in any database."""
    digests = b"".join(blake2b(key.encode(), digest_size=8).digest() for key in keys)
    return np.frombuffer(digests, "<u8").astype(np.uint64)
