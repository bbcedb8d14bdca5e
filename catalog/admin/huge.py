"""The admin of a table with millions of rows, each of which belongs to an item."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from catalog.admin import searching
from catalog.admin.base import QuickAdmin
from catalog.admin.links import link


class HugeTableAdmin(QuickAdmin):
    """Reads only along indexes: newest first, no other order, and search by whole names."""

    owners: tuple[str, ...] = ("item", "listener")
    ordering = ["-pk"]
    sortable_by = ()
    list_select_related = ()  # A join would come before the sort, and so cover every row.
    search_fields = ["pk"]
    search_help_text = "A whole title, or the id of an item or a listener."
    finder = staticmethod(searching.find_by_owner)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related(*self.owners)

    @admin.display(description="Album or song")
    def its_item(self, row: Any) -> str:
        return link(row.item)

    @admin.display(description="Listener")
    def its_listener(self, row: Any) -> str:
        return link(row.listener)

    @admin.display(description="Tag")
    def its_tag(self, row: Any) -> str:
        return link(row.tag)
