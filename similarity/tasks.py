from celery import shared_task

from similarity import schedule


@shared_task
def tick() -> None:
    schedule.tick()
