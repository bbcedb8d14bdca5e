"""Deciding which methods are due. The database holds the schedule, so downtime loses no run."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import OperationalError
from django.db.models import Max
from django.utils import timezone

from catalog import jobs
from catalog.models import Revision
from similarity.models import Method, Pulse, Run
from similarity.publishing import settle, tidy
from similarity.runs import is_stale, request_run

RETRY_AFTER = timedelta(minutes=15)
GRACE = timedelta(hours=2)
"""How long the daily run may take before its lists count as overdue."""

logger = logging.getLogger(__name__)


def tick() -> None:
    """Start what is due, and mend what has stalled. Two ticks at once do no harm."""
    now = timezone.now()
    Pulse.objects.update_or_create(pk=1, defaults={"at": now})
    jobs.revive()
    for run_id in Run.objects.filter(state=Run.State.WAITING).values_list("pk", flat=True):
        with _apart(f"publish run {run_id}"):
            settle(run_id)
    with _apart("remove old runs"):
        tidy()
    revisions = Revision.numbers()
    for method in Method.objects.scheduled().select_related("current"):
        with _apart(f"schedule {method.slug}"):
            if not is_stale(method, revisions):
                if not checked_today(method, now):
                    Method.objects.filter(pk=method.pk).update(checked_at=now)
            elif _is_due(method, now):
                request_run(method, unless_replaced=True)


def last_daily_run(now: datetime) -> datetime:
    """The latest time at which the daily run was to start."""
    local = timezone.localtime(now)
    today = local.replace(hour=settings.SEGUE_DAILY_HOUR, minute=0, second=0, microsecond=0)
    return today if today <= local else today - timedelta(days=1)


def next_daily_run(now: datetime) -> datetime:
    return last_daily_run(now) + timedelta(days=1)


def checked_today(method: Method, now: datetime) -> bool:
    return method.checked_at is not None and method.checked_at >= last_daily_run(now)


def overdue_methods(now: datetime) -> list[Method]:
    """The scheduled methods with stale lists whose run has failed or is late."""
    revisions = Revision.numbers()
    return [
        method
        for method in Method.objects.scheduled().select_related("current")
        if is_stale(method, revisions)
        and not (method.held_until and now - GRACE < method.held_until)
        and (_failures(method) or (method.current and not checked_today(method, now - GRACE)))
    ]


def worker_is_alive() -> bool:
    """Whether a tick has run lately, or a worker is too busy with a job to run one."""
    now = timezone.now()
    recently = now - jobs.lease() - timedelta(seconds=3 * settings.SEGUE_TICK_SECONDS)
    return Pulse.objects.filter(at__gte=recently).exists() or any(
        model._default_manager.filter(state=Run.State.RUNNING, heartbeat__gte=recently).exists()
        for model in jobs.job_models()
    )


def _is_due(method: Method, now: datetime) -> bool:
    """Whether a stale method should run now, and not wait for the daily hour."""
    held = method.held_until and now < method.held_until
    if held or method.runs.filter(state__in=Run.UNFINISHED).exists():
        return False
    if failures := _failures(method):
        return max(run.finished_at or now for run in failures) < now - RETRY_AFTER
    run = method.current
    if run is None or run.recipe != method.recipe or not checked_today(method, now):
        return True
    if not (method.engine.follows_edits or run.list_count == 0):
        return False
    # Let a burst of edits or an import end first, but do not wait for ever.
    ticks = timedelta(seconds=settings.SEGUE_TICK_SECONDS)
    changes = Revision.objects.filter(input__in=run.revisions).aggregate(last=Max("changed_at"))
    ran_lately = (run.finished_at or now) > now - 6 * ticks
    return not ran_lately or changes["last"] < now - ticks


def _failures(method: Method) -> list[Run]:
    """Runs of the method as it now is that have failed since its lists were published."""
    failed = method.runs.filter(state=Run.State.FAILED, pk__gt=method.current_id or 0)
    return [run for run in failed if run.recipe == method.recipe]


@contextmanager
def _apart(action: str) -> Iterator[None]:
    """Keep one part's lasting failure from holding up the rest of every tick."""
    try:
        yield
    except OperationalError:
        raise
    except Exception:
        logger.exception("Could not %s.", action)
