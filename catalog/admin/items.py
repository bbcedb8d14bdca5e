"""Artists, albums and songs in the admin."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet, URLField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from catalog import names, tagging
from catalog.admin import searching
from catalog.admin.base import ReadOnlyAdmin
from catalog.admin.deleting import counted
from catalog.admin.filters import OfArtist, OnAlbum
from catalog.admin.links import admin_url, joined, link, list_link
from catalog.admin.writing import CatalogAdmin, MergeableAdmin
from catalog.models import Album, Artist, Input, Item, OutsideId, Rating, Song

MOST_LISTED = 100
BY_NAME = ["name_key", "pk"]


class NamedAdmin(MergeableAdmin):
    """Remembers which fields an editor set, so that imports leave them."""

    inputs = (Input.ITEMS,)
    ordering = BY_NAME
    search_fields = ["search_key"]
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    readonly_fields = ["kept_fields", "duplicates"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.edited_fields = sorted({*obj.edited_fields, *self.changed_fields(form)})
        super().save_model(request, obj, form, change)

    @admin.display(description="Imports leave alone")
    def kept_fields(self, row: Artist | Item) -> str:
        fields = [field for field in self.opts.fields if field.name in row.edited_fields]
        return joined(field.verbose_name for field in fields)

    @admin.display(description="Merged into it")
    def duplicates(self, row: Artist | Item) -> str:
        merged = row.merged.all()[:MOST_LISTED] if row.pk else []
        return joined(
            f"{each} ({each.external_id})" if each.external_id else each for each in merged
        )


@admin.register(Artist)
class ArtistAdmin(NamedAdmin):
    list_display = ["name", "external_id", "mbid"]
    finder = staticmethod(searching.find_artists)
    delete_advice = "If this is a duplicate, merge it: a deleted artist returns with an import."
    fields = ["name", "external_id", "mbid", "url", "music", "kept_fields", "duplicates"]
    readonly_fields = [*NamedAdmin.readonly_fields, "music"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if change and names.name_key(old := form.initial["name"]) not in {
            obj.name_key,
            *names.NOBODY,
        }:
            Artist.objects.create(name=old, merged_into=obj)  # Imports still use that name.

    @admin.display(description="Music")
    def music(self, artist: Artist) -> str:
        return joined(
            list_link(counted(count, model), model, artist=artist.pk)
            for model in (Album, Song)
            if artist.pk and (count := artist.items.filter(kind=model.only_kind).count())
        )


class ItemAdmin(NamedAdmin):
    deleted_inputs = (Input.TAGS, Input.RATINGS, Input.AUDIO)
    finder = staticmethod(searching.find_items)
    search_help_text = "Words of the title and the artist, or a whole id, MBID or ISRC."
    list_filter = [OfArtist, OnAlbum, "hidden"]
    list_select_related = ()  # A join would come before the sort, and so cover every row.
    autocomplete_fields = ["artist", "album"]
    readonly_fields = [*NamedAdmin.readonly_fields, "other_ids", "rated"]
    delete_advice = (
        "A delete cannot be undone, and an import that names the item brings it back. "
        "Hiding takes it off the site for good, and loses nothing."
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related("artist", "album")

    def retagged(self, rows: QuerySet[Any]) -> Iterable[int]:
        return rows.filter(album__isnull=False).values_list("album", flat=True)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        albums = {obj.album_id, form.initial.get("album")} - {None}
        super().save_model(request, obj, form, change)
        if albums and {"album", "hidden"} & set(form.changed_data):
            tagging.tags_changed(albums, by_hand=True)

    @admin.display(description="Other ids")
    def other_ids(self, item: Item) -> str:
        return joined(map(link, item.outside_ids.all()[:MOST_LISTED] if item.pk else []))

    @admin.display(description="Ratings and plays")
    def rated(self, item: Item) -> str:
        count = item.ratings.count() if item.pk else 0
        return list_link(f"{count:,}", Rating, item=item.pk) if count else "None"


def _fieldsets(main: list[str], ids: list[str]) -> Any:
    return [
        ("Details", {"fields": ["title", "artist", *main, "year", "hidden", "rated"]}),
        ("Addresses and licence", {"fields": ["url", "cover_url", "license", "credit"]}),
        (
            "Ids",
            {"fields": ["external_id", "mbid", *ids, "other_ids", "duplicates", "kept_fields"]},
        ),
    ]


@admin.register(Album)
class AlbumAdmin(ItemAdmin):
    list_display: Any = ["title", "artist", "year", "external_id", "hidden"]
    fieldsets = _fieldsets(["song_list"], [])
    readonly_fields = [*ItemAdmin.readonly_fields, "song_list"]
    delete_advice = f"Its songs stay, with no album. {ItemAdmin.delete_advice}"

    @admin.display(description="Songs")
    def song_list(self, album: Album) -> str:
        if not album.pk:
            return joined([])
        songs = album.songs.filter(merged_into=None).order_by("disc_number", "track_number", "pk")
        links = [link(song) for song in songs[:MOST_LISTED]]
        return joined([*links, list_link("See all", Song, album=album.pk)] if links else [])


@admin.register(Song)
class SongAdmin(ItemAdmin):
    list_display: Any = ["title", "artist", "album", "external_id", "hidden"]
    fieldsets = _fieldsets(["album", "disc_number", "track_number", "duration"], ["isrc"])


@admin.register(Item)
class EitherItemAdmin(ReadOnlyAdmin):
    """Serves the autocompletes that take an album or a song. Each has its own admin."""

    ordering = BY_NAME
    search_fields = ["search_key"]
    finder = staticmethod(searching.find_items)
    list_display = ["title", "kind"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return Item.objects.exclude(merged_into__gt=0).prefetch_related("artist").order_by(*BY_NAME)

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {}

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return all(
            self.admin_site.get_model_admin(m).has_view_permission(request) for m in (Album, Song)
        )

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kw: Any
    ) -> HttpResponse:
        item = get_object_or_404(Item, pk=object_id if object_id.isdecimal() else 0)
        return redirect(admin_url(item))


@admin.register(OutsideId)
class OutsideIdAdmin(CatalogAdmin):
    inputs = (Input.ITEMS,)
    list_display = ["value", "item"]
    list_select_related = ["item"]
    search_fields = ["value__exact"]
    search_help_text = "A whole id."
    autocomplete_fields = ["item"]
