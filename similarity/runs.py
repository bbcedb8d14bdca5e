"""Starting runs, for the workers or in this process."""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog import jobs
from catalog.models import Revision
from catalog.models.jobs import JobError
from catalog.threads import can_share_work, meanwhile
from similarity.models import Method, Run, Shard
from similarity.publishing import fail, settle, tidy


def is_stale(method: Method, revisions: dict[str, int]) -> bool:
    """Whether a new run could give other lists than the current one."""
    run = method.current
    return (
        run is None
        or run.recipe != method.recipe
        or (run.engine.follows_edits and run.item_count > 0 and not run.snapshot)
        or any(revisions[name] != number for name, number in run.revisions.items())
    )


def request_run(method: Method, *, unless_replaced: bool = False) -> Run | None:
    """Queue a run for the workers. None if the method is running already.

    `unless_replaced` also gives None if its current run has changed since `method` was read.
    """
    run = _new_run(method, unless_replaced)
    if run:
        jobs.send(run)
    return run


def recompute(
    method: Method, *, force: bool = False, watcher: Callable[[float, str], None] | None = None
) -> Run | None:
    """Compute and publish here and now. None if the current lists are up to date.

    A run that is under way is helped to its end first. Raises JobError if the new run fails.
    """
    while True:
        for running in method.runs.filter(state__in=Run.UNFINISHED):
            _drain(running, watcher)
        method.refresh_from_db()
        checked_at = timezone.now()
        if not force and not is_stale(method, Revision.numbers()):
            Method.objects.filter(pk=method.pk).update(checked_at=checked_at)
            return None
        if run := _new_run(method, unless_replaced=True):
            break
    try:
        _drain(run, watcher)
    except KeyboardInterrupt:
        fail(run.pk, "It was interrupted.")
        raise
    if run.state == Run.State.FAILED:
        tidy()
        raise JobError(f"{method.slug} failed, and keeps its old lists. {run.error}")
    method.refresh_from_db()
    return run


def _new_run(method: Method, unless_replaced: bool) -> Run | None:
    with suppress(IntegrityError), transaction.atomic():
        # The insert comes first, since it waits for a run that is being published.
        run = Run.objects.create(method=method, recipe=method.recipe)
        same = Method.objects.filter(pk=method.pk, current=method.current_id)
        if not unless_replaced or same.exists():
            return run
        transaction.set_rollback(True)
    return None


def _drain(run: Run, watcher: Callable[[float, str], None] | None) -> None:
    """Do whatever nobody else has claimed, until the run ends."""
    run.inline, run.watcher = True, watcher
    jobs.perform(run)
    # Not `run.shards`, whose rows share `run`: another process may just have prepared it.
    queued = Shard.objects.filter(run=run.pk, state=Shard.State.QUEUED).order_by("pk")
    ended = threading.Event()

    def help_out() -> None:
        """Rank one shard while the other thread writes one."""
        while not ended.is_set() and (shard := queued.first()):
            jobs.perform(shard)

    with meanwhile(help_out) if can_share_work() and queued.count() > 1 else nullcontext():
        try:
            _see_through(run, queued)
        finally:
            ended.set()


def _see_through(run: Run, queued: QuerySet[Shard]) -> None:
    while _goes_on(run):
        if not jobs.perform(queued.first() or run):
            jobs.release_stalled(Run)
            jobs.release_stalled(Shard)
            time.sleep(0.05)
        settle(run.pk)


def _goes_on(run: Run) -> bool:
    try:
        run.refresh_from_db()
    except Run.DoesNotExist:
        run.state, run.error = Run.State.FAILED, "It was cancelled."
    if run.watcher:
        run.watcher(run.progress, run.step)
    return run.state in Run.UNFINISHED
