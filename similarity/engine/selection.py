"""Calling the kernel: from an index or from known scores to a `Ranking`."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from similarity.engine import kernel
from similarity.engine.arrays import Doubles, Floats, Ints, Longs
from similarity.engine.cores import core_count, on_all_cores
from similarity.engine.index import BLOCK, Index
from similarity.engine.kernel import Heap, Rows, Scoring, Scratch, Sources
from similarity.engine.ranking import ENOUGH_FANS, Identity, Ranking, Showing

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
    formula: int, a: float, b: float, least: float, scales: Doubles, offsets: Doubles
) -> Scoring:
    """`scales` and `offsets` are the candidates', in the index's order."""
    padding = (0, -len(scales) % BLOCK)
    scales, offsets = np.pad(scales, padding, "edge"), np.pad(offsets, padding, "edge")
    largest = (values.reshape(-1, BLOCK).max(axis=1) for values in (scales, offsets))
    return Scoring(formula, float(a), float(b), least, scales, offsets, *largest)


def search(
    index: Index,
    scoring: Scoring,
    identity: Identity,
    sources: Sources,
    k: int,
    showing: Showing,
    likes: Index | None = None,
) -> Ranking:
    """Rank every item for each source, on all cores. With `likes`, shown entries need fans."""
    out = Ranking.blank(len(sources.rows), k, showing)
    identity = identity.under(showing)
    least_fans = 0 if likes is None or showing is Showing.NONE else ENOUGH_FANS

    def rank(chosen: Longs) -> None:
        sums = np.zeros((2, index.tile_size))
        cursors = (
            np.empty((np.diff(rows.starts).max(initial=0), 2), np.int64)
            for rows in (sources.vectors, sources.likes)
        )
        heap, scratch = _heap(identity, k, showing), Scratch(sums[0], sums[1], *cursors)
        kernel.rank_by_index(
            index,
            scoring,
            likes or index,
            least_fans,
            identity,
            sources,
            chosen,
            heap,
            scratch,
            out,
        )

    count = len(sources.rows)
    pieces = min(count // 16 + 1, core_count() * 8)
    on_all_cores(rank, np.array_split(np.arange(count), pieces))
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
    nothing = np.zeros((0, 0), np.int32)
    candidates, fans, supported = listed or (nothing, nothing, nothing.astype(np.bool_))
    heap = _heap(identity, out.indices.shape[1], showing)
    kernel.rank_by_scores(scores, candidates, fans, supported, identity, rows, heap, out)


def _heap(identity: Identity, k: int, showing: Showing) -> Heap:
    size = k if showing is Showing.NONE else k + SPARE
    return Heap(np.empty(size, np.int64), np.empty((size, 2), np.int32), identity.limits.copy())
