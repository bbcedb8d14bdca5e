"""What the blend knows of the items, in an order that does not depend on any primary key.

Tuning would turn a difference in rounding into other lists, so every sum runs in one order.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from similarity.engine import sound
from similarity.engine.arrays import Ints, Prepared, pack
from similarity.engine.blend import graphs
from similarity.engine.blend.graphs import Graph
from similarity.engine.liking import only_items
from similarity.engine.parameters import Parameters
from similarity.engine.ranking import ENOUGH_FANS
from similarity.engine.ratings import likes_of
from similarity.engine.snapshot import Snapshot


@dataclass(frozen=True)
class Signals:
    items: Snapshot  # The most liked first, which keeps the rows that are read most together.
    rows: Ints  # Where each of the original snapshot's rows is now.
    likes: sparse.csr_array
    tags: sparse.csr_array  # As `graphs.tag_vectors`.
    sound: Prepared  # Empty if no item has any.
    graphs: dict[str, Graph]  # By tags and by sound, where there are any.

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        likes = likes_of(snapshot.ratings)
        order = np.lexsort((snapshot.seeds, -np.diff(likes.indptr)))
        items = replace(snapshot, ratings=likes).only(order)
        tags = graphs.tag_vectors(_by_content(items.tags, items))
        found = {"tags": graphs.by_tags(items, tags)} if tags.nnz else {}
        space = prepare_sound(items) if has_sound(items).any() else {}
        found |= {"sound": graphs.by_sound(space, len(items))} if space else {}
        rows = np.argsort(order).astype(np.int32)
        return cls(items, rows, _by_content(items.ratings, items), tags, space, found)

    @property
    def names(self) -> list[str]:
        return ["likes", *self.graphs]

    @property
    def described(self) -> NDArray[np.bool_]:
        """Whether each item has tags or sound."""
        tagged: NDArray[np.bool_] = np.diff(self.tags.indptr) > 0
        return tagged | has_sound(self.items)

    def private(self, likes: sparse.csr_array) -> sparse.csr_array:
        """Drop a lone like where tags or sound would let it through to a shown list.

        That list would be one person's history, less what has nothing in common with the item.
        """
        return only_items(likes, (np.diff(likes.indptr) >= ENOUGH_FANS) | ~self.described)


def has_sound(snapshot: Snapshot) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(snapshot.sound).any(axis=1))


def prepare_sound(snapshot: Snapshot) -> Prepared:
    """The sound score, kept from the artists and albums by which it would judge its genre-gram."""
    nobody = np.full(len(snapshot), -1, np.int32)
    prepared = sound.prepare(replace(snapshot, artists=nobody, albums=nobody), Parameters())
    return prepared | pack("identity", snapshot.identity)


def _by_content(matrix: sparse.csr_array, items: Snapshot) -> sparse.csr_array:
    """The columns that are in use, ordered by a hash of what they hold."""
    columns = matrix.T.tocsr()
    bits = columns.data.astype(np.float32).view(np.uint32).astype(np.uint64) * 2 + 1
    hashes = sparse.csr_array((bits, columns.indices, columns.indptr), columns.shape) @ items.seeds
    order = np.argsort(hashes)
    return columns[order[np.diff(columns.indptr)[order] > 0]].T.tocsr()
