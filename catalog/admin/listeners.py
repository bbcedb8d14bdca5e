"""Listeners, their ratings and their plays in the admin."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from catalog.admin.base import ReadOnlyAdmin
from catalog.admin.deleting import counted
from catalog.admin.huge import HugeTableAdmin
from catalog.admin.links import joined, list_link
from catalog.admin.writing import CatalogAdmin
from catalog.models import Input, Listener, Play, Rating, Revision, TagVote
from catalog.rating import rate


@admin.register(Listener)
class ListenerAdmin(CatalogAdmin):
    deleted_inputs = (Input.RATINGS, Input.TAGS)
    list_display = ["external_id", "user"]
    list_select_related = ["user"]
    sortable_by = ["external_id"]
    ordering = ["-pk"]
    search_fields = ["external_id__exact"]
    search_help_text = "A listener's whole id."
    fields = ["external_id", "user", "activity"]
    readonly_fields = ["user", "activity"]  # Setting the account would show it another's ratings.
    delete_advice = "A delete cannot be undone. An import that names the listener brings them back."

    @admin.display(description="Activity")
    def activity(self, listener: Listener) -> str:
        return joined(
            list_link(counted(count, model), model, listener=listener.pk)
            for model in (Rating, Play, TagVote)
            if listener.pk and (count := model.objects.filter(listener=listener).count())
        )


@admin.register(Rating)
class RatingAdmin(HugeTableAdmin, CatalogAdmin):
    """A rating is removed by emptying its value. A deleted row would return with an import."""

    list_display = ["id", "its_listener", "its_item", "value", "plays", "origin"]
    autocomplete_fields = ["item", "listener"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return ["listener", "item", "value"]
        return ["its_listener", "its_item", "value", "plays", "origin"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["its_listener", "its_item", "plays", "origin"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if form.has_changed():
            rate(obj.listener, obj.item, obj.value)
            obj.pk = Rating.objects.get(listener=obj.listener, item=obj.item).pk

    @admin.display(description="Origin")
    def origin(self, rating: Rating) -> str:
        return "By hand" if rating.edited else "Imported"


@admin.register(Play)
class PlayAdmin(HugeTableAdmin, ReadOnlyAdmin):
    list_display = ["id", "its_listener", "its_item", "played_at"]
    fields = ["its_listener", "its_item", "played_at"]


@admin.register(Revision)
class RevisionAdmin(ReadOnlyAdmin):
    list_display = ["input", "number", "changed_at"]
