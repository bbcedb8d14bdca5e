"""The lists of albums, songs, artists and tags, and the pages of an artist and of a tag."""

from string import ascii_lowercase

from django.db.models import F, IntegerField, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from catalog.models import Artist, Item, Kind, Tag, TagWeight
from catalog.search import shown_artists, shown_tags
from segue.pages import stock
from segue.pages.finding import page_of
from segue.pages.media import playable_ids
from segue.pages.paging import Page

ALBUMS_PER_PAGE = 48
SONGS_PER_PAGE = 50
ARTISTS_PER_PAGE = 120
ARTIST_TAGS = 8
LETTERS = list(ascii_lowercase)


def newest(kind: Kind) -> QuerySet[Item]:
    return _shown(kind).order_by("-pk")


def item_list(request: HttpRequest, kind: Kind) -> HttpResponse:
    letter, by_newest = _letter(request), request.GET.get("order") == "newest"
    by_title = _shown(kind).filter(name_key__gte=letter).order_by("name_key", "pk")
    size = ALBUMS_PER_PAGE if kind == Kind.ALBUM else SONGS_PER_PAGE
    page = Page.of(request, newest(kind) if by_newest else by_title, size)
    context = {
        "kind": kind,
        "page": page,
        "count": stock.item_counts().get(kind, 0),
        "letters": LETTERS,
        "letter": letter,
        "by_newest": by_newest,
        "playable": playable_ids(request, page.rows),
    }
    return render(request, "pages/items.html", context)


def artist_list(request: HttpRequest) -> HttpResponse:
    letter = _letter(request)
    artists = shown_artists().filter(name_key__gte=letter).order_by("name_key", "pk")
    page = Page.of(request, artists, ARTISTS_PER_PAGE)
    context = {"page": page, "letters": LETTERS, "letter": letter}
    return render(request, "pages/artists.html", context)


def tag_list(request: HttpRequest) -> HttpResponse:
    tags = stock.commonest_tags()
    filed = sorted(tags, key=lambda tag: (not tag.kind, tag.kind, tag.name.casefold()))
    context = {"tags": filed, "is_cut": len(tags) == stock.MOST_TAGS}
    return render(request, "pages/tags.html", context)


@page_of(Artist.objects.all(), lambda row: shown_artists().filter(pk=row.pk).exists())
def artist(request: HttpRequest, row: Artist) -> HttpResponse:
    own = row.items.filter(hidden=False)
    credited = own.values(album_or_own=Coalesce("album", "pk", output_field=IntegerField()))
    newest_first = F("year").desc(nulls_last=True), "pk"
    albums = _shown(Kind.ALBUM).filter(pk__in=credited).order_by(*newest_first)
    songs = _shown(Kind.SONG).filter(pk__in=own.values("pk")).order_by("search_key", "pk")
    weights = TagWeight.objects.counted().filter(item__in=own).values_list("tag", "tag__name")
    tags = weights.annotate(total=Sum("weight")).order_by("-total", "tag")[:ARTIST_TAGS]
    context = _albums_and_songs(request, albums, songs) | {"artist": row, "tags": tags}
    return render(request, "pages/artist.html", context)


@page_of(Tag.objects.all(), lambda row: shown_tags().filter(pk=row.pk).exists())
def tag(request: HttpRequest, row: Tag) -> HttpResponse:
    albums, songs = (
        _shown(kind)
        .filter(tag_weights__tag=row, tag_weights__weight__gt=0)
        .order_by("-tag_weights__weight", "pk")
        for kind in (Kind.ALBUM, Kind.SONG)
    )
    context = _albums_and_songs(request, albums, songs) | {"tag": row}
    return render(request, "pages/tag.html", context)


def _albums_and_songs(
    request: HttpRequest, albums: QuerySet[Item], songs: QuerySet[Item]
) -> dict[str, object]:
    song_page = Page.of(request, songs, SONGS_PER_PAGE // 2, "songs")
    return {
        "albums": Page.of(request, albums, ALBUMS_PER_PAGE // 2, "albums"),
        "songs": song_page,
        "playable": playable_ids(request, song_page.rows),
    }


def _shown(kind: Kind) -> QuerySet[Item]:
    related = ["artist", "album"] if kind == Kind.SONG else ["artist"]
    return Item.objects.visible().filter(kind=kind).select_related(*related)


def _letter(request: HttpRequest) -> str:
    """The letter that an alphabetical list starts at, if any."""
    letter = request.GET.get("from", "").lower()
    return letter if letter in LETTERS else ""
