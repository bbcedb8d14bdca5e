"""Ending runs: publishing, failing, rolling back, and removing what is no longer needed."""

import logging
from datetime import datetime

import numpy as np
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count, F, Max, Q
from django.utils import timezone

from catalog.bulk import insert_rows
from catalog.models import Kind
from similarity.models import Method, Neighbor, Run, Shard, Unlisted
from similarity.storage import MISSING_SNAPSHOT, load_ids, stored_snapshots

ROWS_PER_DELETE = 10_000
logger = logging.getLogger(__name__)


def settle(run_id: int) -> None:
    """Publish a run whose shards are all done, or fail it if one failed. Anyone may call this."""
    waiting = Run.objects.filter(pk=run_id, state=Run.State.WAITING)
    shards = Shard.objects.filter(run=run_id).aggregate(
        all=Count("pk"),
        done=Count("pk", filter=Q(state=Shard.State.DONE)),
        error=Max("error", filter=Q(state=Shard.State.FAILED)),
    )
    if shards["error"] is not None:
        fail(run_id, shards["error"])
    elif shards["done"] < shards["all"]:
        waiting.update(progress=shards["done"] / shards["all"])
    # The count came first, so a run that was still being prepared may have shards by now.
    elif (run := waiting.first()) and not run.shards.exclude(state=Shard.State.DONE).exists():
        _publish(run)
        tidy()


def fail(run_id: int, error: str) -> None:
    """End a run without publishing. The workers on its shards lose their claims."""
    with transaction.atomic():
        unfinished = Run.objects.filter(pk=run_id, state__in=Run.UNFINISHED)
        if unfinished.update(state=Run.State.FAILED, error=error, finished_at=timezone.now()):
            Shard.objects.filter(run=run_id).delete()
            logger.info("Run %d ended without publishing. %s", run_id, error)


def roll_back(method: Method, held_until: datetime) -> bool:
    """Swap the current and previous runs, and stop a run that would undo that."""
    with transaction.atomic():
        for run in method.runs.filter(state__in=Run.UNFINISHED, method__previous__isnull=False):
            fail(run.pk, "Cancelled by a rollback.")
        swappable = Method.objects.filter(pk=method.pk, previous__isnull=False)
        swapped = swappable.update(
            current=F("previous"), previous=F("current"), held_until=held_until
        )
    return bool(swapped)


def tidy() -> None:
    """Keep each method's current and previous lists and its last failure, and remove the rest."""
    latest = Run.objects.values("method").annotate(last=Max("pk")).values("last")
    spent = Run.objects.exclude(state__in=Run.UNFINISHED).filter(current_of=None, previous_of=None)
    for run_id in spent.values_list("pk", flat=True):
        for model in (Neighbor, Unlisted):
            some = model.objects.filter(run=run_id).values("pk")[:ROWS_PER_DELETE]
            while some.exists():
                model.objects.filter(pk__in=some).delete()
        Run.objects.filter(pk=run_id).exclude(state=Run.State.FAILED, pk__in=latest).delete()
    _tidy_snapshots()


def _tidy_snapshots() -> None:
    # Files are listed before runs, so a file that is being written belongs to a run seen below.
    stored = stored_snapshots()
    runs = Run.objects.exclude(state=Run.State.FAILED).in_bulk()
    for name, run_id in stored.items():
        run = runs.get(run_id)
        previewed = run and run.snapshot == name and run.engine.follows_edits
        if not previewed and not (run and run.state in Run.UNFINISHED):
            default_storage.delete(name)
    for run in runs.values():
        needed = run.state == Run.State.DONE and run.snapshot and run.engine.follows_edits
        if needed and run.snapshot not in stored and not default_storage.exists(run.snapshot):
            run.row().update(snapshot="")  # This makes the run stale, so it is replaced.


def _publish(run: Run) -> None:
    listed = np.zeros(run.item_count, np.bool_)
    for rows in run.shards.values_list("listed", flat=True):
        listed[np.frombuffer(rows, "<i4")] = True
    unlisted = []
    if run.snapshot and run.recipe["level"] == Kind.ALBUM:
        try:
            unlisted = load_ids(run.snapshot)[~listed].tolist()
        except FileNotFoundError:
            fail(run.pk, MISSING_SNAPSHOT)  # This does nothing if another has published it.
            return
    list_count = run.neighbors.count()
    with transaction.atomic():
        waiting = run.row().filter(state=Run.State.WAITING)
        if not waiting.update(
            state=Run.State.DONE,
            step="",
            progress=1,
            finished_at=timezone.now(),
            list_count=list_count,
            coverage=listed.sum() / max(run.item_count, 1),
        ):
            return
        insert_rows(Unlisted, ["run_id", "item_id"], ((run.pk, item) for item in unlisted))
        run.shards.all().delete()
        Method.objects.filter(pk=run.method_id).update(
            previous=F("current"), current=run, checked_at=run.created_at, held_until=None
        )
    logger.info("%s is published, with %d lists.", run, list_count)
