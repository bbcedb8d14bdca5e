"""The exports of other services that need no mapping. Each is a declaration, not a reader."""

import html
from dataclasses import dataclass, field

import polars as pl

from catalog.importing.options import Scale

SHORTEST_PLAY_MS = 30_000


@dataclass(frozen=True)
class Export:
    name: str
    signature: tuple[str, ...]
    """Headers that, together, only this export has."""
    columns: dict[str, tuple[str, ...]]
    """The headers for each of our columns. The first that a row fills is used."""
    adjust: tuple[pl.Expr, ...] = ()
    """Changes to the mapped columns, which are still text."""
    keep: pl.Expr | bool = True
    left_out: str = ""
    """What the rows are that `keep` drops."""
    scale: Scale | None = None
    scratch: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Columns that only `adjust` and `keep` read."""


def _unescaped(text: pl.Expr) -> pl.Expr:
    return text.map_elements(html.unescape, pl.String)


def _listenbrainz(name: str) -> tuple[str, ...]:
    return tuple(f"track_metadata.{part}.{name}" for part in ("additional_info", "mbid_mapping"))


_FULL_NAME = pl.concat_str("first_name", "artist", separator=" ", ignore_nulls=True)
_A_REAL_PLAY = pl.col("song").is_not_null() & (
    pl.col("ms_played").cast(pl.Float64, strict=False) >= SHORTEST_PLAY_MS
)
_NOT_PLAYS = "podcasts, or not played for 30 seconds"

EXPORTS = (
    Export(
        "Last.fm scrobbles",
        ("uts", "utc_time", "artist", "track"),
        {
            **{"artist": ("artist",), "artist_mbid": ("artist_mbid",)},
            **{"album": ("album",), "album_mbid": ("album_mbid",)},
            **{"song": ("track",), "song_mbid": ("track_mbid",), "played_at": ("uts",)},
        },
        keep=pl.col("played_at").is_not_null(),
        left_out="with no time, as a song that is still playing has",
    ),
    Export(
        "a ListenBrainz history",
        ("listened_at", "track_metadata.track_name"),
        {
            "listener": ("user_name",),
            "artist": ("track_metadata.artist_name",),
            "album": ("track_metadata.release_name",),
            "song": ("track_metadata.track_name",),
            "album_mbid": _listenbrainz("release_mbid"),
            "song_mbid": _listenbrainz("recording_mbid"),
            "isrc": _listenbrainz("isrc"),
            "duration_ms": _listenbrainz("duration_ms"),
            "played_at": ("listened_at",),
        },
        adjust=(pl.when(pl.col("album").is_not_null()).then("album_mbid"),),
    ),
    Export(
        "a Spotify history",
        ("ts", "ms_played", "master_metadata_track_name"),
        {
            "artist": ("master_metadata_album_artist_name",),
            "album": ("master_metadata_album_album_name",),
            "song": ("master_metadata_track_name",),
            "song_uri": ("spotify_track_uri",),
            "played_at": ("ts",),
        },
        keep=_A_REAL_PLAY,
        left_out=_NOT_PLAYS,
        scratch={"ms_played": ("ms_played",)},
    ),
    Export(
        "a short Spotify history",
        ("endTime", "msPlayed", "trackName"),
        {"artist": ("artistName",), "song": ("trackName",), "played_at": ("endTime",)},
        keep=_A_REAL_PLAY,
        left_out=_NOT_PLAYS,
        scratch={"ms_played": ("msPlayed",)},
    ),
    Export(
        "a RateYourMusic export",
        ("RYM Album", "Last Name", "Title"),
        {
            **{"album_uri": ("RYM Album",), "artist": ("Last Name",), "album": ("Title",)},
            **{"year": ("Release_Date",), "rating": ("Rating",)},
        },
        adjust=(
            _unescaped(_FULL_NAME).alias("artist"),
            _unescaped(pl.col("album")),
            pl.format("rym:album:{}", "album_uri").alias("album_uri"),
            pl.col("rating").replace("0", None),
        ),
        scale=Scale(0, 10),
        scratch={"first_name": ("First Name",)},
    ),
    Export(
        "an Exportify playlist",
        ("Track URI", "Track Name", "Artist Name(s)"),
        {
            **{"song_uri": ("Track URI",), "song": ("Track Name",), "isrc": ("ISRC",)},
            **{"artist": ("Artist Name(s)",), "album_artist": ("Album Artist Name(s)",)},
            **{"album_uri": ("Album URI",), "album": ("Album Name",)},
            "year": ("Album Release Date", "Release Date"),
            "album_cover_url": ("Album Image URL",),
            **{"disc_number": ("Disc Number",), "track_number": ("Track Number",)},
            "duration_ms": ("Track Duration (ms)", "Duration (ms)"),
            "genres": ("Artist Genres", "Genres"),
        },
    ),
)
