"""Tag weights as they would be if some listeners had never voted."""

from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Func
from django.db.models.functions import Coalesce
from scipy import sparse

from catalog.bulk import in_units, read_integers
from catalog.models import Item, Tag, TagVote, TagWeight
from catalog.models.tags import FULL_WEIGHT
from similarity.engine.arrays import Doubles, Ints, Longs
from similarity.engine.snapshot import Snapshot, rows_among

UNIT = 10**9
NONE = -1


@dataclass(frozen=True)
class Votes:
    """Every item's own weights, an entry for each tag, and the votes behind them."""

    items: Longs
    tags: Longs
    edited: Doubles  # Below 0 where there is none, as are the next two.
    imported: Doubles
    counts: Longs
    voted_entries: Longs
    voters: Longs
    ignored: list[int]
    songs: Longs  # The visible songs that have an album, ascending.
    albums: Longs

    @classmethod
    def read(cls) -> "Votes | None":
        """None if no vote has a known listener."""
        if not TagVote.objects.exists():
            return None
        own = TagWeight.objects.exclude(edited=None, imported=None)
        numbers = _whole("edited", UNIT), _whole("imported", UNIT), _whole("votes", 1)
        columns = read_integers(own, "item", "tag", *numbers)
        order = np.lexsort((columns[1], columns[0]))
        items, tags, edited, imported, counts = (column[order] for column in columns)
        *voted, voters = read_integers(TagVote.objects.all(), "item", "tag", "listener")
        keys, voted_keys = items << 32 | tags, voted[0] << 32 | voted[1]
        found = np.isin(voted_keys, keys)
        on_albums = Item.objects.visible().filter(album__isnull=False)
        songs, albums = read_integers(on_albums, "pk", "album")
        return cls(
            items,
            tags,
            edited / UNIT,
            imported / UNIT,
            counts,
            np.searchsorted(keys, voted_keys[found]),
            voters[found],
            list(Tag.objects.filter(ignored=True).values_list("pk", flat=True)),
            np.sort(songs),
            albums[np.argsort(songs)],
        )

    def without(self, snapshot: Snapshot, listeners: Ints) -> Snapshot:
        """The snapshot with no trace of these listeners' votes."""
        weights = np.where(self.edited >= 0, self.edited, self._imported(listeners))
        weights[np.isin(self.tags, self.ignored)] = NONE
        columns = rows_among(snapshot.tag_ids, self.tags)

        def matrix(rows: Ints, values: Doubles) -> sparse.csr_array:
            kept = (rows >= 0) & (columns >= 0) & (values > 0)
            places = rows[kept], columns[kept]
            return sparse.coo_array((values[kept], places), snapshot.tags.shape).tocsr()

        rows = rows_among(snapshot.ids, self.items)
        by_song = np.append(rows_among(snapshot.ids, self.albums), np.int32(-1))
        album_rows = by_song[rows_among(self.songs.astype(np.int32), self.items)]
        counted = (album_rows >= 0) & (weights > 0)
        firsts = np.unique(self.items[counted], return_index=True)[1]
        tagged = np.bincount(album_rows[counted][firsts], minlength=len(snapshot))
        derived = matrix(album_rows, weights / np.maximum(tagged[album_rows], 1))
        overruled = derived * matrix(rows, (weights >= 0).astype(np.float64))
        tags = matrix(rows, weights) + (derived - overruled)
        # A genre is a tag too. Where votes may have chosen it, no fold knows it.
        voted = self.items[self.voted_entries]
        doubtful = np.isin(snapshot.ids, np.append(voted, self.albums[np.isin(self.songs, voted)]))
        genres = np.where(doubtful | np.isin(snapshot.albums, voted), NONE, snapshot.genres)
        return replace(snapshot, tags=tags.astype(np.float32), genres=genres)

    def _imported(self, listeners: Ints) -> Doubles:
        theirs = self.voted_entries[np.isin(self.voters, listeners)]
        lost = np.bincount(theirs, minlength=len(self.items))
        cast = np.bincount(self.voted_entries, minlength=len(self.items))
        before, after = self._from_counts(self.counts), self._from_counts(self.counts - lost)
        counted = (self.counts > 0) & np.isclose(before, self.imported)
        gone = (lost > 0) & (lost >= np.maximum(cast, self.counts))
        return np.where(gone, NONE, np.where(counted, after, self.imported))

    def _from_counts(self, counts: Longs) -> Doubles:
        highest = np.ones(self.items.max(initial=0) + 1, np.int64)
        np.maximum.at(highest, self.items, counts)
        weights: Doubles = FULL_WEIGHT * np.sqrt(np.maximum(counts, 0) / highest[self.items])
        return weights


def _whole(field: str, unit: int) -> Func:
    return Coalesce(in_units(field, unit), NONE)
