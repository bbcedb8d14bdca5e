"""Starting runs, for the workers or in this process."""

import time
from collections.abc import Callable

from django.db import IntegrityError, transaction
from django.utils import timezone

from catalog import jobs
from catalog.models import Revision
from catalog.models.jobs import JobError
from similarity.models import Method, Run, Shard
from similarity.publishing import fail, settle


def is_stale(method: Method, revisions: dict[str, int]) -> bool:
    """Whether a new run could give other lists than the current one."""
    run = method.current
    return (
        run is None
        or run.recipe != method.recipe
        or any(revisions[name] != number for name, number in run.revisions.items())
    )


def request_run(method: Method) -> Run | None:
    """Queue a run for the workers. None if the method is running already."""
    run = _new_run(method)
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
        if run := _new_run(method):
            break
    try:
        _drain(run, watcher)
    except KeyboardInterrupt:
        fail(run.pk, "It was interrupted.")
        raise
    if run.state == Run.State.FAILED:
        raise JobError(f"{method.slug} failed, and keeps its old lists. {run.error}")
    method.refresh_from_db()
    return run


def _new_run(method: Method) -> Run | None:
    try:
        with transaction.atomic():
            return Run.objects.create(method=method, recipe=method.recipe)
    except IntegrityError:
        return None


def _drain(run: Run, watcher: Callable[[float, str], None] | None) -> None:
    """Do whatever nobody else has claimed, until the run ends."""
    run.inline, run.watcher = True, watcher
    while run.state in Run.UNFINISHED:
        shard = run.shards.filter(state=Shard.State.QUEUED).order_by("pk").first()
        if not jobs.perform(shard or run):
            jobs.release_stalled(Run)
            jobs.release_stalled(Shard)
            settle(run.pk)
            time.sleep(0.05)
        run.refresh_from_db()
        if watcher:
            watcher(run.progress, run.step)
