"""Moving many rows in or out of the database without making a model instance of each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from django.db import connection, models
from django.db.models import Max, Min
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from numpy.typing import NDArray

from catalog.threads import can_share_work, meanwhile

ROWS_PER_READ = 200_000
Element = TypeVar("Element")


def batches(values: Iterable[Element], size: int = 10_000) -> Iterator[list[Element]]:
    """Lists short enough for one `IN (…)` or one brief transaction."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


def id_list(ids: Iterable[int]) -> RawSQL:
    """Ids for an `__in` filter. Django would spend longer preparing each than the query takes."""
    return RawSQL(",".join(str(int(pk)) for pk in ids) or "NULL", ())


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert rows of plain values. Call it inside a transaction."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            places = ", ".join("?" * len(columns))
            connection.connection.executemany(f"INSERT INTO {target} VALUES ({places})", rows)


def read_integers(rows: models.QuerySet[Any], *expressions: Any) -> list[NDArray[np.int64]]:
    """An array for each whole-number, non-null expression, over the rows in no set order.

    The database joins each column into one value, which is several times quicker than tuples.
    """
    table = rows.model._default_manager
    first, last = (table.aggregate(pk=end("pk"))["pk"] or 0 for end in (Min, Max))
    named = {
        f"c{i}": models.F(expression) if isinstance(expression, str) else expression
        for i, expression in enumerate(expressions)
    }

    def read(starts: range) -> list[list[NDArray[np.int64]]]:
        parts = (rows.filter(pk__gte=start, pk__lt=start + ROWS_PER_READ) for start in starts)
        queries = (part.order_by().values(**named).query for part in parts)
        return [_joined(*query.sql_with_params(), list(named)) for query in queries]

    starts = range(first, last + 1, ROWS_PER_READ)
    if (half := len(starts) // 2) and can_share_work():
        with meanwhile(lambda: read(starts[half:])) as second:
            parts = read(starts[:half]) + second.result()
    else:
        parts = read(starts)
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def in_units(field: str, unit: int) -> models.Func:
    """A fraction times `unit`, as a whole number that `read_integers` can carry."""
    rounded = models.Func(models.F(field) * float(unit), function="ROUND")
    return Cast(rounded, models.BigIntegerField())


def _joined(sql: str, params: Sequence[Any], columns: list[str]) -> list[NDArray[np.int64]]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            packed = " || ".join(f"int8send({column}::bigint)" for column in columns)
            cursor.execute(f"SELECT string_agg({packed}, '') FROM ({sql}) AS part", params)
            values = np.frombuffer(cursor.fetchone()[0] or b"", ">i8").astype(np.int64)
            return list(values.reshape(-1, len(columns)).T)
        joined = ", ".join(f"group_concat({column})" for column in columns)
        cursor.execute(f"SELECT {joined} FROM ({sql})", params)
        return [np.fromstring(text or "", np.int64, sep=",") for text in cursor.fetchone()]
