"""What Segue's commands share."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from catalog import jobs
from catalog.models import Job
from similarity.models import Method

Watcher = Callable[[float, str], None]


class SegueCommand(BaseCommand):
    """Results go to standard output, and progress and messages to standard error."""

    requires_system_checks = []  # They import every view, which a command has no use for.
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        # A failed job is reported in a sentence. Its traceback is for those who ask.
        jobs.logger.setLevel(logging.NOTSET if options.get("traceback") else logging.CRITICAL)
        try:
            return super().execute(*args, **options)
        finally:
            jobs.logger.setLevel(logging.NOTSET)

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    @contextmanager
    def progress(self, title: str) -> Iterator[Watcher]:
        """A progress bar, where standard error is a terminal."""
        if not self.stderr.isatty():
            yield lambda progress, step: None
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(title, total=1)
            yield lambda progress, step: bar.update(
                task, completed=progress, description=f"{title}: {step}" if step else title
            )

    def perform(self, job: Job, title: str) -> None:
        """Do a saved job in this process, with a progress bar. Its failure is the command's."""
        with self.progress(title) as job.watcher:
            while jobs.perform(job) and job.state == Job.State.QUEUED:
                pass
        if job.state != Job.State.DONE:
            raise CommandError(job.error or f"{title} was cut short. Run it again to finish.")


def method_named(slug: str) -> Method:
    methods = {method.slug: method for method in Method.objects.all()}
    if slug not in methods:
        raise CommandError(f"There is no method “{slug}”. Choose from: {', '.join(methods)}.")
    return methods[slug]
