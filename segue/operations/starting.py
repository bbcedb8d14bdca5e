"""What a long-lived process does before it takes work, whether or not `serve` started it."""

import fcntl
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.management.base import CommandError
from django.db import OperationalError, connection, connections

from segue.schema import migrate_if_needed

logger = logging.getLogger(__name__)


def start_service() -> None:
    for package in ("catalog", "similarity", "listening", "segue"):
        logging.getLogger(package).setLevel(settings.SEGUE_LOG_LEVEL)
    hold_home()
    try:
        migrate_if_needed()
    except OperationalError as error:
        logger.warning("Starting without the database, which does not answer: %s", error)
    connections.close_all()


def child_environment() -> dict[str, str]:
    """For `python -P -m segue…` to find this copy of Segue and this home, from any folder."""
    paths = filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[2])])
    ours = {"SEGUE_HOME": str(settings.SEGUE_HOME), "PYTHONPATH": os.pathsep.join(paths)}
    return dict(os.environ) | ours


@cache
def hold_home() -> None:
    """Mark the home as in use until this process ends."""
    fcntl.flock(_lock_file(), fcntl.LOCK_SH)


@contextmanager
def database_kept_open() -> Iterator[None]:
    """SQLite's first connection creates files, so on a full disk it needs another to be open."""
    keeper = connection.copy()
    if keeper.vendor == "sqlite":
        keeper.introspection.table_names()
    try:
        yield
    finally:
        keeper.close()


@contextmanager
def home_to_ourselves() -> Iterator[None]:
    with open(_lock_file()) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(
                f"Segue is running on {settings.SEGUE_HOME}. Stop it first."
            ) from None
        yield


def _lock_file() -> int:
    return os.open(settings.SEGUE_HOME / "in-use.lock", os.O_RDWR | os.O_CREAT, 0o600)
