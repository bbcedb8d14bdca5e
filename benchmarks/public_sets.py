"""The public listening data, as the tables that the importer takes."""

from pathlib import Path

import polars as pl


def hetrec_lastfm(folder: Path) -> list[pl.DataFrame]:
    """Its items are artists, and each is taken for an album."""
    plays = _tab_separated(folder / "user_artists.dat")
    votes = _tab_separated(folder / "user_taggedartists.dat")
    names = {"userID": "listener", "artistID": "album_id"}
    return [
        plays.rename(names).select(*names.values(), plays=pl.col("weight").cast(pl.Int32)),
        votes.rename(names).select(*names.values(), tag="tagID"),
    ]


def msd_taste(folder: Path) -> list[pl.DataFrame]:
    songs = pl.read_csv(folder / "songs.csv", infer_schema=False)
    plays = _tab_separated(folder / "plays.txt", ["listener", "song_id", "plays"])
    return [
        songs.select("song_id", song="title", artist="artist_name"),
        plays.with_columns(pl.col("plays").cast(pl.Int32)),
    ]


def cm100k(folder: Path) -> list[pl.DataFrame]:
    ratings = _tab_separated(folder / "ratings.txt", ["listener", "song_id", "stars", "known"])
    rating = (pl.col("stars").cast(pl.Float64) - 1) * 100 / 3
    return [ratings.select("listener", "song_id", rating=rating)]


def _tab_separated(path: Path, names: list[str] | None = None) -> pl.DataFrame:
    return pl.read_csv(
        path, separator="\t", has_header=not names, new_columns=names, infer_schema=False
    )
