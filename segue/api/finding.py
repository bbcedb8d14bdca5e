"""From the ids in a request to what visitors may see."""

from collections.abc import Collection, Sequence
from typing import Any

from django.conf import settings
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from catalog.models import AudioFile, Item, Kind
from segue.api.filters import LARGEST_ID
from segue.api.serializers import AlbumSerializer, SongSerializer


def shown_items(kind: Kind, ids: Collection[int]) -> dict[int, Item]:
    """By the id that was asked for. A merged item's id gives the item that took its place."""
    items = Item.objects.select_related("artist", *(["album"] if kind == Kind.SONG else []))
    found = {pk: item for pk, item in items.in_bulk(ids).items() if item.kind == kind}
    if merged := {pk: item.merged_into_id for pk, item in found.items() if item.merged_into_id}:
        winners = items.in_bulk(merged.values())
        found |= {pk: winners[winner] for pk, winner in merged.items()}
    return {pk: item for pk, item in found.items() if not item.hidden}


def shown_item(kind: Kind, pk: int) -> Item:
    if pk <= LARGEST_ID and (item := shown_items(kind, [pk]).get(pk)):
        return item
    raise NotFound(f"There is no {kind} with the id {pk}. To use your own id, see ?external_id=.")


def described(request: Request, kind: Kind, items: Sequence[Item]) -> list[dict[str, Any]]:
    if kind == Kind.ALBUM:
        return list(AlbumSerializer(items, many=True, context={"request": request}).data)
    may_play = settings.SEGUE_PUBLIC_CLIPS or request.user.is_staff
    files = AudioFile.playable().filter(song__in=[song.pk for song in items if may_play])
    context = {"request": request, "playable": set(files.values_list("song", flat=True))}
    return list(SongSerializer(items, many=True, context=context).data)
