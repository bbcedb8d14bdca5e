"""The pages of an album and of a song."""

from collections.abc import Collection
from typing import Any

from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from catalog.models import Album, Item, Song, TagWeight
from catalog.queries import compiled_once
from segue.pages.finding import page_of
from segue.pages.media import playable_ids
from segue.pages.paging import Page
from segue.pages.ratings import stars_given
from segue.pages.shelves import shelf_of, shelves_of_album
from similarity.models import Place
from similarity.playlists import MOST_SEEDS

FIRST_TAGS = 12
SONGS_PER_PAGE = 200


@page_of(Album.objects.select_related("artist"), lambda item: not item.hidden)
def album(request: HttpRequest, item: Item) -> HttpResponse:
    songs = Page.of(request, _songs_of([item.pk]), SONGS_PER_PAGE)
    context = {
        "songs": songs,
        "has_discs": len({song.disc_number or 1 for song in songs.rows}) > 1,
        "seeds": [song.pk for song in songs.rows[:MOST_SEEDS]],
        "playable": playable_ids(request, songs.rows),
        "shelves": sorted(shelves_of_album(item).values(), key=lambda shelf: not shelf.entries),
    }
    return render(request, "pages/album.html", context | _particulars(request, item))


@page_of(Song.objects.select_related("artist", "album"), lambda item: not item.hidden)
def song(request: HttpRequest, item: Item) -> HttpResponse:
    shelf = shelf_of(item, Place.SIMILAR_SONGS)
    playable = playable_ids(request, [item, *(entry.item for entry in shelf.entries)])
    context = {"shelf": shelf, "playable": playable, "list_plays": bool(playable - {item.pk})}
    return render(request, "pages/song.html", context | _particulars(request, item))


@compiled_once
def _songs_of(albums: Collection[int]) -> QuerySet[Item]:
    order = F("disc_number").asc(nulls_first=True), F("track_number").asc(nulls_last=True), "pk"
    return Item.objects.visible().filter(album__in=albums).select_related("artist").order_by(*order)


@compiled_once
def _tags_of(items: Collection[int]) -> QuerySet[TagWeight, Any]:
    weights = TagWeight.objects.counted().filter(item__in=items).order_by("-weight", "tag__name")
    return weights.values_list("tag", "tag__name", "weight")


def _particulars(request: HttpRequest, item: Item) -> dict[str, Any]:
    tags = _tags_of([item.pk])
    return {
        "item": item,
        "tags": tags[:FIRST_TAGS],
        "more_tags": tags[FIRST_TAGS:],
        "stars": stars_given(request, item),
    }
