"""Sending, performing and reviving jobs, whatever work they do."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from celery import current_app
from django.apps import apps
from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from catalog.models.jobs import ClaimLostError, Job, JobError

MOST_ATTEMPTS = 3
logger = logging.getLogger(__name__)


def send(job: Job) -> None:
    """Tell the workers of a queued job, once it is committed. `revive` makes up for a loss."""
    arguments = job._meta.label, job.pk

    def hint() -> None:
        current_app.send_task("catalog.tasks.perform_job", arguments)

    transaction.on_commit(hint, robust=True)


def perform(job: Job) -> bool:
    """Claim the job and do it in this process. False if it was not there to be claimed.

    A failure is recorded on the job, and not raised.
    """
    if not job.claim():
        return False
    try:
        with _beating(job):
            import_string(job.performer)(job)
            if job.state == Job.State.RUNNING:
                job.finish()
    except ClaimLostError:
        logger.info("%s was cancelled or given to another worker.", job)
    except Exception as error:
        _record(job, error)
    except BaseException:
        with suppress(ClaimLostError, Error):
            job.update_claimed(**_failure("It was interrupted."))
        raise
    return True


def revive() -> None:
    """Take back jobs whose worker went silent, and send again those that nobody took."""
    for model in job_models():
        for job in release_stalled(model):
            send(job)


def release_stalled(model: type[Job]) -> list[Job]:
    """Queue again the jobs with no heartbeat for a whole lease, and return them."""
    now = timezone.now()
    silent = model._default_manager.filter(heartbeat__lt=now - lease())
    stalled = silent.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    if not stalled.exists():
        return []
    stalled.filter(attempt__gte=MOST_ATTEMPTS).update(
        **_failure(f"Its worker stopped answering, {MOST_ATTEMPTS} times over.")
    )
    jobs = list(stalled)
    stalled.update(state=Job.State.QUEUED, heartbeat=now)
    return jobs


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


def lease() -> timedelta:
    return timedelta(seconds=settings.SEGUE_LEASE_SECONDS)


def _record(job: Job, error: Exception) -> None:
    plain = isinstance(error, JobError)
    message = str(error) if plain else f"{type(error).__name__}: {error}"
    if not plain:
        logger.error("%s failed: %s", job, message, exc_info=error)
    passing = isinstance(error, OperationalError | InterfaceError) and job.attempt < MOST_ATTEMPTS
    # If the database is still away, the lease runs out and `revive` takes over.
    with suppress(ClaimLostError, Error):
        job.update_claimed(**({"state": Job.State.QUEUED} if passing else _failure(message)))


def _failure(message: str) -> dict[str, Any]:
    return {"state": Job.State.FAILED, "error": message, "finished_at": timezone.now()}


@contextmanager
def _beating(job: Job) -> Iterator[None]:
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(lease().total_seconds() / 5):
            with suppress(ClaimLostError, Error):
                job.update_claimed()
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
