"""Frames in and out of the database, one statement for each batch."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import polars as pl
from django.db import IntegrityError, connection, models, transaction

ROWS_PER_QUERY = 2_000
"""If a query's rows lie on too many pages, PostgreSQL compares each row there with each value."""
_MOST_PARAMETERS = 999
Schema = dict[str, Any]


def rows_where(
    model: type[models.Model],
    columns: Sequence[str],
    column: str,
    values: pl.Series,
    also: str = "",
) -> list[tuple[Any, ...]]:
    """The rows whose `column` is among the values, and that meet the SQL condition `also`."""
    among = _among(values)
    query = f"SELECT {_names(columns)} FROM {model._meta.db_table} WHERE {_names([column])} {among}"
    rows: list[tuple[Any, ...]] = []
    with connection.cursor() as cursor:
        for batch in values.drop_nulls().unique().sort().to_frame().iter_slices(ROWS_PER_QUERY):
            cursor.execute(f"{query} AND {also}" if also else query, [_json(batch.to_series())])
            rows += cursor.fetchall()
    return rows


def frame_where(
    model: type[models.Model], schema: Schema, column: str, values: pl.Series, also: str = ""
) -> pl.DataFrame:
    return frame_of(rows_where(model, list(schema), column, values, also), schema)


def frame_of_pairs(model: type[models.Model], schema: Schema, pairs: pl.DataFrame) -> pl.DataFrame:
    """The rows for distinct pairs of ids in two columns, each found by an index on both."""
    high, low = pairs.columns
    packed = (pairs[high].cast(pl.Int64) * 2**31 + pairs[low]).sort()
    table, columns = model._meta.db_table, _names(list(schema))
    test = f"{high} = CAST(pair >> 31 AS int) AND {low} = CAST(pair & {2**31 - 1} AS int)"
    if connection.vendor == "postgresql":
        wanted = "SELECT json_array_elements_text(%s::json)::bigint AS pair"
        found = f", LATERAL (SELECT * FROM {table} WHERE {test} OFFSET 0) AS found"
    else:
        wanted, found = "SELECT value AS pair FROM json_each(%s)", f"CROSS JOIN {table} ON {test}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM ({wanted}) AS wanted {found}", [_json(packed)])
        return frame_of(cursor.fetchall(), schema)


def frame_of(rows: Sequence[Sequence[Any]], schema: Schema) -> pl.DataFrame:
    columns = zip(*rows, strict=True) if rows else [() for _ in schema]
    return pl.DataFrame(dict(zip(schema, columns, strict=True)), schema, strict=False)


def insert(model: type[models.Model], rows: pl.DataFrame) -> None:
    """Insert rows that are known to be new."""
    if connection.vendor != "postgresql":
        _insert_values(model, rows)
        return
    statement = f"COPY {_target(model, rows)} FROM STDIN (FORMAT csv)"
    with connection.cursor() as cursor, connection.wrap_database_errors:  # noqa: SIM117
        with cursor.copy(statement) as copy:
            copy.write(_plain(rows).write_csv(include_header=False))


def _insert_values(model: type[models.Model], rows: pl.DataFrame, ending: str = "") -> None:
    """For SQLite, which takes many rows in a statement at twice the speed of a statement each."""
    cells: list[Any] = [None] * (rows.height * rows.width)
    for place, column in enumerate(_plain(rows)):
        cells[place :: rows.width] = column.to_list()
    row, step = f"({', '.join('?' * rows.width)})", _MOST_PARAMETERS // rows.width * rows.width
    # OR FAIL spares it a journal for each statement. The transaction undoes a failed one anyway.
    start = f"INSERT OR FAIL INTO {_target(model, rows)} VALUES"
    statement = cache(lambda size: f"{start} {', '.join([row] * (size // rows.width))} {ending}")
    with connection.wrap_database_errors:
        for first in range(0, len(cells), step):
            part = cells[first : first + step]
            connection.connection.execute(statement(len(part)), part)


