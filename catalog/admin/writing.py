"""Hand edits to the catalogue, which keep to the same rules as every other write."""

from collections.abc import Iterable
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog import tagging
from catalog.admin.base import QuickAdmin
from catalog.admin.conflicts import CarefulForm
from catalog.admin.links import admin_url
from catalog.models import Input, Revision


class CarefulAdmin(QuickAdmin):
    """Saves one editor's form at a time, so that `CarefulForm` sees what the last one wrote."""

    form = CarefulForm

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        found = super().get_object(request, object_id, from_field)
        if found and request.method == "POST" and connection.in_atomic_block:
            return self.rows(found).select_for_update(no_key=True).first()
        return found


class CatalogAdmin(CarefulAdmin):
    """Records each write in the revisions, and keeps derived weights in step."""

    inputs: tuple[Input, ...] = ()
    """The inputs that saving a row changes."""
    deleted_inputs: tuple[Input, ...] = ()
    """The further inputs that go with a deleted row."""

    def retagged(self, rows: QuerySet[Any]) -> Iterable[int]:
        """The items whose tags depend on these rows."""
        return ()

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if hasattr(db_field.related_model, "merged_into"):
            kwargs["queryset"] = db_field.related_model.objects.filter(merged_into=None)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if changed := self.changed_fields(form) or not change:
            super().save_model(request, obj, form, change)
        for name in self.inputs if changed else ():
            Revision.bump(name)

    def changed_fields(self, form: Any) -> list[str]:
        """The model's own fields among those that the editor changed."""
        return [field.name for field in self.opts.fields if field.name in form.changed_data]

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.rows(obj))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        items = set(self.retagged(queryset))
        queryset.delete()
        if items:
            tagging.tags_changed(items)
        for name in (*self.inputs, *self.deleted_inputs):
            Revision.bump(name)


class MergeableAdmin(CatalogAdmin):
    """Leaves out the rows that were merged away. Their pages lead to the row that was kept."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        # Left out by id, so that a list can be counted and paged from an index alone.
        merged = self.model._base_manager.filter(merged_into__gt=0)
        return super().get_queryset(request).exclude(pk__in=merged)

    def _get_obj_does_not_exist_redirect(
        self, request: HttpRequest, opts: Any, object_id: str
    ) -> HttpResponse:
        merged = object_id.isdecimal() and self.model.objects.filter(pk=object_id).first()
        if not (merged and merged.merged_into and self.has_view_permission(request)):
            return super()._get_obj_does_not_exist_redirect(request, opts, object_id)  # type: ignore[misc,no-any-return]
        unsaved = " Your changes were not saved." if request.method == "POST" else ""
        self.message_user(request, f"“{merged}” has been merged into this one.{unsaved}", "warning")
        return redirect(admin_url(merged.merged_into))
