"""Merging duplicate artists, albums and songs.

The loser stays as a row that points straight at the winner, so that its ids and names still
resolve, in imports and in stored lists.
"""

from collections import Counter, defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from catalog import tagging
from catalog.bulk import batches
from catalog.models import Artist, Input, Item, Rating, Revision, TagWeight

INHERITED = ["year", "duration", "url", "cover_url", "cover", "license", "credit", "album"]
"""What the winner takes from the loser if it has none of its own."""


@transaction.atomic
def merge_artists(winner: Artist, loser: Artist) -> None:
    _check(winner, loser)
    loser.items.update(artist=winner)
    loser.merged.update(merged_into=winner)
    Artist.objects.filter(pk=loser.pk).update(merged_into=winner)
    Revision.bump(Input.ITEMS)


@transaction.atomic
def merge_items(winner: Item, loser: Item) -> None:
    """Move all that the loser has to the winner. Songs that two albums both have merge too."""
    _check(winner, loser)
    if winner.kind != loser.kind:
        raise ValueError("An album and a song cannot be merged.")
    for kept, copy in pairs(winner, loser):
        _absorb(kept, copy)
    tagging.tags_changed(
        [winner.pk, loser.pk, *winner.songs.values_list("pk", flat=True)], by_hand=True
    )
    for changed in (Input.ITEMS, Input.RATINGS, Input.AUDIO):
        Revision.bump(changed)


def _check(winner: Artist | Item, loser: Artist | Item) -> None:
    if winner.pk == loser.pk:
        raise ValueError(f"“{loser}” cannot be merged into itself.")
    for row in (winner, loser):
        locked: Any = type(row)._base_manager.select_for_update(no_key=True)
        row.refresh_from_db(from_queryset=locked)
        if row.merged_into_id:
            raise ValueError(f"“{row}” has been merged into “{row.merged_into}” already.")


def pairs(winner: Item, loser: Item) -> list[tuple[Item, Item]]:
    """All that a merge joins: songs with a title that each album has once, then the two items."""
    sides = []
    for album in (winner, loser):
        songs = list(album.songs.filter(merged_into=None))
        copies = Counter(song.name_key for song in songs)
        sides.append({song.name_key: song for song in songs if copies[song.name_key] == 1})

    def performer(song: Item, album: Item) -> int | None:
        return None if song.artist_id == album.artist_id else song.artist_id

    named = [(song, sides[1][title]) for title, song in sides[0].items() if title in sides[1]]
    twins = [
        (kept, copy)
        for kept, copy in named
        if kept.artist_id == copy.artist_id or performer(kept, winner) == performer(copy, loser)
    ]
    return [*twins, (winner, loser)]


def _absorb(winner: Item, loser: Item) -> None:
    _move(loser.timed_plays.all(), winner, "listener", "played_at")
    _move_ratings(winner, loser)
    _move_weights(winner, loser)
    _move(loser.tag_votes.all(), winner, "listener", "tag")
    loser.outside_ids.update(item=winner)
    loser.audio_files.update(song=winner)
    loser.songs.update(album=winner)
    loser.merged.update(merged_into=winner)
    gaps = {
        name: getattr(loser, name)
        for name in INHERITED
        if getattr(loser, name) and not getattr(winner, name) and name not in winner.edited_fields
    }
    Item.objects.filter(pk=winner.pk).update(**gaps)
    edited = sorted({*loser.edited_fields, "hidden"})
    Item.objects.filter(pk=loser.pk).update(merged_into=winner, hidden=True, edited_fields=edited)


def _doubled(rows: QuerySet[Any], winner: Item, *same: str) -> QuerySet[Any]:
    """Those of the loser's rows for which the winner has one that is the same in these fields."""
    twins = rows.model.objects.filter(item=winner, **{name: OuterRef(name) for name in same})
    return rows.filter(Exists(twins))


def _move(rows: QuerySet[Any], winner: Item, *same: str) -> None:
    _doubled(rows, winner, *same).delete()
    rows.update(item=winner)


def _move_ratings(winner: Item, loser: Item) -> None:
    """A listener who has both keeps one rating, by hand before imported.

    Plays are counted as an import counts them: the highest total, or all that have a time.
    """
    rows = Rating.objects.values_list("listener", "pk", "edited", "value", "plays", named=True)
    others = {row.listener: row for row in rows.filter(item=loser)}
    timed = dict(winner.timed_plays.values_list("listener").annotate(Count("pk")))
    changed = defaultdict(list)
    for kept in rows.filter(item=winner):
        if other := others.get(kept.listener):
            best = max(kept, other, key=lambda row: (row.edited, row.value is not None))
            plays = max(kept.plays, other.plays, timed.get(kept.listener, 0))
            if best is other or plays != kept.plays:
                changed[best.value, best.edited, plays].append(kept.pk)
    for (value, edited, plays), ids in changed.items():
        for batch in batches(ids):
            Rating.objects.filter(pk__in=batch).update(value=value, edited=edited, plays=plays)
    _move(loser.ratings.all(), winner, "listener")


def _move_weights(winner: Item, loser: Item) -> None:
    others = {row.tag_id: row for row in loser.tag_weights.all()}
    doubled = list(_doubled(winner.tag_weights.all(), loser, "tag"))
    for kept in doubled:
        tagging.keep_higher(kept, others[kept.tag_id])
    TagWeight.objects.bulk_update(doubled, ["edited", "imported", "votes"], batch_size=200)
    _move(loser.tag_weights.all(), winner, "tag")
