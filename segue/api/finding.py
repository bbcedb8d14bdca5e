"""From the ids in a request to what visitors may see."""

from collections.abc import Collection, Sequence
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from catalog.models import AudioFile, Item, Kind
from catalog.queries import compiled_once
from segue.api.filters import LARGEST_ID
from segue.api.serializers import AlbumSerializer, SongSerializer
from similarity import queries

# Made once, since making a serializer costs more than using it.
WRITERS = {Kind.ALBUM: AlbumSerializer(), Kind.SONG: SongSerializer()}


def shown_items(kind: Kind, ids: Collection[int]) -> dict[int, Item]:
    """By the id that was asked for. A merged item's id gives the item that took its place."""
    found = {item.pk: item for item in queries.items(ids) if item.kind == kind}
    if merged := {pk: item.merged_into_id for pk, item in found.items() if item.merged_into_id}:
        winners = {item.pk: item for item in queries.items(merged.values())}
        found |= {pk: winners[winner] for pk, winner in merged.items()}
    return {pk: item for pk, item in found.items() if not item.hidden}


def shown_item(kind: Kind, pk: int) -> Item:
    if pk <= LARGEST_ID and (item := shown_items(kind, [pk]).get(pk)):
        return item
    raise NotFound(f"There is no {kind} with the id {pk}. To use your own id, see ?external_id=.")


def described(request: Request, kind: Kind, items: Sequence[Item]) -> list[dict[str, Any]]:
    rows = [WRITERS[kind].to_representation(item) for item in items]
    for row in rows:
        if (row["cover_url"] or "").startswith("/"):
            row["cover_url"] = request.build_absolute_uri(row["cover_url"])
    if kind == Kind.SONG and items and (settings.SEGUE_PUBLIC_CLIPS or request.user.is_staff):
        playable = set(_playable([song.pk for song in items]))
        for row in rows:
            if row["id"] in playable:
                row["clip_url"] = request.build_absolute_uri(reverse("clip", args=[row["id"]]))
    return rows


@compiled_once
def _playable(songs: Collection[int]) -> QuerySet[AudioFile, Any]:
    return AudioFile.playable().filter(song__in=songs).values_list("song", flat=True)
