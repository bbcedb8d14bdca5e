"""Between the engine's rankings and the bytes of a `Neighbor` row."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from similarity.engine.arrays import Ints
from similarity.engine.ranking import Ranking
from similarity.models.runs import EXACT_ENTRY, SHOWN_ENTRY


class Entry(NamedTuple):
    """One place in a list."""

    item_id: int
    score: float | None  # None for a pin that the method did not list.
    fans: int = 0  # How many listeners like both, where the method reads ratings.
    pinned: bool = False


def pack_lists(ids: Ints, ranking: Ranking) -> list[tuple[bytes, bytes]]:
    """Each source's exact list and shown list. `ids` are the primary keys of the items' rows."""
    exact = _records(EXACT_ENTRY, ids, ranking.indices, ranking.scores)
    shown = _records(
        SHOWN_ENTRY, ids, ranking.shown_indices, ranking.shown_scores, ranking.shown_fans
    )
    return list(zip(exact, shown, strict=True))


def unpack_list(packed: bytes | memoryview, *, exact: bool) -> list[Entry]:
    records = np.frombuffer(packed, EXACT_ENTRY if exact else SHOWN_ENTRY)
    return [Entry(*record) for record in records.tolist()]


def _records(dtype: np.dtype, ids: Ints, indices: Ints, *columns: NDArray[Any]) -> list[bytes]:
    records = np.rec.fromarrays([ids[indices], *columns], dtype=dtype)
    packed, width = records.tobytes(), indices.shape[1] * dtype.itemsize
    sizes = ((indices >= 0).sum(axis=1) * dtype.itemsize).tolist()
    return [packed[row * width : row * width + size] for row, size in enumerate(sizes)]
