"""Copying every model's rows between PostgreSQL and a SQLite file that has the same tables.

Id counters travel too: stored lists may name a deleted item, whose id must never be given again.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, models, transaction
from django.db.backends.utils import CursorWrapper
from django.db.utils import ConnectionHandler

from segue.environment import SQLITE

Report = Callable[[float, str], None]
Converters = dict[int, Callable[[Any], Any]]

ROWS_PER_FETCH = 20_000
RESPELT = (
    *(models.DateField, models.TimeField, models.DurationField),
    *(models.DecimalField, models.UUIDField),
)
"""Fields that SQLite holds in a form of Django's making."""

_CONSTRAINTS = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,
            pg_get_constraintdef(oid))
    FROM pg_constraint WHERE conrelid = ANY(%s::regclass[]) AND contype IN ('f', 'p', 'u')
    ORDER BY contype
"""
_INDEXES = """
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = ANY(%s::regclass[])
"""


def stored_models() -> list[type[models.Model]]:
    everything = apps.get_models(include_auto_created=True)
    return [model for model in everything if model._meta.managed and not model._meta.proxy]


def postgresql_to_sqlite(path: Path, report: Report) -> None:
    """Replace the file's rows with the database's, as they all stood at one moment."""
    wrapper = ConnectionHandler({"default": {"ENGINE": SQLITE, "NAME": path}})["default"]
    wrapper.connect()
    target: sqlite3.Connection = wrapper.connection
    with closing(target), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        target.executescript(
            "PRAGMA foreign_keys=OFF; PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"
            "PRAGMA cache_size=-262144; BEGIN"
        )
        indexes = target.execute(
            "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
        ).fetchall()
        for name, _ in indexes:
            target.execute(f'DROP INDEX "{name}"')
        for model, table, fields in _tables(report):
            converters: Converters = {
                place: partial(field.get_db_prep_value, connection=wrapper)
                for place, field in enumerate(fields)
                if isinstance(field, RESPELT)
            }
            places = ", ".join("?" * len(fields))
            insert = f'INSERT INTO "{table}" ({_columns(fields)}) VALUES ({places})'
            target.execute(f'DELETE FROM "{table}"')
            with connection.chunked_cursor() as source:
                source.execute(f'SELECT {_columns(fields)} FROM "{table}"')
                while rows := source.fetchmany(ROWS_PER_FETCH):
                    target.executemany(insert, _converted(rows, converters))
            if counter := _counter(cursor, model):
                cursor.execute(f"SELECT last_value FROM {counter} WHERE is_called")
                for (last,) in cursor.fetchall():
                    target.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
                    target.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, last])
        for _, create in indexes:
            target.execute(create)
        target.execute("COMMIT")


def sqlite_to_postgresql(path: Path, report: Report) -> None:
    """Replace the database's rows with the file's, all or none."""
    names = [f'"{model._meta.db_table}"' for model in stored_models()]
    with (
        closing(sqlite3.connect(path)) as source,
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        counters = dict(source.execute("SELECT name, seq FROM sqlite_sequence"))
        cursor.execute("SET LOCAL maintenance_work_mem = '256MB'")
        cursor.execute(f"TRUNCATE {', '.join(names)} RESTART IDENTITY")
        with _without(cursor, _CONSTRAINTS, names), _without(cursor, _INDEXES, names):
            for model, table, fields in _tables(report):
                converters: Converters = {
                    place: lambda value: timedelta(microseconds=value)
                    for place, field in enumerate(fields)
                    if isinstance(field, models.DurationField)
                }
                rows = source.execute(f'SELECT {_columns(fields)} FROM "{table}"')
                statement = f'COPY "{table}" ({_columns(fields)}) FROM STDIN'
                with connection.wrap_database_errors, cursor.copy(statement) as copy:
                    for row in _converted(rows, converters):
                        copy.write_row(row)
                if counters.get(table) and (counter := _counter(cursor, model)):
                    cursor.execute("SELECT setval(%s, %s)", [counter, counters[table]])
            report(1, "Indexing")
        cursor.execute(f"ANALYZE {', '.join(names)}")


def _tables(report: Report) -> Iterator[tuple[type[models.Model], str, list[Any]]]:
    everything = stored_models()
    for done, model in enumerate(everything):
        report(done / len(everything), str(model._meta.verbose_name_plural))
        fields = [field for field in model._meta.local_fields if not field.generated]
        yield model, model._meta.db_table, fields


def _columns(fields: list[Any]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)


def _converted(rows: Iterable[Sequence[Any]], converters: Converters) -> Iterable[Sequence[Any]]:
    def convert(row: Sequence[Any]) -> list[Any]:
        values = list(row)
        for place, converter in converters.items():
            if values[place] is not None:
                values[place] = converter(values[place])
        return values

    return map(convert, rows) if converters else rows


def _counter(cursor: CursorWrapper, model: type[models.Model]) -> str | None:
    place = [f'"{model._meta.db_table}"', model._meta.pk.column]
    cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", place)
    name: str | None = cursor.fetchone()[0]
    return name


@contextmanager
def _without(cursor: CursorWrapper, listing: str, tables: list[str]) -> Iterator[None]:
    """Keys and indexes are many times quicker to build at the end than to keep up row by row."""
    cursor.execute(listing, [tables])
    statements = cursor.fetchall()
    for drop, _ in statements:
        cursor.execute(drop)
    yield
    for _, create in reversed(statements):
        cursor.execute(create)
