from celery import shared_task
from django.apps import apps

from catalog import jobs


@shared_task
def perform_job(label: str, pk: int) -> None:
    if job := apps.get_model(label).objects.filter(pk=pk).first():
        jobs.perform(job)
