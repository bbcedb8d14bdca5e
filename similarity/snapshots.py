"""Reading the catalogue into the engine's arrays."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from django.db.models import Q, Value
from django.db.models.functions import Coalesce
from scipy import sparse

from catalog.bulk import in_units, read_integers
from catalog.garbage import without_collection
from catalog.models import Artist, AudioFile, Input, Item, Kind, Rating, Tag, TagWeight
from catalog.models.audio import FEATURES_VERSION
from catalog.models.listeners import PLAYED
from catalog.names import recording_title
from similarity.engine.arrays import Doubles, Floats, Ints, Longs
from similarity.engine.ranking import seeds_of
from similarity.engine.snapshot import Snapshot, rows_among

# Fractions travel as whole numbers, at more places than float32 keeps.
WEIGHT_UNIT = 10**9
RATING_UNIT = 10**6


def take_snapshot(level: str, inputs: Collection[str]) -> Snapshot:
    """The visible albums or songs, with the named inputs."""
    snapshot = _items(level)
    if Input.TAGS in inputs:
        tags, tag_ids = _tags(snapshot.ids)
        snapshot = replace(snapshot, tags=tags, tag_ids=tag_ids)
    if Input.RATINGS in inputs:
        ratings, listener_ids = _ratings(level, snapshot.ids)
        snapshot = replace(snapshot, ratings=ratings, listener_ids=listener_ids)
    if Input.AUDIO in inputs and (sound := _sound(level, snapshot.ids)).size:
        snapshot = replace(snapshot, sound=sound, genres=_genres(snapshot))
    return snapshot


@without_collection()
def _items(level: str) -> Snapshot:
    items = Item.objects.visible().filter(kind=level)
    columns = "pk", "key", Coalesce("artist", -1), Coalesce("album", -1), "name_key", "mbid", "isrc"
    rows = sorted(items.values_list(*columns))
    if not rows:
        return Snapshot.blank(0)
    ids, keys, artist_ids, albums, titles, mbids, isrcs = zip(*rows, strict=True)
    artists = np.array(artist_ids, np.int32)
    nobodies = list(Artist.objects.filter(is_nobody=True).values_list("pk", flat=True))
    artists[np.isin(artists, nobodies)] = -1
    recordings = zip(artists.tolist(), map(recording_title, titles), strict=True)
    named = [recording if recording[0] >= 0 else None for recording in recordings]
    return replace(
        Snapshot.blank(len(ids)),
        ids=np.array(ids, np.int32),
        seeds=seeds_of(keys),
        artists=artists,
        albums=np.array(albums, np.int32),
        versions=_linked(len(ids), named, mbids, isrcs),
    )


def _linked(count: int, *identifiers: Sequence[Any]) -> Ints:
    """Equal labels for rows that any of the identifiers join, directly or through other rows."""
    links = []
    for values in filter(any, identifiers):
        first: dict[Any, int] = {}
        pairs = ((row, first.setdefault(value, row)) for row, value in enumerate(values) if value)
        links += [(row, other) for row, other in pairs if row != other]
    labels = np.arange(count, dtype=np.int32)
    left, right = np.array(links, np.int32).reshape(-1, 2).T
    while (labels[left] != labels[right]).any():
        lowest = np.minimum(labels[left], labels[right])
        np.minimum.at(labels, left, lowest)
        np.minimum.at(labels, right, lowest)
    return labels


def _tags(ids: Ints) -> tuple[sparse.csr_array, Ints]:
    ignored = Tag.objects.filter(ignored=True)
    weighted = TagWeight.objects.filter(weight__gt=0).exclude(tag__in=ignored)
    items, tags, weights = read_integers(weighted, "item", "tag", in_units("weight", WEIGHT_UNIT))
    return _matrix(len(ids), rows_among(ids, items), tags, weights / WEIGHT_UNIT)


def _ratings(level: str, ids: Ints) -> tuple[sparse.csr_array, Ints]:
    heard = Rating.objects.filter(Q(value__isnull=False) | Q(plays__gt=0))
    value = Coalesce(in_units("value", RATING_UNIT), Value(-1))
    items, listeners, stored = read_integers(heard, "item", "listener", value)
    rated = stored >= 0
    values = np.where(rated, stored / RATING_UNIT, PLAYED)
    rows = rows_among(ids, items)
    if level == Kind.SONG:
        return _matrix(len(ids), rows, listeners, values)
    # An album's own rating comes first, then the mean over its songs, then plays of it as a whole.
    album_rows = _album_rows(ids, items)
    precedence = np.where(rows < 0, 1, np.where(rated, 0, 2))
    rows = np.maximum(rows, album_rows)
    return _matrix(len(ids), *_first_means(rows, listeners, precedence, values))


def _sound(level: str, ids: Ints) -> Floats:
    """A song's features are its first file's, and an album's are the mean of its songs'."""
    analysed = AudioFile.objects.filter(song__isnull=False, features_version=FEATURES_VERSION)
    files = analysed.exclude(features=b"").order_by("-missing", "-pk")
    by_song = dict(files.values_list("song", "features"))
    songs = np.fromiter(by_song, np.int64)
    rows = rows_among(ids, songs) if level == Kind.SONG or not by_song else _album_rows(ids, songs)
    if not (known := rows >= 0).any():
        return np.zeros((len(ids), 0), np.float32)
    vectors = np.frombuffer(b"".join(by_song.values()), "<f4").reshape(len(songs), -1)
    counts = np.bincount(rows[known], minlength=len(ids))
    places = rows[known], np.flatnonzero(known)
    means = sparse.coo_array((1 / counts[rows[known]], places), (len(ids), len(songs))) @ vectors
    return np.where(counts[:, None] > 0, means, np.nan).astype(np.float32)


def _genres(snapshot: Snapshot) -> Ints:
    """Each item's heaviest genre, else its album's. Failing those, a tag of no stated kind."""
    genres = np.full(len(snapshot), -1, np.int32)
    for kind in ("genre", ""):
        tags = Tag.objects.filter(kind__iexact=kind, ignored=False)
        weighted = TagWeight.objects.filter(weight__gt=0, tag__in=tags)
        items, tag_ids, weights = read_integers(weighted, "item", "tag", in_units("weight", 1000))
        # Of equal weights the commonest tag wins, since a broad genre has more songs to fit on.
        order = np.lexsort((tag_ids, -np.bincount(tag_ids)[tag_ids], -weights, items))
        tagged, firsts = np.unique(items[order], return_index=True)
        heaviest = np.append(tag_ids[order][firsts], -1).astype(np.int32)
        for owners in (snapshot.ids, snapshot.albums):
            found = heaviest[rows_among(tagged.astype(np.int32), np.maximum(owners, 0))]
            genres = np.where(genres < 0, found, genres)
        if (genres >= 0).all():
            break
    return genres


def _album_rows(album_ids: Ints, items: Longs) -> Ints:
    """The row of each item's album, or -1 where it has none that counts."""
    songs, albums = read_integers(Item.objects.visible().filter(album__isnull=False), "pk", "album")
    order = np.argsort(songs)
    by_song = np.append(rows_among(album_ids, albums[order]), np.int32(-1))
    return by_song[rows_among(songs[order].astype(np.int32), items)]


