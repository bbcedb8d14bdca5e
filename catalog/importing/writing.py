"""The one way into the catalogue for many rows. `schema` describes the table that it takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import polars as pl
from django.db import IntegrityError, connection, transaction

from catalog.garbage import without_collection
from catalog.importing import resolving
from catalog.importing.listeners import number_listeners
from catalog.importing.ratings import write_ratings
from catalog.importing.references import number_references, reject_ambiguous
from catalog.importing.report import MOST_PROBLEMS, BadRowsError, Problem, Report
from catalog.importing.resolving import Resolution
from catalog.importing.saving import save_items
from catalog.importing.schema import LINE, Table
from catalog.importing.session import Session, Watcher, unwatched
from catalog.importing.syncing import Sync
from catalog.importing.tags import has_tags, write_tags
from catalog.importing.validation import validate

ROWS_IN_ONE_TRANSACTION = 5000
_WRITERS_LOCK = 0x5E60E1


@dataclass(frozen=True)
class Policy:
    skip_bad_rows: bool = False
    sync: bool = False
    allow_hiding: bool = False


@dataclass(frozen=True)
class Written:
    report: Report
    items: pl.Series
    """Each row's song, or else its album. Null if it was skipped, or is new in a dry run."""


def write_table(
    frame: pl.DataFrame,
    *,
    skip_bad_rows: bool = False,
    dry_run: bool = False,
    forgiving: bool = False,
    watcher: Watcher | None = None,
) -> Written:
    """Validate every row, resolve its items, and write. Writing it again changes nothing.

    Bad rows raise `BadRowsError` before anything is written, unless they are to be skipped. With
    `forgiving`, a bad year, address, MBID or the like is dropped and its row kept.
    """
    table = Table(frame.with_row_index(LINE, 1), forgiving=forgiving)
    session = Session(Report(dry_run), watcher or unwatched)
    [written] = write_tables([table], Policy(skip_bad_rows), session)
    items = pl.repeat(None, frame.height, dtype=pl.Int32, eager=True).rename("item")
    saved = written.frame.filter(pl.col("item") > 0)
    return Written(session.report, items.scatter(saved[LINE] - 1, saved["item"]))


def write_tables(tables: list[Table], policy: Policy, session: Session) -> list[Table]:
    """Write tables as one, in whatever order they come. Return their rows, each with its `item`."""
    for done, table in enumerate(tables):
        session.watcher(0.05 * done / len(tables), "checking")
        validate(table)
    session = session.during(0.05, 1)
    small = sum(table.frame.height for table in tables) <= ROWS_IN_ONE_TRANSACTION
    if small and not (policy.sync or session.dry_run):
        with _alone():
            return _write(tables, policy, session)
    try:
        return _write(tables, policy, session)
    except IntegrityError:
        # Someone else added or deleted one of its items meanwhile. What was written is kept.
        session.report.counts.clear()
        return _write(tables, policy, session)


@contextmanager
def _alone() -> Iterator[None]:
    """One transaction, and one small write at a time, so that two cannot add the same artist."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITERS_LOCK])
        yield


def _write(tables: list[Table], policy: Policy, session: Session) -> list[Table]:
    tables = [replace(table, faults=[*table.faults]) for table in tables]
    items, tags, ratings = _shares(tables)
    sync = _write_items(tables, policy, session.during(0, items))
    listeners = items + ratings / 5
    number_listeners(tables, session.during(items, listeners))
    complete = sync.completely_tagged() if sync else pl.Series(dtype=pl.Int32)
    write_tags(tables, complete, session.during(listeners, listeners + tags))
    write_ratings(tables, session.during(listeners + tags, 1))
    _attach_audio(tables, session)
    if sync:
        sync.apply(session)
    return tables


def _write_items(tables: list[Table], policy: Policy, session: Session) -> Sync | None:
    """Resolve and store the items, and leave each row its `item` in place of their names."""
    session.watcher(0, "matching")
    with without_collection():
        resolution = Resolution(number_references(tables))
    for table in tables:
        reject_ambiguous(table, resolution.faults)
    _report_problems(tables, session.report)
    if session.report.bad_rows and (policy.sync or not policy.skip_bad_rows):
        advice = "A sync skips no rows, since it would hide their items."
        raise BadRowsError(session.report, advice if policy.skip_bad_rows else "")
    sync = Sync(tables, resolution) if policy.sync else None
    if sync and not policy.allow_hiding:
        sync.refuse_if_drastic()
    save_items(resolution, session.during(0.5, 1))
    ids = pl.Series([item and item.id for item in resolution.items], dtype=pl.Int32)
    for table in tables:
        items = ids.gather(table.frame["reference"])
        rest = table.frame.drop("reference", *resolving.COLUMNS, strict=False)
        table.frame = rest.with_columns(item=items)
    return sync


def _report_problems(tables: list[Table], report: Report) -> None:
    report.bad_rows = sum(table.bad_lines().len() for table in tables)
    report.problems = []
    for table in tables:
        if table.faults:
            faults = pl.concat(table.faults).sort(LINE, maintain_order=True)
            rows = faults.head(MOST_PROBLEMS - len(report.problems)).iter_rows(named=True)
            report.problems += [Problem(table.file, unit=table.unit, **row) for row in rows]


def _attach_audio(tables: list[Table], session: Session) -> None:
    for table in tables:
        if table.has("audio") and not session.dry_run:
            from catalog.audio.attaching import attach_named_files

            files = table.frame.select("item", "audio").drop_nulls().unique(maintain_order=True)
            for batch in files.iter_slices(2000):
                with session.batch():
                    attach_named_files(batch.rows())


def _shares(tables: list[Table]) -> tuple[float, float, float]:
    """Roughly how the time divides between items, tags and ratings."""
    items = 1 + sum(3 * table.frame.height for table in tables if not table.has("listener"))
    tags = sum(2 * table.frame.height for table in tables if has_tags(table))
    ratings = sum(table.frame.height for table in tables if table.has("listener"))
    whole = items + tags + ratings
    return items / whole, tags / whole, ratings / whole
