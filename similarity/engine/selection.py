"""Calling the kernel: from an index or from known scores to a `Ranking`."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

from similarity.engine import kernel
from similarity.engine.arrays import Doubles, Floats, Ints, Longs, Seeds
from similarity.engine.cores import core_count, on_all_cores
from similarity.engine.index import BLOCK, Index
from similarity.engine.layout import (
    AT_ONCE,
    BOUND,
    CANDIDATE,
    CURSOR,
    Fans,
    Formula,
    Pool,
    Records,
    Rows,
    Scoring,
    Scratch,
    Sources,
)
from similarity.engine.ranking import Identity, Ranking, Showing

CACHE_LINE = 64
SPARE = 14
"""Candidates gathered beyond k, so that most shown lists fill in one pass. Changes only speed."""


def rows_of(matrix: sparse.csr_array) -> Rows:
    return Rows(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


def take_rows(rows: Rows, chosen: Ints) -> Rows:
    """The chosen rows alone. Consecutive rows, as a shard's are, are not copied."""
    if len(chosen) and (np.diff(chosen) == 1).all():
        return rows._replace(starts=rows.starts[chosen[0] : chosen[-1] + 2])
    lengths = rows.starts[chosen + 1] - rows.starts[chosen]
    starts = np.concatenate([[0], np.cumsum(lengths)])
    entries = np.repeat(rows.starts[chosen] - starts[:-1], lengths) + np.arange(starts[-1])
    return Rows(starts, rows.columns[entries], rows.values[entries])


def scoring_of(
    order: Ints, seeds: Seeds, scales: Doubles, offsets: Doubles, least: float
) -> Scoring:
    """From values by row, and the row at each position of the index."""
    rows = np.pad(order, (0, -len(order) % BLOCK), "edge")  # Padding never has a sum.
    candidates = np.empty(len(rows), CANDIDATE)
    candidates["scale"], candidates["offset"] = scales[rows], offsets[rows]
    candidates["seed"], candidates["row"] = seeds[rows], rows
    blocks = candidates.reshape(-1, BLOCK)
    bounds = np.empty(len(blocks), BOUND)
    bounds["reach"], bounds["offset"] = 1 / blocks["scale"].max(1), blocks["offset"].max(1)
    return Scoring(least, candidates, bounds)


def search(
    index: Index,
    scoring: Scoring,
    identity: Identity,
    sources: Sources,
    k: int,
    showing: Showing,
    formula: Formula | None = None,
    fans: Fans | None = None,
) -> Ranking:
    """Rank every item for each source, on all cores. See `kernel.rank_by_index`."""
    out = Ranking.blank(len(sources.rows), k, showing)
    identity, slots = identity.under(showing), index.tile_size

    def rank(chosen: Longs) -> None:
        whole = formula or index.values.dtype == np.int8
        sums = _own(slots, np.int32 if whole else np.float64)
        kernel.rank_by_index(
            index,
            formula and formula._replace(terms=np.empty(len(index.values), np.int32)),
            fans and fans._replace(cursors=_cursors(fans.likes), counts=_own(slots, np.int32)),
            scoring,
            identity.groups,
            sources,
            chosen,
            _pool(identity, k, showing),
            Scratch(
                sums,
                _own(slots // BLOCK, sums.dtype),
                _own(slots // BLOCK, np.uint16),
                _own(slots + AT_ONCE, np.uint16),
                _cursors(sources.vectors),
            ),
            out,
        )

    on_all_cores(rank, _dealt(len(sources.rows)))
    return out


def select(
    scores: Floats,
    rows: Ints,
    identity: Identity,
    showing: Showing,
    out: Ranking,
    listed: tuple[Ints, Ints, NDArray[np.bool_]] | None = None,
) -> None:
    """Fill `out` from known scores, a row for each source in `rows`, on this thread.

    A row scores every item, and any may be shown; or `listed` gives, in the shape of `scores`,
    the candidates' rows (-1 for none, nobody twice), their fans, and whether each may be shown.
    A score of -inf or NaN is never listed. `identity` is already `under(showing)`.
    """
    pool = _pool(identity, out.indices.shape[1], showing)
    kernel.rank_by_scores(np.ascontiguousarray(scores), listed, identity, rows, pool, out)


def _dealt(sources: int) -> list[Longs]:
    """Shares of like cost, dealt 16 sources at a time. They are few, as each call takes a while."""
    shares = min(sources // 16 + 1, core_count() * min(sources // 8192 + 1, 8))
    owners = np.arange(sources) // 16 % shares
    return [np.flatnonzero(owners == share) for share in range(shares)]


def _pool(identity: Identity, k: int, showing: Showing) -> Pool:
    size = k if showing is Showing.NONE else k + SPARE
    keys, entries = _own(2 * max(BLOCK, 1 << (2 * size - 1).bit_length()), np.int64).reshape(2, -1)
    return Pool(keys, entries, _own(size, np.int32), identity.limits.copy())


def _cursors(rows: Rows) -> Records:
    return _own(int(np.diff(rows.starts).max(initial=0)), CURSOR)


def _own(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros on cache lines of their own, which no thread shares and no vector straddles."""
    length = size * np.dtype(dtype).itemsize
    padded = np.zeros(length + 3 * CACHE_LINE, np.uint8)
    start = CACHE_LINE + -padded.ctypes.data % CACHE_LINE
    return padded[start : start + length].view(dtype)
