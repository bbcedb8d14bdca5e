"""Finding albums, songs, artists and tags by name, whatever the case and accents.

Every word of a query must occur in the name or, for albums and songs, in the artist's name.
A word of one or two ASCII characters must begin a word there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Length

from catalog import names, search_index
from catalog.models import Artist, Item, Tag, TagWeight
from catalog.search_index import ALBUMS, ARTISTS, END, SONGS, START, Index, Reach

LONGEST_QUERY = 200
_PUNCTUATION = '.,;:!?"“”()[]-–—&/'
Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Results:
    """What visitors may see, best first. Items have their artist and album loaded."""

    albums: list[Item]
    songs: list[Item]
    artists: list[Artist]
    tags: list[Tag]

    def __bool__(self) -> bool:
        return bool(self.albums or self.songs or self.artists or self.tags)


def search(query: str, limit: int = 10) -> Results:
    plain = _plain(query)
    if not plain:
        return Results([], [], [], [])
    reaches = search_index.reaches()
    albums, songs, artists = (
        _candidates(index, reaches.get(index), plain, limit) for index in (ALBUMS, SONGS, ARTISTS)
    )
    return Results(
        _best(_shown_items(), albums, plain, limit),
        _best(_shown_items(), songs, plain, limit),
        _best(shown_artists(), artists, plain, limit),
        _best(shown_tags(), _tag_candidates(plain, limit), plain, limit),
    )


def search_songs(query: str, limit: int) -> list[Item]:
    plain = _plain(query)
    ids = _candidates(SONGS, search_index.reaches().get(SONGS), plain, limit) if plain else []
    return _best(_shown_items(), ids, plain, limit)


def shown_artists() -> QuerySet[Artist]:
    """Those with something on the site."""
    return Artist.objects.filter(Exists(Item.objects.visible().filter(artist=OuterRef("pk"))))


def shown_tags() -> QuerySet[Tag]:
    """Those on something that is on the site."""
    uses = TagWeight.objects.filter(tag=OuterRef("pk"), weight__gt=0, item__hidden=False)
    return Tag.objects.filter(Exists(uses), ignored=False)


def matching(rows: QuerySet[Row], query: str) -> QuerySet[Row]:
    """Narrow items, albums, songs, artists or tags to all that match. A blank query keeps all."""
    needles = _needles(_plain(query))
    if not needles:
        return rows
    indexes = [index for index in (ALBUMS, SONGS, ARTISTS) if issubclass(index.model, rows.model)]
    reaches = search_index.reaches() if indexes else {}
    if not reaches:
        return _scanned(rows, needles)
    queries = [index.ids_with(needles) for index in indexes]
    for index in indexes:
        newer = index.model._default_manager.filter(pk__gt=reaches[index].indexed)
        sql, params = _scanned(newer, needles).values("pk").query.sql_with_params()
        queries.append((sql, list(params)))
    return rows.filter(pk__in=_union(queries))


def _shown_items() -> QuerySet[Item]:
    return Item.objects.visible().select_related("artist", "album")


def _candidates(index: Index, reach: Reach | None, plain: str, limit: int) -> list[int]:
    """Ids of some matches, some that begin with the query, and some that are exactly it."""
    enough = 3 * limit  # So that the shorter names among them can lead.
    ids: list[int] = []
    for needles in (_needles(plain), [START + plain], [START + plain + END]):
        found = index.visible_ids(needles, enough) if reach else []
        if not reach or reach.indexed < reach.last:
            rows = index.model._default_manager.filter(pk__gt=reach.indexed if reach else 0)
            rows = rows.filter(merged_into=None) if index is ARTISTS else rows.filter(hidden=False)
            found += _scanned(rows, needles).values_list("pk", flat=True)[:enough]
        ids += found
        if len(found) < enough:
            break  # These are all, so a stricter test finds no more.
    return ids


def _tag_candidates(plain: str, limit: int) -> list[int]:
    """Tags are also found by an alias, and by any spelling: "hiphop" finds "hip-hop"."""
    named = Q(*(Q(text__contains=needle) for needle in _needles(plain)))
    tags = Tag.objects.alias(text=search_index.text_of("search_key"))
    found = tags.filter(named | Q(key__startswith=names.tag_key(plain)))
    shortest = found.order_by(Length("search_key"), "pk").values_list("pk", "merged_into")
    return [winner or pk for pk, winner in shortest[: 10 * limit]]


def _best(rows: QuerySet[Row], ids: list[int], plain: str, limit: int) -> list[Row]:
    """Whole names first, then beginnings, then the starts of words, and the shorter of equals."""

    def rank(row: Any) -> tuple[bool, bool, bool, int, int]:
        name = row.search_key.replace("'", "")
        return name != plain, not name.startswith(plain), f" {plain}" not in name, len(name), row.pk

    return sorted(rows.filter(pk__in=ids), key=rank)[:limit] if ids else []


def _plain(query: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in query[:LONGEST_QUERY])
    return names.tidy(names.search_key(printable).replace("'", ""))


def _needles(plain: str) -> list[str]:
    """Each word as it must occur. Punctuation counts only where there is nothing else: "!!!"."""
    words = [bare for word in plain.split() if (bare := word.strip(_PUNCTUATION))] or plain.split()
    return [f" {word}" if len(word) < 3 and word.isascii() else word for word in words]


def _scanned(rows: QuerySet[Row], needles: Sequence[str]) -> QuerySet[Row]:
    others = ["artist__search_key"] if issubclass(rows.model, Item) else []
    holds_all = Q(*(Q(text__contains=needle) for needle in needles))
    with_text: QuerySet[Row] = rows.alias(text=search_index.text_of("search_key", *others))
    return with_text.filter(holds_all)


def _union(queries: list[search_index.Sql]) -> RawSQL:
    params = [param for _, its_params in queries for param in its_params]
    return RawSQL(" UNION ALL ".join(sql for sql, _ in queries), params)
