"""Keeping the database's tables current, so that no command needs a migrate step first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zlib import crc32

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

OWN_APPS = ("catalog", "similarity", "listening", "segue")
READY = "segue.ready"
"""Recorded beside the migrations once they and the set-up that follows them have all run."""


def migrate_if_needed() -> None:
    # File names are enough to tell, and far quicker than loading the migrations.
    shipped = {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path).glob("migrations/[0-9]*.py")
    }
    ready = READY, str(crc32(repr(sorted(shipped)).encode()))
    recorder = MigrationRecorder(connection)
    with _one_at_a_time():
        applied = set(recorder.applied_migrations())
        if any(app in OWN_APPS for app, _ in applied - shipped):
            raise CommandError("This data was written by a later release. Upgrade Segue.")
        if not shipped | {ready} <= applied:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            recorder.record_applied(*ready)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        # Taken before connecting, since two processes cannot both switch a new file to WAL.
        with FileLock(settings.SEGUE_HOME / "migrate.lock"):
            yield
        return
    key = crc32(READY.encode())
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [key])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
