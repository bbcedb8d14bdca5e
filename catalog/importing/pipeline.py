"""A whole import, for the command and for the upload page."""

from collections.abc import Sequence

from django.db import transaction

from catalog.importing import headers
from catalog.importing.mapping import Mapping
from catalog.importing.options import Options
from catalog.importing.reading.files import Source, sheets_of
from catalog.importing.report import FileReport, Report, UnreadableError
from catalog.importing.schema import Table
from catalog.importing.session import Guard, Session, Watcher, unwatched
from catalog.importing.writing import Policy, write_tables
from catalog.models.jobs import JobError

READING = 0.15
"""The part of the progress bar that reading takes."""


def import_files(
    sources: Sequence[Source],
    options: Options,
    watcher: Watcher = unwatched,
    guard: Guard = transaction.atomic,
) -> Report:
    """Read and check all the files, and only then write. `guard` makes each transaction."""
    session = Session(Report(options.dry_run), watcher, guard)
    tables = _read(sources, options, session.during(0, READING))
    policy = Policy(options.skip_bad_rows, options.sync, options.allow_hiding)
    write_tables(tables, policy, session.during(READING, 1))
    return session.report


def _read(sources: Sequence[Source], options: Options, session: Session) -> list[Table]:
    for ours, _ in options.renamings:
        headers.our_name(ours)
    unmet = {headers.plain(name): name for name in options.ignore}
    unmet |= {headers.plain(theirs): theirs for _, theirs in options.renamings}
    tables: list[Table] = []
    for done, source in enumerate(sources):
        watcher = session.during(done / len(sources), (done + 1) / len(sources)).watcher
        before = len(tables)
        with sheets_of(source, options) as sheets:
            for sheet in sheets:
                name = f"{source.name} ({sheet.name})" if sheet.name else source.name
                for header in sheet.header:
                    unmet.pop(headers.plain(header), None)
                if not sheet.header:
                    report = FileReport(name, 0, [], [], ["passed over: it has no known header"])
                else:
                    mapping = Mapping(sheet, options)
                    table, report = mapping.read(name, watcher, alone=len(sources) == 1)
                    tables.append(table)
                session.report.files.append(report)
            if len(tables) == before:
                raise UnreadableError("has no sheet with a header that Segue knows.")
    if not any(file.rows for file in session.report.files):
        raise JobError(f"{sources[0].name} has a header, but no rows.")
    if unmet:
        raise JobError(f"No file has a column called “{'” or “'.join(unmet.values())}”.")
    return [table for table in tables if table.frame.height or table.faults]
