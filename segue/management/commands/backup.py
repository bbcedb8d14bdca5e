import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import OperationalError
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from segue.management.base import SegueCommand
from segue.operations.backups import back_up


class Command(SegueCommand):
    help = "Copy the database and the stored files into one zip file. The site can stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            nargs="?",
            type=Path,
            default=Path(),
            metavar="FILE",
            help="or a folder, for segue-DATE-TIME.zip in it; by default, the current folder",
        )
        parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")

    def handle(self, *, path: Path, overwrite: bool, **options: Any) -> None:
        if path.is_dir():
            path /= f"segue-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
        if path.exists() and not path.is_file():
            raise CommandError(f"{path} is not an ordinary file.")
        if path.exists() and not overwrite:
            raise CommandError(f"{path} exists. Choose another name, or add --overwrite.")
        if not path.parent.is_dir():
            raise CommandError(f"There is no folder {path.parent}.")
        with self.progress("Backing up") as report:
            try:
                back_up(path, report)
            except (OSError, OperationalError, sqlite3.Error) as error:
                raise CommandError(f"No backup was written to {path}: {error}") from error
        self.say(f"Backed up {filesizeformat(path.stat().st_size)}.")
        self.stdout.write(str(path))
