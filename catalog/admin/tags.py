"""Tags, their weights and their votes in the admin."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest

from catalog import names, tagging
from catalog.admin import searching
from catalog.admin.base import ReadOnlyAdmin
from catalog.admin.huge import HugeTableAdmin
from catalog.admin.links import joined, list_link
from catalog.admin.writing import CatalogAdmin, MergeableAdmin
from catalog.models import Input, Tag, TagVote, TagWeight


def uses() -> Coalesce:
    """For a tag, the number of albums and songs that carry it."""
    weights = TagWeight.objects.filter(tag=OuterRef("pk"), weight__gt=0)
    return Coalesce(Subquery(weights.values("tag").annotate(n=Count("*")).values("n")), 0)


@admin.register(Tag)
class TagAdmin(MergeableAdmin):
    inputs = (Input.TAGS,)
    list_display = ["name", "kind", "used", "spellings", "in_use"]
    list_filter = ["ignored", "kind"]
    ordering = ["key"]
    search_fields = ["search_key"]
    finder = staticmethod(searching.find_tags)
    fields = ["name", "kind", "ignored", "used", "spellings"]
    readonly_fields = ["used", "spellings"]
    delete_advice = (
        "A delete cannot be undone, and an import that names the tag brings it back. "
        "Ignoring it keeps it out of every page and score for good."
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related("aliases")

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        if tag := super().get_object(request, object_id, from_field):
            self.prepare_page([tag])
        return tag

    def prepare_page(self, rows: list[Any]) -> None:
        """As an annotation, the uses would be counted for every tag, and not for one page."""
        counts = dict(self.rows(*rows).values_list("pk", uses()))
        for tag in rows:
            tag.uses = counts.get(tag.pk, 0)

    def retagged(self, rows: QuerySet[Any]) -> Iterable[int]:
        return tagging.songs_tagged(rows.values_list("pk", flat=True))

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        alias = None
        if change and (key := names.tag_key(obj.name)) != obj.key:
            # Imports still use the old name. An alias that has the new one trades places with it.
            alias = obj.aliases.filter(key=key).first() or Tag(merged_into=obj)
            tagging.free_keys([alias.pk] if alias.pk else [])
        super().save_model(request, obj, form, change)
        if alias:
            alias.name = form.initial["name"]
            alias.save()
        if change and "ignored" in form.changed_data:
            tagging.set_ignored([obj.pk], obj.ignored)

    @admin.display(description="Albums and songs", ordering=uses())
    def used(self, tag: Tag) -> str:
        count = getattr(tag, "uses", 0)
        return list_link(f"{count:,}", TagWeight, tag=tag.pk) if count else "0"

    @admin.display(description="Aliases")
    def spellings(self, tag: Tag) -> str:
        return joined(tag.aliases.all() if tag.pk else [])

    @admin.display(description="Shown and scored", boolean=True, ordering="ignored")
    def in_use(self, tag: Tag) -> bool:
        return not tag.ignored


@admin.register(TagWeight)
class TagWeightAdmin(HugeTableAdmin, CatalogAdmin):
    """Only the editor's weight can be set. A deleted row would return with the next import."""

    owners = ("item", "tag")
    list_display = ["id", "its_item", "its_tag", "weight", "edited", "imported", "derived"]
    fields = ["its_item", "its_tag", "edited", "imported", "votes", "derived"]
    readonly_fields = ["its_item", "its_tag", "imported", "votes", "derived"]
    search_help_text = "A whole tag, title or id."

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if form.has_changed():
            tagging.edit_weights([obj.item_id], {obj.tag_id: obj.edited})


@admin.register(TagVote)
class TagVoteAdmin(HugeTableAdmin, ReadOnlyAdmin):
    owners = ("item", "tag", "listener")
    list_display = ["id", "its_listener", "its_tag", "its_item"]
    fields = ["its_listener", "its_tag", "its_item"]
    search_help_text = "A whole tag, title or id."