def add(model: type[models.Model], rows: pl.DataFrame, unique: str, update: str = "") -> None:
    """As `upsert`, but quicker for rows that were new a moment ago and very likely still are."""
    try:
        if rows.height:
            with transaction.atomic():
                insert(model, rows)
    except IntegrityError:
        upsert(model, rows, unique, update)


def insert_numbered(model: type[models.Model], rows: pl.DataFrame) -> list[int]:
    """Insert new rows and return their primary keys. Call it inside a transaction."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sequence = f"(SELECT pg_get_serial_sequence('{table}', 'id')::regclass)"
            query = f"SELECT array_agg(nextval({sequence})) FROM generate_series(1, %s)"
            ids: list[int] = cursor.execute(query, [rows.height]).fetchone()[0]
        else:  # The transaction holds the only write lock.
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
            first = (cursor.fetchone()[0] or 0) + 1
            ids = list(range(first, first + rows.height))
    insert(model, rows.with_columns(id=pl.Series(ids)))
    return ids


def update(model: type[models.Model], columns: Sequence[str], rows: list[list[Any]]) -> None:
    """Each row has the columns' values, and then its primary key."""
    if columns and rows:
        assignments = ", ".join(f"{_names([column])} = %s" for column in columns)
        with connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows
            )


def upsert(model: type[models.Model], rows: pl.DataFrame, unique: str, update: str = "") -> None:
    """Insert rows. Where the `unique` columns clash, apply the SQL assignments `update`, if any."""
    if rows.is_empty():
        return
    ending = f"ON CONFLICT ({unique}) DO {f'UPDATE SET {update}' if update else 'NOTHING'}"
    if connection.vendor != "postgresql":
        _insert_values(model, rows, ending)
        return
    records = f"json_populate_recordset(NULL::{model._meta.db_table}, %s::json)"
    query = f"INSERT INTO {_target(model, rows)} SELECT {_names(rows.columns)} FROM {records}"
    with connection.cursor() as cursor:
        cursor.execute(f"{query} {ending}", [_plain(rows).write_json()])


def delete(model: type[models.Model], ids: pl.Series) -> None:
    for batch in ids.to_frame().iter_slices(10_000):
        model._default_manager.filter(pk__in=batch.to_series().to_list()).delete()


def hold(model: type[models.Model], ids: pl.Series) -> None:
    """Keep these rows from being deleted until the transaction ends, as a foreign key would.

    PostgreSQL checks a real one row by row, which for ratings takes longer than all the rest.
    """
    distinct = ids.unique().sort()
    lock = "FOR KEY SHARE" if connection.vendor == "postgresql" else ""
    rows = f"SELECT id FROM {model._meta.db_table} WHERE id {_among(ids)} {lock}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM ({rows}) AS held", [_json(distinct)])
        if cursor.fetchone()[0] < distinct.len():
            raise IntegrityError(f"Some {model._meta.verbose_name} was deleted during the import.")


def _among(values: pl.Series) -> str:
    """A test against one parameter, which is all the values in JSON."""
    if connection.vendor != "postgresql":
        return "IN (SELECT value FROM json_each(%s))"
    cast = "::int" if values.dtype.is_integer() else ""
    return f"= ANY(ARRAY(SELECT json_array_elements_text(%s::json){cast}))"


def _plain(rows: pl.DataFrame) -> pl.DataFrame:
    """Times as Django itself stores them, so that equal times compare equal in SQLite."""
    times = pl.col(pl.Datetime).dt.to_string("%Y-%m-%d %H:%M:%S%.6f").str.strip_suffix(".000000")
    return rows.with_columns(times)


def _json(values: pl.Series) -> str:
    return values.implode().to_frame("v").write_ndjson().removeprefix('{"v":').removesuffix("}\n")


def _target(model: type[models.Model], rows: pl.DataFrame) -> str:
    return f"{model._meta.db_table} ({_names(rows.columns)})"


def _names(columns: Sequence[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, columns))
