"""Filling the demo's home. Every stage can be done again, so an interrupted start recovers."""

from collections.abc import Callable

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from catalog import jobs
from catalog.models import Job
from segue.demo.catalogue import Album, make_catalogue
from similarity.models import Method
from similarity.runs import recompute

SEED = 2007

Watcher = Callable[[float, str], None]


def is_filled() -> bool:
    return (settings.SEGUE_HOME / "filled").exists()


def fill_home(watcher: Watcher) -> None:
    with FileLock(settings.SEGUE_HOME / "filling.lock"):
        if not is_filled():
            _end_abandoned_jobs()
            fill(make_catalogue(SEED), watcher)
            (settings.SEGUE_HOME / "filled").touch()


def fill(albums: list[Album], watcher: Watcher) -> None:
    from catalog.importing.writing import write_table
    from segue.demo.tables import tables_of

    watcher(0, "Writing the catalogue")
    for table in tables_of(albums, SEED):
        write_table(table)
    methods = list(Method.objects.all())
    for done, method in enumerate(methods):
        watcher(0.5 + 0.5 * done / len(methods), f"Computing {method.slug}")
        recompute(method)


def _end_abandoned_jobs() -> None:
    """No worker has run on this home yet, so there is no need to wait out their leases."""
    for model in jobs.job_models():
        model._default_manager.filter(state__in=Job.UNFINISHED).update(
            state=Job.State.FAILED, error="It was interrupted.", finished_at=timezone.now()
        )
