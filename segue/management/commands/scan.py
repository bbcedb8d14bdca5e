from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from catalog.models.audio import Scan
from segue.management.base import SegueCommand


class Command(SegueCommand):
    help = "Read a folder of music: names, genres, covers and sound. No file is written to."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", nargs="?", metavar="FOLDER", help="by default, SEGUE_MUSIC_FOLDER"
        )

    def handle(self, *, folder: str | None, **options: Any) -> None:
        if not (folder := folder or settings.SEGUE_MUSIC_FOLDER):
            raise CommandError("Name a folder, or set SEGUE_MUSIC_FOLDER.")
        scan = Scan.of(folder)
        self.perform(scan, "Scanning")
        for path, problem in scan.problems:
            self.say(f"{path if path.isprintable() else ascii(path)}: {problem}")
        self.stdout.write(f"{scan.path}: {scan.summary}")
        if "missing" in scan.counts:
            self.say("The songs of missing files keep their ratings and their lists.")
        if scan.counts.keys() & {"added", "changed"}:
            self.say("Run `segue recompute` for new lists, or wait for the daily run.")
