"""Filling the demo's home. Every stage can be done again, so an interrupted start recovers."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from catalog import jobs
from catalog.models import Job
from listening.models import Study
from segue.demo.catalogue import Album, make_catalogue
from similarity.models import Method
from similarity.runs import recompute

SEED = 2007
STUDY_POOL = 60
"""How many of the most rated songs take part in the blind test. Each needs a clip made."""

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
    from catalog.audio.scanning import scan_folder
    from catalog.importing.writing import write_table
    from listening.presets import open_paper_test
    from segue.demo.recording import recording
    from segue.demo.tables import tables_of

    folder = settings.SEGUE_HOME / "music"
    # Compiling the kernels takes one core, and the music is recorded on another meanwhile.
    with recording(albums, folder, lambda done: watcher(0.4 + done / 10, "recording the music")):
        watcher(0, "writing the catalogue")
        for table in tables_of(albums, SEED):
            write_table(table)
        watcher(0.1, "compiling the kernels")
        _compute(method for method in Method.objects.all() if "audio" not in method.engine.inputs)
    watcher(0.5, "scanning the music")
    scan_folder(folder)
    watcher(0.7, "computing the lists")
    _compute(Method.objects.all())
    watcher(0.85, "preparing the blind test")
    Study.objects.all().delete()
    open_paper_test(listed=True, pool_size=STUDY_POOL)


def _compute(methods: Iterable[Method]) -> None:
    for method in methods:
        recompute(method)


def _end_abandoned_jobs() -> None:
    """No worker has run on this home yet, so there is no need to wait out their leases."""
    for model in jobs.job_models():
        model._default_manager.filter(state__in=Job.UNFINISHED).update(
            state=Job.State.FAILED, error="It was interrupted.", finished_at=timezone.now()
        )
