"""The fictional catalogue as the tables that an owner would import."""

from collections.abc import Iterator

import polars as pl

from segue.demo.catalogue import Album, Weights
from segue.demo.listeners import Listen, make_listens

LICENCE = "CC0 1.0"
CREDIT = "Generated for the Segue demo"


def tables_of(albums: list[Album], seed: int) -> Iterator[pl.DataFrame]:
    songs = [song for album in albums for song in album.songs]
    terms = {"license": pl.lit(LICENCE), "credit": pl.lit(CREDIT)}
    yield pl.DataFrame(
        {
            "album_id": album.id,
            "album": album.title,
            "artist_id": album.artist and album.artist.id,
            "artist": album.artist_name,
            "year": album.year,
        }
        for album in albums
    ).with_columns(**terms)
    yield pl.DataFrame(
        {
            "song_id": song.id,
            "song": song.title,
            "album_id": album.id,
            "artist_id": song.artist.id,
            "album_artist_id": album.artist and album.artist.id,
            "album_artist": album.artist_name,
            "isrc": song.isrc,
            "track_number": number,
            "year": album.year,
        }
        for album in albums
        for number, song in enumerate(album.songs, 1)
    ).with_columns(**terms)
    yield _weights("album_id", {album.id: album.tags for album in albums})
    yield _weights("song_id", {song.id: song.tags for song in songs})
    listens = pl.DataFrame(list(make_listens(seed, songs)), Listen._fields, orient="row")
    yield listens.cast({"rating": pl.Float64})


def _weights(id_column: str, weights: dict[str, Weights]) -> pl.DataFrame:
    return pl.DataFrame(
        {id_column: item, "tag": name, "tag_kind": kind, "weight": float(weight)}
        for item, its_weights in weights.items()
        for (kind, name), weight in its_weights.items()
    )
