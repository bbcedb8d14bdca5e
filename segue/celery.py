"""The Celery application: `celery -A segue.celery worker`, and the same with `beat`."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "segue.settings")

app = Celery("segue")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.setup_logging.connect
def keep_django_logging(**_signal: Any) -> None:
    """Celery leaves logging alone if anything listens here, so every process logs alike."""


@signals.worker_init.connect
def start_worker(**_signal: Any) -> None:
    from segue.operations.starting import start_service

    start_service()


@signals.worker_shutting_down.connect
def hand_back_jobs(**_signal: Any) -> None:
    from catalog import jobs

    jobs.stop()


@signals.beat_init.connect
def tick_at_once(**_signal: Any) -> None:
    for entry in app.conf.beat_schedule.values():
        app.send_task(entry["task"], **entry["options"])
