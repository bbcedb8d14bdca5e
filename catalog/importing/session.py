"""What the stages of one write share: its report, its progress and its short transactions."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

import polars as pl
from django.db import connection, transaction

from catalog.importing.report import Report

Watcher = Callable[[float, str], None]
Guard = Callable[[], AbstractContextManager[object]]

ROWS_PER_BATCH = 50_000
# A writer that waits for SQLite tries again every 0.1 s, so a shorter gap might never let it in.
LONGEST_HOLD, GAP = 1.0, 0.11


def unwatched(progress: float, step: str) -> None:
    """The watcher of a write that nobody watches."""


class _Pace:
    """Leaves gaps in which others can write to SQLite."""

    held_since = released = 0.0

    def wait(self) -> None:
        free = time.monotonic() - self.released
        if free >= GAP or self.released - self.held_since > LONGEST_HOLD:
            time.sleep(max(GAP - free, 0))
            self.held_since = time.monotonic()


@dataclass(frozen=True)
class Session:
    report: Report
    watcher: Watcher = unwatched
    guard: Guard = transaction.atomic
    unsaved_ids: Iterator[int] = field(default_factory=lambda: count(-1, -1))
    """Stand-ins for the primary keys that a dry run does not get."""
    _pace: _Pace = field(default_factory=_Pace)

    @property
    def dry_run(self) -> bool:
        return self.report.dry_run

    def during(self, start: float, end: float) -> Self:
        """The session for a stage that takes this part of the progress bar."""
        watcher = self.watcher
        return replace(self, watcher=lambda done, step: watcher(start + (end - start) * done, step))

    @contextmanager
    def batch(self) -> Iterator[None]:
        """One transaction. It holds all that its rows need, so a kill leaves nothing half-done."""
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            self._pace.wait()
        with self.guard():
            yield
        self._pace.released = time.monotonic()

    def slices(self, rows: pl.DataFrame, by: str, step: str) -> Iterator[pl.DataFrame]:
        """Batches of rows that are sorted `by` a column. No value of it is split between two."""
        start = 0
        while start < rows.height:
            self.watcher(start / rows.height, step)
            last = rows[by][min(start + ROWS_PER_BATCH, rows.height) - 1]
            end = rows[by].search_sorted(last, side="right")
            yield rows[start:end]
            start = end
