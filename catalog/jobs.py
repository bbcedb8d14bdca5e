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

from catalog.models.jobs import ClaimLostError, Job, JobError, storable

MOST_ATTEMPTS = 3
_GAVE_UP = f"Its worker stopped answering, {MOST_ATTEMPTS} times over. It may need more memory."
logger = logging.getLogger(__name__)

stopping = threading.Event()
"""Set once this process has been told to stop. It then claims nothing more."""
_held: dict[int, Job] = {}


def send(job: Job) -> None:
    """Tell the workers of a queued job, once it is committed. `revive` makes up for a loss."""
    arguments = job._meta.label, job.pk

    def hint() -> None:
        try:
            current_app.send_task(job.task, arguments)
        except Exception as error:
            logger.warning("Could not tell the workers of %s %s: %s", *arguments, error)

    transaction.on_commit(hint)


def perform(job: Job) -> bool:
    """Claim the job and do it in this process. False if it was not there to be claimed.

    A failure is recorded on the job, and not raised.
    """
    if stopping.is_set() or not job.claim():
        return False
    try:
        with _beating(job):
            import_string(job.performer)(job)
            if job.state == Job.State.RUNNING:
                job.finish()
    except ClaimLostError:
        logger.info("%s was cancelled or given to another worker.", _name(job))
    except Exception as error:
        _record(job, error)
    except BaseException:
        with suppress(ClaimLostError, Error):
            job.update_claimed(**_unclaimed() if job.shared else _failure("It was interrupted."))
        raise
    return True


def stop() -> None:
    """Hand back this process's jobs, so that they need not wait out a lease to go on."""
    stopping.set()
    for job in list(_held.values()):
        with suppress(ClaimLostError, Error):
            job.update_claimed(**_unclaimed())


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
    released = []
    with transaction.atomic():
        # A locked row is being committed, and waiting for it could hold up every other job.
        for job in stalled.select_for_update(skip_locked=True, no_key=True, of=["self"]):
            if job.state == Job.State.RUNNING:
                logger.warning("The worker on %s stopped answering.", _name(job))
                if job.attempt >= MOST_ATTEMPTS:
                    job.row().update(**_failure(_GAVE_UP))
                    continue
            job.row().update(state=Job.State.QUEUED, heartbeat=now)
            released.append(job)
    return released


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


def lease() -> timedelta:
    return timedelta(seconds=settings.SEGUE_LEASE_SECONDS)


def _record(job: Job, error: Exception) -> None:
    plain = isinstance(error, JobError)
    message = str(error) if plain else f"{type(error).__name__}: {error}"
    logger.error("%s failed: %s", _name(job), message, exc_info=None if plain else error)
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
    passing = isinstance(error, OperationalError | InterfaceError) and job.attempt < MOST_ATTEMPTS
    # If the database is still away, the lease runs out and `revive` takes over.
    with suppress(ClaimLostError, Error):
        job.update_claimed(**_unclaimed() if passing else _failure(message))


def _name(job: Job) -> str:
    """Its name without a query, since the database may be what failed."""
    return f"{job._meta.verbose_name} {job.pk}"


def _unclaimed() -> dict[str, Any]:
    """Queued, and silent for long enough that the next tick sends it."""
    return {"state": Job.State.QUEUED, "heartbeat": timezone.now() - lease()}


def _failure(message: str) -> dict[str, Any]:
    return {"state": Job.State.FAILED, "error": storable(message), "finished_at": timezone.now()}


@contextmanager
def _beating(job: Job) -> Iterator[None]:
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(lease().total_seconds() / 5):
            with suppress(ClaimLostError, Error):
                job.update_claimed()
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    _held[id(job)] = job
    try:
        yield
    finally:
        del _held[id(job)]
        stopped.set()
