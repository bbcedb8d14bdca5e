"""The items that a study may show."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from catalog.models import AudioFile, Item, Kind, Rating, TagWeight
from catalog.names import recording_title
from listening.models import Study
from similarity.engine.ranking import PER_ALBUM, PER_ARTIST

HEARD = Q(value__isnull=False) | Q(plays__gt=0)


class Groups(NamedTuple):
    """What limits an item in a varied list."""

    artist: int | None  # None for "Various Artists" too.
    album: int | None
    title: str


Pool = dict[int, Groups]


def showable(study: Study) -> QuerySet[Item]:
    """The visible items of the study's level and, unless it shows titles, only those that play."""
    items = Item.objects.visible().filter(kind=study.level)
    if study.titles_shown:
        return items
    files = AudioFile.playable().filter(song__hidden=False)
    return items.filter(pk__in=files.values("song" if study.level == Kind.SONG else "song__album"))


def pool_items(study: Study) -> QuerySet[Item]:
    items = showable(study)
    if tag := study.pool_tag:
        tagged = TagWeight.objects.filter(tag=tag.merged_into_id or tag.pk, weight__gt=0)
        items = items.filter(Exists(tagged.filter(item=OuterRef("pk"))))
    if study.pool_size:
        listeners = _listeners(Q(item=OuterRef("pk")))
        if study.level == Kind.ALBUM:
            songs = Item.objects.filter(
                Q(album=OuterRef(OuterRef("pk"))) | Q(pk=OuterRef(OuterRef("pk")))
            )
            listeners = _listeners(Q(item__in=songs.values("pk")))
        return items.order_by(Coalesce(listeners, 0).desc(), "key")[: study.pool_size]
    return items


def groups_of(items: QuerySet[Item]) -> Pool:
    rows = items.values_list("pk", "artist", "artist__is_nobody", "album", "name_key")
    return {
        pk: Groups(None if nobody else artist, album, title)
        for pk, artist, nobody, album, title in sorted(rows)
    }


def random_list(
    study: Study, pool: Pool, ids: list[int], query: int, own: Groups, chance: Random
) -> list[int]:
    """A draw from the pool, under the limits of the methods' lists so that it looks like them."""
    drawn: list[int] = []
    taken = Counter[object]()
    if study.varied and own.artist:
        taken[own.artist, recording_title(own.title)] = 1
    for pk in _shuffled(ids, chance):
        groups = pool[pk]
        if pk == query or (not study.same_artist and own.artist and groups.artist == own.artist):
            continue
        limits = dict(_limits(groups)) if study.varied else {}
        if all(taken[group] < limit for group, limit in limits.items()):
            taken.update(limits.keys())
            drawn.append(pk)
            if len(drawn) == study.list_length:
                break
    return drawn


def _limits(groups: Groups) -> Iterable[tuple[object, int]]:
    if groups.artist:
        yield ("artist", groups.artist), PER_ARTIST
        yield (groups.artist, recording_title(groups.title)), 1
    if groups.album:
        yield ("album", groups.album), PER_ALBUM


def _shuffled(ids: list[int], chance: Random) -> Iterator[int]:
    """The ids in random order. A huge pool is shuffled only if its first few are not enough."""
    first = chance.sample(ids, min(len(ids), 100))
    yield from first
    rest = sorted(set(ids).difference(first))
    yield from chance.sample(rest, len(rest))


def _listeners(of_item: Q) -> Subquery:
    ratings = Rating.objects.filter(HEARD, of_item).annotate(all=Value(1)).values("all")
    return Subquery(ratings.annotate(count=Count("listener", distinct=True)).values("count"))
