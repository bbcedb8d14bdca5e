"""The work of a run: preparing its snapshot, and computing its shards."""

import threading

import numpy as np

from catalog import jobs
from catalog.bulk import insert_rows
from catalog.models import Input, Item, Revision
from catalog.models.jobs import JobError
from similarity.engine.ranking import Showing
from similarity.models import Neighbor, Run, Shard
from similarity.models.runs import FIRST_PLACES, LIST_LENGTH
from similarity.packing import pack_lists
from similarity.publishing import settle
from similarity.snapshots import take_snapshot
from similarity.storage import MISSING_SNAPSHOT, load_prepared, save_prepared

SHARDS = 32
FEWEST_ROWS, MOST_ROWS = 1_000, 10_000
"""Enough shards to share among workers, each worth a message and brief to write."""

_computing = threading.Lock()
_ranking = threading.Lock()
"""Ranking takes every core, so a second shard can only be written meanwhile."""


def prepare_run(run: Run) -> None:
    run.report(0, "Reading the catalogue")
    engine, level = run.engine, run.recipe["level"]
    # Read first: a change made while the snapshot is taken then leaves this run stale.
    numbers = Revision.numbers()
    read = Input.ITEMS.value, *engine.inputs, *engine.also_reads
    revisions = {name: numbers[name] for name in read}
    name, rows = "", 0
    if any(numbers[name] for name in engine.inputs) and Item.objects.filter(kind=level).exists():
        snapshot = take_snapshot(level, engine.inputs)
        if not snapshot.is_bare:
            run.report(0, "Preparing")
            prepared = engine.prepare(snapshot, engine.parameters(**run.recipe["params"]))
            name, rows = save_prepared(run.pk, prepared), len(snapshot)
    size = min(max(rows // SHARDS + 1, FEWEST_ROWS), MOST_ROWS)
    with run.owned():
        shards = Shard.objects.bulk_create(
            Shard(run=run, start=start, stop=min(start + size, rows))
            for start in range(0, rows, size)
        )
        run.update_claimed(
            state=Run.State.WAITING,
            step="Ranking",
            revisions=revisions,
            snapshot=name,
            item_count=rows,
        )
        for shard in [] if run.inline else shards:
            jobs.send(shard)
    settle(run.pk)


def compute_queued_shards() -> None:
    """Take one shard after another, so that workers share a run by their speed.

    A shard uses every core, so one thread of a worker does this and the rest stay free.
    """
    queued = Shard.objects.filter(state=Shard.State.QUEUED).order_by("pk")
    while (shard := queued.first()) and not jobs.stopping.is_set():
        if not _computing.acquire(blocking=False):
            return  # The thread that holds it looks again after letting go.
        try:
            jobs.perform(shard)
        finally:
            _computing.release()
        settle(shard.run_id)
    load_prepared.cache_clear()  # A snapshot may take gigabytes, and the next run is a day away.


def compute_shard(shard: Shard) -> None:
    run, rows = shard.run, np.arange(shard.start, shard.stop, dtype=np.int32)
    with _ranking:
        try:
            prepared = load_prepared(run.snapshot)
        except FileNotFoundError as error:
            raise JobError(MISSING_SNAPSHOT) from error
        ranking = run.engine.rank(prepared, rows, LIST_LENGTH, Showing.VARIED)
    packed = zip(prepared["ids"][rows].tolist(), pack_lists(prepared["ids"], ranking), strict=True)
    lists = [(shard.run_id, source, exact, shown) for source, (exact, shown) in packed if exact]
    listed = np.flatnonzero(np.bincount(ranking.shown_indices[:, :FIRST_PLACES].ravel() + 1)[1:])
    with shard.owned():
        insert_rows(Neighbor, ["run_id", "source_id", "exact", "shown"], lists)
        shard.update_claimed(listed=listed.astype("<i4").tobytes())
        shard.finish()
