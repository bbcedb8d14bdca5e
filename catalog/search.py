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
from catalog.models import Album, Artist, Item, Song, Tag, TagWeight
from catalog.search_index import END, INDEXES, START, Index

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
    return Results(
        best(Album.objects.visible().select_related("artist"), query, limit),
        best(Song.objects.visible().select_related("artist", "album"), query, limit),
        best(shown_artists(), query, limit),
        _best_tags(query, limit),
    )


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
    indexes = _indexes_of(rows.model)
    if not indexes:
        return _scanned(rows, needles)
    queries = [index.ids_with(needles) for index in indexes]
    for index in indexes:
        newer = index.model._default_manager.filter(pk__gt=index.last_id())
        sql, params = _scanned(newer, needles).values("pk").query.sql_with_params()
        queries.append((sql, list(params)))
    return rows.filter(pk__in=_union(queries))


def best(rows: QuerySet[Row], query: str, limit: int) -> list[Row]:
    """The best of visible albums, songs or artists: whole names, then beginnings, then the rest."""
    plain = _plain(query)
    if not plain:
        return []
    needles = _needles(plain)
    tiers = [[START + plain + END], [START + plain], needles]
    enough = 3 * limit  # Of each tier, so that the shorter names among them can lead.
    ids: list[int] = []
    unindexed = rows
    for index in _indexes_of(rows.model):
        ids += index.visible_ids(tiers, enough)
        unindexed = rows.filter(pk__gt=index.last_id())
    for tier in reversed(tiers):
        found = list(_scanned(unindexed, tier).values_list("pk", flat=True)[:enough])
        ids += found
        if len(found) < enough:
            break  # The stricter tiers have nothing more.
    return sorted(rows.filter(pk__in=ids), key=lambda row: _rank(row, plain))[:limit]


def _best_tags(query: str, limit: int) -> list[Tag]:
    """Tags are also found by an alias, and by any spelling: "hiphop" finds "hip-hop"."""
    plain = _plain(query)
    if not plain:
        return []
    named = Q(*(Q(search_key__contains=needle.strip()) for needle in _needles(plain)))
    found = Tag.objects.filter(named | Q(key__startswith=names.tag_key(plain)))
    ranked = found.order_by(Length("search_key"), "pk").values_list("pk", "merged_into")
    ids = [winner or pk for pk, winner in ranked[: 10 * limit]]
    return sorted(shown_tags().filter(pk__in=ids), key=lambda tag: _rank(tag, plain))[:limit]


def _plain(query: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in query[:LONGEST_QUERY])
    return names.tidy(names.search_key(printable).replace("'", ""))


def _needles(plain: str) -> list[str]:
    """Each word as it must occur. Punctuation counts only where there is nothing else: "!!!"."""
    words = [bare for word in plain.split() if (bare := word.strip(_PUNCTUATION))] or plain.split()
    return [f" {word}" if len(word) < 3 and word.isascii() else word for word in words]


def _rank(row: Any, plain: str) -> tuple[bool, bool, bool, int, int]:
    name = row.search_key.replace("'", "")
    return name != plain, not name.startswith(plain), f" {plain}" not in name, len(name), row.pk


def _indexes_of(model: type[Model]) -> list[Index]:
    indexes = [index for index in INDEXES if issubclass(index.model, model)]
    return indexes if indexes and search_index.exists() else []


def _scanned(rows: QuerySet[Row], needles: Sequence[str]) -> QuerySet[Row]:
    others = ["artist__search_key"] if issubclass(rows.model, Item) else []
    holds_all = Q(*(Q(text__contains=needle) for needle in needles))
    return rows.alias(text=search_index.text_of("search_key", *others)).filter(holds_all)


def _union(queries: list[search_index.Sql]) -> RawSQL:
    params = [param for _, its_params in queries for param in its_params]
    return RawSQL(" UNION ALL ".join(sql for sql, _ in queries), params)
