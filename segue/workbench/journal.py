"""Recording edits. The rows that an edit may touch are read before and after it, and compared."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet

from catalog.bulk import insert_rows
from catalog.models import Tag, TagWeight
from segue.models import Edit, Subject

Key = tuple[Any, ...]
Values = dict[str, Any]

# Segue writes these itself, so they are no part of an edit.
UNRECORDED = {"tags_revision", "current_id", "previous_id", "checked_at", "held_until"}
UNRECORDED |= {"derived", "weight"}


def key_columns(model: type[Model]) -> tuple[str, ...]:
    """A tag weight's row comes and goes with its values, so its id does not identify it."""
    return ("item_id", "tag_id") if model is TagWeight else (model._meta.pk.attname,)


def read(rows: QuerySet[Any], columns: Iterable[str] = ()) -> dict[Key, Values]:
    """Rows by key, with the given columns or else all, as values that JSON keeps exactly."""
    keys = key_columns(rows.model)
    others = {each.attname for each in rows.model._meta.concrete_fields if not each.primary_key}
    columns = list(columns) or sorted(others - UNRECORDED - set(keys))
    return {
        row[: len(keys)]: {
            column: value.isoformat() if isinstance(value, datetime) else value
            for column, value in zip(columns, row[len(keys) :], strict=True)
        }
        for row in rows.order_by().values_list(*keys, *columns)
    }


@dataclass
class Recording:
    summary: str
    subjects: list[str]  # As `Subject.name_of` gives them.
    details: list[str] = field(default_factory=list)
    undoable: bool = True
    _watched: list[tuple[QuerySet[Any], tuple[str, ...], dict[Key, Values]]] = field(
        default_factory=list
    )

    def watch(self, rows: QuerySet[Any], *columns: str) -> None:
        """Call it before writing, with a query that selects the same rows afterwards.

        Name columns only where no row is added or deleted.
        """
        self._watched.append((rows, columns, read(rows, columns)))

    def added(self, rows: QuerySet[Any]) -> None:
        """Call it after adding these rows."""
        self._watched.append((rows, (), {}))

    def changes(self) -> dict[str, list[Any]]:
        changes: dict[str, list[Any]] = {}
        for rows, columns, before in self._watched:
            after, label = read(rows, columns), rows.model._meta.concrete_model._meta.label_lower
            for key in sorted(before.keys() | after.keys()):
                old, new = before.get(key), after.get(key)
                if rows.model is TagWeight:
                    old, new = old or dict.fromkeys(new or ()), new or dict.fromkeys(old or ())
                if old == new:
                    continue
                if old and new:
                    differing = [column for column in old if old[column] != new[column]]
                    if rows.model is Tag and "merged_into_id" in differing:
                        differing.append("key")  # An alias can trade names with its tag later.
                    old, new = (
                        {column: side[column] for column in differing} for side in (old, new)
                    )
                changes.setdefault(label, []).append([key, old, new])
        return changes


@contextmanager
def recording(by: str, permission: str, summary: str, subjects: list[str]) -> Iterator[Recording]:
    """A transaction that ends with an `Edit`, unless it could be undone and changed nothing."""
    with transaction.atomic():
        yield (record := Recording(summary, subjects))
        changes = record.changes() if record.undoable else {}
        if changes or not record.undoable:
            edit = Edit.objects.create(
                by=by,
                permission=permission,
                summary=record.summary,
                details=record.details,
                changes=changes,
                undoable=record.undoable,
            )
            insert_rows(Subject, ["edit_id", "name"], ((edit.pk, name) for name in record.subjects))
