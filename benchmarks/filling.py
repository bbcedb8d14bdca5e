"""Fill an empty home with a generated catalogue, straight into its tables."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import django
import numpy as np
from django.core.management.color import no_style
from django.db import connection, models, transaction
from scipy import sparse

from benchmarks import synthetic
from benchmarks.harness import Size

SYLLABLES = [start + end for start in "bcdfghklmnprstvz" for end in ("a", "é", "in", "o", "ur")]


def fill(size: Size) -> None:
    from catalog.models import Artist, Input, Item, Listener, Rating, Revision, Tag, TagWeight

    artists = size.albums // 4 + 1
    rng = np.random.default_rng(0)
    album_artists = rng.integers(1, artists + 1, size.albums)
    song_albums = rng.integers(0, size.albums, size.songs)
    weights = synthetic.tag_weights(size.albums)
    with transaction.atomic():
        _insert(Artist, (_named("name", pk, name) for pk, name in _names(rng, artists)))
        _insert(Item, _items(rng, album_artists.tolist(), song_albums.tolist()))
        _insert(
            Tag,
            (
                {"id": pk, "name": f"{name} {pk}", "key": f"tag{pk}", "search_key": name.lower()}
                for pk, name in _names(rng, weights.shape[1])
            ),
        )
        _insert_matrix(TagWeight, ["item_id", "tag_id", "imported"], weights, 1)
        if size.ratings:
            listeners = range(1, size.listeners + 1)
            _insert(Listener, ({"id": pk, "external_id": str(pk)} for pk in listeners))
            ratings = synthetic.ratings(size.rated, size.listeners, size.ratings)
            _insert_matrix(Rating, ["item_id", "listener_id", "value"], ratings, size.albums + 1)
            Revision.bump(Input.RATINGS)
        Revision.bump(Input.ITEMS)
        Revision.bump(Input.TAGS)
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), [Artist, Item, Tag, Listener]):
            cursor.execute(sql)
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")  # As autovacuum soon would.


def _names(rng: np.random.Generator, count: int) -> Iterator[tuple[int, str]]:
    """Ids from 1, with names of one to three words from a long-tailed vocabulary."""
    words = ["".join(rng.choice(SYLLABLES, rng.integers(2, 5))).title() for _ in range(30_000)]
    drawn = (len(words) ** rng.random((count, 3))).astype(int) - 1
    lengths = rng.choice([1, 2, 3], count, p=[0.1, 0.5, 0.4])
    for pk, (row, length) in enumerate(zip(drawn.tolist(), lengths, strict=True), 1):
        yield pk, " ".join(words[word] for word in row[:length])


def _named(field: str, pk: int, name: str) -> dict[str, Any]:
    from catalog.names import name_key, search_key

    keys = {"name_key": name_key(name), "search_key": search_key(name)}
    return {"id": pk, field: name, "external_id": f"id-{pk}", **keys}


def _items(
    rng: np.random.Generator, album_artists: list[int], song_albums: list[int]
) -> Iterator[dict[str, Any]]:
    albums = len(album_artists)
    for pk, title in _names(rng, albums + len(song_albums)):
        is_album = pk <= albums
        album = pk - 1 if is_album else song_albums[pk - albums - 1]
        yield _named("title", pk, title) | {
            "kind": "album" if is_album else "song",
            "key": f"id-{pk}",
            "artist_id": album_artists[album],
            "album_id": None if is_album else album + 1,
            "year": 1960 + album % 65,
        }


def _insert(model: type[models.Model], rows: Iterable[dict[str, Any]]) -> None:
    from catalog.bulk import insert_rows

    defaults = {
        field.column: "[]" if isinstance(field, models.JSONField) else field.get_default()
        for field in model._meta.concrete_fields
    }
    insert_rows(model, list(defaults), (tuple((defaults | row).values()) for row in rows))


def _insert_matrix(
    model: type[models.Model], columns: list[str], matrix: sparse.csr_array, first_item: int
) -> None:
    from catalog.bulk import insert_rows

    cells = matrix.tocoo()
    for start in range(0, cells.nnz, 1_000_000):
        part = slice(start, start + 1_000_000)
        values = cells.row[part] + first_item, cells.col[part] + 1, cells.data[part]
        insert_rows(model, columns, zip(*(column.tolist() for column in values), strict=True))


if __name__ == "__main__":
    django.setup()
    fill(Size(*map(int, sys.argv[1:])))
