"""Hand edits to the catalogue, which keep to the same rules as every other write."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from catalog import tagging
from catalog.admin.base import QuickAdmin
from catalog.models import Input, Revision


class CatalogAdmin(QuickAdmin):
    """Records each write in the revisions, and keeps derived weights in step."""

    inputs: tuple[Input, ...] = ()
    """The inputs that saving a row changes."""
    deleted_inputs: tuple[Input, ...] = ()
    """The further inputs that go with a deleted row."""

    def retagged(self, rows: QuerySet[Any]) -> Iterable[int]:
        """The items whose tags depend on these rows."""
        return ()

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        for changed in self.inputs if form.has_changed() else ():
            Revision.bump(changed)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.rows(obj))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        items = set(self.retagged(queryset))
        queryset.delete()
        if items:
            tagging.tags_changed(items, by_hand=True)
        for changed in (*self.inputs, *self.deleted_inputs):
            Revision.bump(changed)
