"""The admin's search boxes, which ignore case and accents."""

from typing import Any

from django.db.models import Q, QuerySet

from catalog import names
from catalog.models import Artist, Item, Kind, Listener, OutsideId, Tag

MOST_WORDS = 8
MOST_MATCHES = 500


def find_artists(artists: QuerySet[Any], term: str) -> QuerySet[Any]:
    named = Q(*(Q(search_key__contains=word) for word in _words(term)))
    return artists.filter(named | Q(external_id=term) | Q(mbid=term))


def find_items(items: QuerySet[Any], term: str) -> QuerySet[Any]:
    """Those with this id, or with each word in their title or their artist's name."""
    named = Q()
    for word in _words(term):
        artists = Artist.objects.filter(search_key__contains=word)
        named &= Q(search_key__contains=word) | Q(artist__in=artists)
    return items.filter(named | Q(pk__in=_identified(term)))


def find_tags(tags: QuerySet[Any], term: str) -> QuerySet[Any]:
    """Those with the term in their name or in an alias."""
    matching = Q(search_key__contains=names.search_key(term)) | Q(key__contains=names.tag_key(term))
    return tags.filter(matching | Q(pk__in=Tag.objects.filter(matching).values("merged_into")))


def find_by_owner(rows: QuerySet[Any], term: str) -> QuerySet[Any]:
    """Rows of a huge table, by the whole name or id of their item, listener or tag."""
    titled = Item.objects.filter(kind__in=Kind.values, name_key=names.name_key(term))
    owners = {
        "item": [*_identified(term), *_ids(titled)],
        "listener": _ids(Listener.objects.filter(external_id=term)),
        "tag": _ids(Tag.objects.filter(key=names.tag_key(term))),
    }
    matching = Q(pk__in=[])
    for name, ids in owners.items():
        if hasattr(rows.model, name):
            matching |= Q(**{f"{name}__in": ids})
    return rows.filter(matching)


def _identified(term: str) -> list[int]:
    """The items that have this id, or took the place of one that has."""
    outside = list(OutsideId.objects.filter(value=term).values_list("item", flat=True))
    ways = Q(kind__in=Kind.values, key=term), Q(mbid=term), Q(isrc=term.upper()), Q(pk__in=outside)
    found = [Item.objects.filter(way).values_list("pk", "merged_into") for way in ways]
    return [winner or pk for pk, winner in found[0].union(*found[1:])[:MOST_MATCHES]]


def _ids(rows: QuerySet[Any]) -> list[int]:
    return list(rows.values_list("pk", flat=True)[:MOST_MATCHES])


def _words(term: str) -> list[str]:
    return names.search_key(term).split()[:MOST_WORDS] or [term]
