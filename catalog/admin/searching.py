"""The admin's search boxes, which ignore case and accents."""

from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from catalog import names, search
from catalog.models import Artist, Item, Kind, Listener, OutsideId, Tag

MOST_MATCHES = 500


def find_artists(artists: QuerySet[Any], term: str) -> QuerySet[Any]:
    """Those with this id, or with these words in their name."""
    found = Artist.objects.filter(Q(external_id=term) | Q(mbid=term))
    return _either(artists, term, list(found.values_list(Coalesce("merged_into", "pk"), flat=True)))


def find_items(items: QuerySet[Any], term: str) -> QuerySet[Any]:
    """Those with this id, or with each word in their title or their artist's name."""
    return _either(items, term, _identified(term))


def find_tags(tags: QuerySet[Any], term: str) -> QuerySet[Any]:
    """Those with the term in their name or in an alias."""
    matching = Q(search_key__contains=names.search_key(term)) | Q(key__contains=names.tag_key(term))
    return tags.filter(matching | Q(pk__in=Tag.objects.filter(matching).values("merged_into")))


def find_by_owner(rows: QuerySet[Any], term: str) -> QuerySet[Any]:
    """Rows of a huge table, by the whole name or id of their item, listener or tag."""
    owners = {
        "item": items_called(term),
        "listener": _ids(Listener.objects.filter(external_id=term)),
        "tag": _ids(Tag.objects.filter(key=names.tag_key(term))),
    }
    matching = Q(pk__in=[])
    for name, ids in owners.items():
        if hasattr(rows.model, name):
            matching |= Q(**{f"{name}__in": ids})
    return rows.filter(matching)


def items_called(term: str) -> list[int]:
    """The items with this id or this whole title."""
    titled = Item.objects.filter(kind__in=Kind.values, name_key=names.name_key(term))
    return [*_identified(term), *_ids(titled)]


def _identified(term: str) -> list[int]:
    """The items that have this id, or took the place of one that has."""
    outside = list(OutsideId.objects.filter(value=term).values_list("item", flat=True))
    ways = Q(kind__in=Kind.values, key=term), Q(mbid=term), Q(isrc=term.upper()), Q(pk__in=outside)
    found = [Item.objects.filter(way).values_list("pk", "merged_into") for way in ways]
    return [winner or pk for pk, winner in found[0].union(*found[1:])[:MOST_MATCHES]]


def _ids(rows: QuerySet[Any]) -> list[int]:
    return list(rows.values_list("pk", flat=True)[:MOST_MATCHES])


def _either(rows: QuerySet[Any], term: str, ids: list[int]) -> QuerySet[Any]:
    named = search.matching(rows, term)
    return named | rows.filter(pk__in=ids) if ids else named
