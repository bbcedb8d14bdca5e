"""Queries that are compiled once and then run with other ids.

Django takes several times longer to build a small query than the database takes to answer it,
and a list needs half a dozen of them.
"""

from collections.abc import Callable, Collection
from functools import cache, wraps
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

from catalog.bulk import id_list

MOST_IDS = 128
"""With more, building the query is a small part of the work."""
_STAND_IN = -(2**30)

Row = TypeVar("Row")


def compiled_once(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Decorate a function of collections of ids, so that it returns its queryset's rows.

    It must only filter by the ids with `__in`, and depend on nothing else that changes.
    """

    @cache
    def plan(*sizes: int) -> tuple[QuerySet[Any, Row], Any, str, Any]:
        stand_ins = iter(range(_STAND_IN, 0))
        queryset = build(*([next(stand_ins) for _ in range(size)] for size in sizes))
        compiler = queryset.query.get_compiler(connection.alias)
        sql, params = compiler.as_sql()
        return queryset, compiler, sql, params

    @wraps(build)
    def rows(*arguments: Collection[int]) -> list[Row]:
        if not all(0 < len(ids) <= MOST_IDS for ids in arguments):
            return list(build(*map(id_list, arguments)))
        template, compiled, sql, params = plan(*map(len, arguments))
        given = dict(enumerate((pk for ids in arguments for pk in ids), _STAND_IN))
        values = [given.get(param, param) for param in params]
        # Copies, since threads share the plan and each has its own connection.
        compiler = _with(compiled, connection=connection, as_sql=lambda: (sql, values))
        query = _with(template.query, get_compiler=lambda *_, **__: compiler)
        return list(_with(template, _query=query))

    return rows


def _with(original: Any, **changes: Any) -> Any:
    """A shallow copy. `copy.copy` would run a queryset, in order to pickle it."""
    changed = object.__new__(type(original))
    vars(changed).update(vars(original), **changes)
    return changed
