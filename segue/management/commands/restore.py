from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog.models import Album, Song
from segue.management.base import SegueCommand
from segue.operations.backups import restore


class Command(SegueCommand):
    help = "Bring a backup back, into SQLite or PostgreSQL, whichever it was taken from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE", help="made by `segue backup`")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace all the data that is here now"
        )

    def handle(self, *, path: Path, overwrite: bool, **options: Any) -> None:
        if not path.is_file():
            raise CommandError(f"There is no file {path}.")
        with self.progress("Restoring") as report:
            restore(path, report, overwrite=overwrite)
        self.say(f"Restored {Album.objects.count():,} albums and {Song.objects.count():,} songs.")
