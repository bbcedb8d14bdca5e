"""The base of all background work. `catalog.jobs` sends, performs and revives it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

from django.conf import settings
from django.db import connection, models, transaction
from django.utils import timezone


class ClaimLostError(Exception):
    """The job was cancelled or given to another worker, so this attempt may write no more."""


class JobError(Exception):
    """A failure whose message is all that the person needs."""


def storable(text: str) -> str:
    """Messages quote file names and contents, which may hold what a database refuses."""
    return text.encode(errors="replace").decode().replace("\0", "?")


class Job(models.Model):
    """Work that one attempt at a time owns. The row is the truth, and messages are only hints."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        WAITING = "waiting", "Waiting for its parts"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.QUEUED, State.RUNNING, State.WAITING)

    performer: ClassVar[str]
    """The dotted path of the function that does the work. It takes the claimed job."""
    task: ClassVar[str] = "catalog.tasks.perform_job"
    """The Celery task that is told of it, by its model's label and its id."""
    shared: ClassVar[bool] = False
    """Whether a command that is interrupted leaves it for others to do, and does not fail it."""

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(
        default=timezone.now, help_text="When it was last sent, or its worker last answered."
    )
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    watcher: Callable[[float, str], None] | None = None
    """Called with each report, for a command's progress bar."""
    _reported = 0.0

    class Meta:
        abstract = True

    def row(self) -> models.QuerySet[Self]:
        return type(self)._default_manager.filter(pk=self.pk)

    def claim(self) -> bool:
        """Take a queued job. Of all who try, one succeeds."""
        changes = {"state": self.State.RUNNING, "attempt": self.attempt + 1}
        queued = self.row().filter(state=self.State.QUEUED, attempt=self.attempt)
        if claimed := queued.update(heartbeat=timezone.now(), **changes):
            vars(self).update(changes)
        return bool(claimed)

    def update_claimed(self, **changes: Any) -> None:
        """Write fields and the heartbeat, provided that this attempt still owns the job."""
        mine = self.row().filter(state=self.State.RUNNING, attempt=self.attempt)
        if not mine.update(**{"heartbeat": timezone.now()} | changes):
            raise ClaimLostError
        vars(self).update(changes)

    @contextmanager
    def owned(self) -> Iterator[None]:
        """A transaction that commits only while this attempt owns the job."""
        with transaction.atomic():
            if connection.vendor == "postgresql":
                # A worker that stalled in here would otherwise keep the job's row locked for good.
                limit = f"{settings.SEGUE_LEASE_SECONDS * 2000:.0f}"
                with connection.cursor() as cursor:
                    cursor.execute(f"SET LOCAL idle_in_transaction_session_timeout = {limit}")
            self.update_claimed()
            yield

    def report(self, progress: float, step: str) -> None:
        """Say how far the work is. It is cheap to call often."""
        if self.watcher:
            self.watcher(progress, step)
        if time.monotonic() - self._reported > 0.5:
            self.update_claimed(progress=progress, step=storable(step)[:200])
            self._reported = time.monotonic()

    def finish(self) -> None:
        self.update_claimed(state=self.State.DONE, progress=1, step="", finished_at=timezone.now())
