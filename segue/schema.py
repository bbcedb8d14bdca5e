"""Keeping the database's tables current, so that no command needs a migrate step first."""

from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder


def migrate_if_needed() -> None:
    # File names are enough to tell, and far quicker than loading the migrations.
    shipped = {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path).glob("migrations/[0-9]*.py")
    }
    if shipped - set(MigrationRecorder(connection).applied_migrations()):
        from filelock import FileLock

        with FileLock(settings.SEGUE_HOME / "migrate.lock"):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