def _first_means(
    rows: Ints, listeners: Longs, precedence: Longs, values: Doubles
) -> tuple[Ints, Longs, Doubles]:
    """For each row and listener, the mean of the values that have the lowest precedence."""
    kept = rows >= 0
    keys = rows[kept].astype(np.int64) << 33 | listeners[kept] << 2 | precedence[kept]
    keys, groups = np.unique(keys, return_inverse=True)
    means = np.bincount(groups, values[kept]) / np.bincount(groups)
    first = np.diff(keys >> 2, prepend=-1) != 0
    return (keys[first] >> 33).astype(np.int32), keys[first] >> 2 & 0x7FFFFFFF, means[first]


def _matrix(count: int, rows: Ints, ids: Longs, values: Doubles) -> tuple[sparse.csr_array, Ints]:
    """Values by row and by the id of their column, and those ids. Rows of -1 are left out."""
    if (rows < 0).any():
        rows, ids, values = rows[rows >= 0], ids[rows >= 0], values[rows >= 0]
    column_ids = np.flatnonzero(np.bincount(ids)).astype(np.int32)
    places = rows, rows_among(column_ids, ids)
    matrix = sparse.coo_array((values.astype(np.float32), places), (count, len(column_ids)))
    return matrix.tocsr(), column_ids
