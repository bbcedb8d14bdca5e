"""How each method is doing, as the admin shows it."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max, QuerySet
from django.utils import timezone

from catalog.models import Revision
from similarity import schedule
from similarity.models import Method, Run
from similarity.runs import is_stale


@dataclass(frozen=True)
class Status:
    method: Method
    latest: Run | None
    stale: bool
    now: datetime

    @property
    def running(self) -> Run | None:
        return self.latest if self.latest and self.latest.state in Run.UNFINISHED else None

    @property
    def failure(self) -> Run | None:
        return self.latest if self.latest and self.latest.state == Run.State.FAILED else None

    @property
    def rolled_back(self) -> bool:
        return (self.method.previous_id or 0) > (self.method.current_id or 0)

    @property
    def next_run(self) -> datetime | None:
        """None for a method that runs only on request, and `now` for one that is due."""
        method, current = self.method, self.method.current
        if not (method.daily or method.placements.all()):
            return None
        waits = current and current.recipe == method.recipe and current.list_count
        waits = waits and schedule.checked_today(method, self.now)
        if not self.stale or (waits and not method.engine.follows_edits):
            return schedule.next_daily_run(self.now)
        times = [self.now, method.held_until or self.now]
        if self.failure and self.failure.finished_at and self.failure.recipe == method.recipe:
            times.append(self.failure.finished_at + schedule.RETRY_AFTER)
        return max(times)


def statuses(methods: QuerySet[Method]) -> list[Status]:
    """Those on the site come first."""
    last = Run.objects.values("method").annotate(last=Max("pk")).values("last")
    latest = {run.method_id: run for run in Run.objects.filter(pk__in=last)}
    revisions, now = Revision.numbers(), timezone.now()
    found = [
        Status(method, latest.get(method.pk), is_stale(method, revisions), now)
        for method in methods.select_related("current").prefetch_related("placements")
    ]
    return sorted(found, key=lambda each: (not each.method.placements.all(), not each.method.daily))
