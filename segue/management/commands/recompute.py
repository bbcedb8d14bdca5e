import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from catalog.models.jobs import JobError
from segue.management.base import SegueCommand, method_named
from similarity.models import Method
from similarity.runs import recompute


class Command(SegueCommand):
    help = "Compute and publish lists. It needs no running worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "methods", nargs="*", metavar="METHOD", help="by default, those of the daily run"
        )
        parser.add_argument("--force", action="store_true", help="even if nothing has changed")

    def handle(self, *, methods: list[str], force: bool, **options: Any) -> None:
        failures = []
        for method in [method_named(slug) for slug in methods] or Method.objects.scheduled():
            try:
                self.say(f"{method.slug}: {self.recompute(method, force)}")
            except JobError as error:
                failures.append(str(error))
        if failures:
            raise CommandError("\n".join(failures))

    def recompute(self, method: Method, force: bool) -> str:
        started = time.monotonic()
        with self.progress(method.slug) as watcher:
            run = recompute(method, force=force, watcher=watcher)
        if run is None:
            return "up to date"
        if not run.item_count:
            return f"no {method.level}s with {' or '.join(method.engine.inputs)} yet"
        return f"{run.list_count:,} lists in {time.monotonic() - started:.1f} s"
