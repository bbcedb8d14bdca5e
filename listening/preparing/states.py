"""A study's life: draft, prepared, open, closed."""

from collections.abc import Callable

from django.db import transaction
from django.utils import timezone

from catalog import jobs
from catalog.models.jobs import JobError
from listening.models import Preparation, Study


def request_preparation(study: Study, *, opens: bool) -> None:
    """Have a worker freeze the lists from today's catalogue, and perhaps open the study."""
    jobs.send(_new_preparation(study, opens))


def prepare_now(
    study: Study, *, opens: bool, watcher: Callable[[float, str], None] | None = None
) -> None:
    """Do the same in this process. Raises JobError, which says what the study lacks."""
    job = _new_preparation(study, opens)
    job.watcher = watcher
    jobs.perform(job)
    if job.state != job.State.DONE:
        raise JobError(job.error or "Preparing the study was interrupted.")
    study.refresh_from_db()


@transaction.atomic
def thaw(study: Study) -> None:
    """Drop what was prepared or tried of a draft, and cancel any work on it."""
    Preparation.objects.filter(study=study, study__state=Study.State.DRAFT).delete()
    study.lock()
    if study.state != Study.State.DRAFT:
        raise JobError("The study has been opened, so its lists can no longer change.")
    for rows in (study.participants, study.queries, study.stimuli, study.arms):
        rows.all().delete()
    study.record, study.prepared_at = {}, None
    study.save(update_fields=["record", "prepared_at"])


def close(study: Study) -> None:
    """This is final, since the results become public and would unblind later participants."""
    still_open = Study.objects.filter(pk=study.pk, state=Study.State.OPEN)
    still_open.update(state=Study.State.CLOSED, closed_at=timezone.now())
    study.refresh_from_db()


@transaction.atomic
def _new_preparation(study: Study, opens: bool) -> Preparation:
    thaw(study)
    # On a double click, the other request's job may have appeared while this one waited its turn.
    return Preparation.objects.get_or_create(study=study, defaults={"opens": opens})[0]
