"""The slider, for a frame on the owner's own site."""

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.clickjacking import xframe_options_exempt

from catalog.models import Album, Item
from segue.pages.policy import frame_ancestors
from segue.pages.shelves import shelf_of, shelves_of_album
from similarity.models import Place


@login_not_required  # A sign-in form has no place in another site's page. It stays blank instead.
@xframe_options_exempt
def slider(request: HttpRequest, key: str) -> HttpResponseBase:
    framed = csp_replace({"frame-ancestors": frame_ancestors(settings.SEGUE_EMBED_ORIGINS)})
    return framed(lambda request: _slider(request, key))(request)


def _slider(request: HttpRequest, key: str) -> HttpResponse:
    is_closed = settings.SEGUE_PRIVATE and not request.user.is_authenticated
    album = None if is_closed else _album_known_as(key)
    if album is None:
        shelf = None
    elif request.GET.get("list") == "related":
        shelf = shelves_of_album(album)[Place.RELATED_ALBUMS]
    else:
        shelf = shelf_of(album, Place.SIMILAR_ALBUMS)
    if shelf is None or not shelf.entries:
        return render(request, "pages/blank.html")
    theme = request.GET.get("theme")
    context = {"shelf": shelf, "theme": theme if theme in ("dark", "auto") else "light"}
    return render(request, "pages/embed.html", context)


def _album_known_as(key: str) -> Item | None:
    if "\0" in key:  # PostgreSQL cannot be asked for it.
        return None
    albums = Album.objects.all()
    album = albums.filter(key=key).first() or albums.filter(outside_ids__value=key).first()
    return album and (album.merged_into or album)
