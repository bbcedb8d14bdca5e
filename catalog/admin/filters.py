"""Filters that a link sets, where there are too many choices to list."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from catalog.models import Item


class _ItemsOf(admin.SimpleListFilter):
    parameter_name: str

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        if not (pk := self.value()):
            return []
        owners: Any = Item._meta.get_field(self.parameter_name).related_model
        owner = pk.isdecimal() and owners.objects.filter(pk=pk).first()
        if not owner:
            raise IncorrectLookupParameters
        return [(pk, str(owner))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (pk := self.value()):
            return queryset
        # By id, or SQLite would spare itself a sort by reading every title in order.
        return queryset.filter(pk__in=Item.objects.filter(**{self.parameter_name: pk}))


class OfArtist(_ItemsOf):
    title = parameter_name = "artist"


class OnAlbum(_ItemsOf):
    title = parameter_name = "album"
