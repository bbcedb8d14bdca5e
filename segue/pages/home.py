"""The front page."""

from random import Random

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from catalog.models import Album, Item, Kind
from listening.models import Study
from segue.pages import stock
from segue.pages.browsing import newest
from segue.pages.media import playable_ids
from segue.pages.shelves import shelf_of
from similarity.lists import neighbor_lists, placed_methods
from similarity.models import Place

NEW_IN = 12
FIRST_TAGS = 18
INVITATIONS = 3


def home(request: HttpRequest) -> HttpResponse:
    albums = list(newest(Kind.ALBUM)[:NEW_IN])
    songs = [] if albums else list(newest(Kind.SONG)[:NEW_IN])
    featured = _record_of_the_day(albums[-1].pk) if albums else None
    context = {
        "albums": albums,
        "songs": songs,
        "playable": playable_ids(request, songs),
        "featured": featured,
        "shelf": featured and shelf_of(featured, Place.SIMILAR_ALBUMS),
        "studies": Study.objects.inviting()[:INVITATIONS],
        "counts": stock.item_counts(),
        "tags": stock.commonest_tags()[:FIRST_TAGS],
    }
    return render(request, "pages/home.html", context)


def _record_of_the_day(last_id: int) -> Item | None:
    """The album with the fullest list among a few that the date picks. Popularity plays no part.

    They start no later than `last_id`, the oldest of the new albums, so that there are enough.
    """
    albums = Album.objects.visible().select_related("artist").order_by("pk")
    first_id = albums.values_list("pk", flat=True).first() or last_id
    start = Random(timezone.localdate().toordinal()).randint(min(first_id, last_id), last_id)
    contenders = {album.pk: album for album in albums.filter(pk__gte=start)[:NEW_IN]}
    lists = dict(neighbor_lists(placed_methods()[Place.SIMILAR_ALBUMS], contenders))
    return max(contenders.values(), key=lambda album: len(lists[album.pk]), default=None)
