import threading

from celery import shared_task
from django.apps import apps

from catalog import jobs, search_index

_refreshing = threading.Lock()


@shared_task
def perform_job(label: str, pk: int) -> None:
    if job := apps.get_model(label).objects.filter(pk=pk).first():
        jobs.perform(job)


@shared_task
def refresh_search_index() -> None:
    # A refresh after a large import is long, and more of them would take up every thread.
    if _refreshing.acquire(blocking=False):
        try:
            search_index.refresh()
        finally:
            _refreshing.release()
