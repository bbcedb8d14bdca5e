"""Lists computed on the spot, for what no run has stored."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
from scipy import sparse

from catalog.models import Item
from similarity.engine import tags
from similarity.engine.parameters import TagParameters
from similarity.engine.ranking import Showing, seeds_of
from similarity.engine.snapshot import Snapshot, rows_among
from similarity.models import Method, Run
from similarity.models.runs import LIST_LENGTH
from similarity.packing import pack_lists
from similarity.snapshots import take_snapshot
from similarity.storage import load_prepared

Packed = dict[int, tuple[bytes, bytes]]
"""The exact and the shown list, by source."""


def from_weights(run: Run, source: int, weights: Mapping[int, float]) -> Packed:
    """An item's lists if it had these weights, by the run's kernel on the run's snapshot."""
    prepared = load_prepared(run.snapshot)
    ids = prepared["ids"]
    row = rows_among(ids, np.array([source]))[0]
    seed = seeds_of(Item.objects.filter(pk=source).values_list("key", flat=True) or [""])
    columns = rows_among(prepared["tag_ids"], np.array(list(weights), np.int64))
    values = np.array(list(weights.values()), np.float32)
    ranking = tags.rank_weights(prepared, row, seed, columns, values, LIST_LENGTH)
    return {source: pack_lists(ids, ranking)[0]}


def from_catalogue(
    method: Method, sources: Collection[int], pool: Collection[int] | None, showing: Showing
) -> Packed:
    """Lists from a fresh snapshot, narrowed to a pool. Too slow for a request: use it in jobs."""
    snapshot = take_snapshot(method.level, method.engine.inputs)
    if pool is not None:
        snapshot = snapshot.only(np.flatnonzero(np.isin(snapshot.ids, [*pool, *sources])))
    rows = np.flatnonzero(np.isin(snapshot.ids, list(sources))).astype(np.int32)
    if not len(rows) or snapshot.is_bare:
        return {}
    prepared = method.engine.prepare(snapshot, method.parameters)
    ranking = method.engine.rank(prepared, rows, LIST_LENGTH, showing)
    return dict(zip(snapshot.ids[rows].tolist(), pack_lists(snapshot.ids, ranking), strict=True))


def warm_up() -> None:
    """Compile or load the kernel, so that no request has to."""
    snapshot = replace(Snapshot.blank(2), tags=sparse.csr_array(np.ones((2, 1), np.float32)))
    tags.rank(tags.prepare(snapshot, TagParameters()), snapshot.ids, 1, Showing.VARIED)
