"""Clips and covers. Music files themselves are never served."""

from collections.abc import Collection, Iterable
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from catalog.audio.clips import clip_of
from catalog.audio.serving import serve_clip
from catalog.models import AudioFile, Item, Kind
from catalog.queries import compiled_once
from segue.pages.finding import visible_item
from segue.pages.sleeves import Sleeve

DAY = 24 * 3600


def may_listen(request: HttpRequest) -> bool:
    return settings.SEGUE_PUBLIC_CLIPS or request.user.is_staff


def playable_ids(request: HttpRequest, items: Iterable[Item]) -> set[int]:
    """Those of the items that this visitor can hear."""
    songs = [item.pk for item in items if item.kind == Kind.SONG]
    if not songs or not may_listen(request):
        return set()
    return set(_playable(songs))


@compiled_once
def _playable(songs: Collection[int]) -> QuerySet[AudioFile, Any]:
    return AudioFile.playable().filter(song__in=songs).values_list("song", flat=True)


@require_safe
def clip(request: HttpRequest, pk: int) -> HttpResponse:
    if not may_listen(request):
        raise Http404
    return serve_clip(request, clip_of(visible_item(pk).pk))


@require_safe
def cover(request: HttpRequest, pk: int) -> FileResponse:
    stored = visible_item(pk).cover
    try:
        response = FileResponse(stored.open("rb"), content_type="image/jpeg", filename="cover.jpg")
    except (ValueError, FileNotFoundError) as error:  # It has none, or storage has lost it.
        raise Http404 from error
    patch_cache_control(response, private=True, max_age=DAY)
    return response


@require_safe
@cache_control(public=True, max_age=30 * DAY)
def sleeve(request: HttpRequest, seed: int) -> HttpResponse:
    return HttpResponse(Sleeve(seed).svg(), content_type="image/svg+xml")
