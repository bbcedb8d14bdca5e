from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from segue.management.base import SegueCommand, method_named
from similarity.exporting import write_lists
from similarity.lists import ListOptions
from similarity.models.runs import LIST_LENGTH


class Command(SegueCommand):
    help = "Write a method's lists as CSV, or the whole catalogue as tables that import again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("method", nargs="?", metavar="METHOD", help="such as album-tags")
        what.add_argument(
            "--catalogue",
            "--catalog",
            type=Path,
            metavar="FOLDER",
            help="write the catalogue, its tags and its ratings into this folder",
        )
        parser.add_argument(
            "--top",
            type=int,
            default=LIST_LENGTH,
            metavar="N",
            help=f"places in each list, up to {LIST_LENGTH} (the default)",
        )
        parser.add_argument(
            "--exact", action="store_true", help="the plain ranking, not the lists that are shown"
        )
        parser.add_argument(
            "--other-artists", action="store_true", help="leave out the source's own artist"
        )

    def handle(self, *, method: str | None, catalogue: Path | None, **options: Any) -> None:
        if catalogue:
            self.export_catalogue(catalogue)
            return
        chosen = method_named(method or "")
        if not 1 <= options["top"] <= LIST_LENGTH:
            raise CommandError(f"--top runs from 1 to {LIST_LENGTH}, since no more are stored.")
        if chosen.current_id is None:
            raise CommandError(f"{method} has no lists yet. Run: segue recompute {method}")
        same_artist = not options["other_artists"]
        self.stdout.ending = ""
        write_lists(self.stdout, chosen, ListOptions(options["top"], options["exact"], same_artist))

    def export_catalogue(self, folder: Path) -> None:
        from catalog.exporting import export_catalogue

        try:
            with self.progress("Exporting") as watcher:
                counts = export_catalogue(folder, watcher)
        except OSError as error:
            raise CommandError(f"{folder} cannot be written: {error.strerror or error}.") from None
        for name, count in counts.items():
            self.stdout.write(f"{folder / name}: {count:,}")
