"""The catalogue at one moment and one level (albums or songs), as arrays."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from similarity.engine.arrays import Floats, Ints, Longs, Seeds
from similarity.engine.ranking import Identity


@dataclass(frozen=True)
class Snapshot:
    """A row for each item. An input that was not asked for has no columns."""

    ids: Ints  # Primary keys, ascending.
    seeds: Seeds
    artists: Ints  # Labels; -1 for unknown and for "Various Artists".
    albums: Ints  # Labels; -1 for albums themselves and for songs with no album.
    versions: Ints  # Labels, the same for all versions of one recording.
    tags: sparse.csr_array  # Weights from 0 to 20.
    tag_ids: Ints  # The tag in each column, ascending.
    ratings: sparse.csr_array  # From 0 to 100. A stored 0 is a rating, and an absent one is not.
    listener_ids: Ints  # The listener in each column, ascending.
    sound: Floats  # Audio features; a row of NaN for an item that has none.
    genres: Ints  # Labels; -1 for unknown.

    @classmethod
    def blank(cls, items: int) -> "Snapshot":
        """Unrelated items with no inputs, to be filled with `dataclasses.replace`."""
        ids, nobody = np.arange(items, dtype=np.int32), np.full(items, -1, np.int32)
        empty, no_ids = sparse.csr_array((items, 0), dtype=np.float32), ids[:0]
        seeds = np.random.PCG64(0).random_raw(items)
        sound = np.zeros((items, 0), np.float32)
        return cls(ids, seeds, nobody, nobody, ids, empty, no_ids, empty, no_ids, sound, nobody)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def is_bare(self) -> bool:
        """Whether there is nothing to rank by."""
        return not (self.tags.nnz or self.ratings.nnz or self.sound.size)

    @property
    def identity(self) -> Identity:
        return Identity.of(self.seeds, self.artists, self.albums, self.versions)

    def only(self, rows: Ints | Longs) -> "Snapshot":
        """The same snapshot with only the given rows, which are ascending."""
        by_item = "ids seeds artists albums versions tags ratings sound genres".split()  # noqa: SIM905
        return replace(self, **{name: getattr(self, name)[rows] for name in by_item})


def rows_among(known: Ints, ids: Ints | Longs) -> Ints:
    """Where each id stands among ascending `known` ids, or -1 where it does not."""
    if not len(known):
        return np.full(len(ids), -1, np.int32)
    if len(ids) < len(known) // 16:
        found = np.minimum(np.searchsorted(known, ids), len(known) - 1)
        return np.where(known[found] == ids, found, -1).astype(np.int32)
    table = np.full(known[-1] + 2, -1, np.int32)
    table[known] = np.arange(len(known))
    return table.take(ids, mode="clip")
