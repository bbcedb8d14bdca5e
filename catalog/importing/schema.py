"""The typed table that `write_table` takes.

Every column is optional, and null means "not said": it never erases anything. A row's item is its
song if it names one, and otherwise its album. Tags, ratings, plays and details are about that item.
"""

from dataclasses import dataclass, field

import polars as pl

from catalog.models.items import ID_LENGTH, NAME_LENGTH, URL_LENGTH
from catalog.models.tags import FULL_WEIGHT, TAG_LENGTH

LINE = "line"
"""A column that the pipeline adds: where the row is in its file, from 1."""


@dataclass(frozen=True)
class Text:
    longest: int
    form: str = ""  # "name", "mbid", "isrc" or "url". An id has none, and keeps its inner spacing.


@dataclass(frozen=True)
class Number:
    lowest: int
    highest: int
    whole: bool = True


_ID, _NAME, _URL = Text(ID_LENGTH), Text(NAME_LENGTH, "name"), Text(URL_LENGTH, "url")
_MBID, _KEY, _TAG = Text(36, "mbid"), Text(4 * NAME_LENGTH), Text(TAG_LENGTH, "name")
_YEAR, _PLACE, _COUNT = Number(0, 9999), Number(0, 32767), Number(0, 2**31 - 1)
_WEIGHT = Number(0, FULL_WEIGHT, whole=False)

TEXTS = {
    **{"artist_id": _ID, "artist": _NAME, "artist_mbid": _MBID, "artist_url": _URL},
    **{"album_artist_id": _ID, "album_artist": _NAME, "album_artist_mbid": _MBID},
    **{"album_id": _ID, "album": _NAME, "album_mbid": _MBID},
    **{"song_id": _ID, "song": _NAME, "song_mbid": _MBID, "isrc": Text(12, "isrc")},
    # Ids of other services, such as "spotify:track:…".
    **{"album_uri": _ID, "song_uri": _ID},
    # From an export: the keys of items that have no id, and the key of a duplicate's winner.
    **{"album_key": _KEY, "song_key": _KEY, "merged_into": _KEY},
    **{"url": _URL, "cover_url": _URL, "license": _NAME, "credit": _NAME},
    **{"album_url": _URL, "album_cover_url": _URL},
    **{"tag": _TAG, "tag_id": _ID, "tag_kind": Text(50, "name"), "alias_of": _TAG},
    **{"listener": _ID, "audio": Text(URL_LENGTH)},
}
NUMBERS = {
    **{"year": _YEAR, "album_year": _YEAR, "disc_number": _PLACE, "track_number": _PLACE},
    **{"weight": _WEIGHT, "edited_weight": _WEIGHT, "count": _COUNT, "plays": _COUNT},
    "rating": Number(0, 100, whole=False),
    "duration": Number(0, 1_000_000, whole=False),  # In seconds.
    "item_pk": _COUNT,  # The row is this item, whatever its names.
}
TAG_LISTS = {
    "tags": None,
    "genres": "genre",
    "styles": "style",
    "moods": "mood",
    "instruments": "instrument",
}
"""Columns that hold lists of tags, with the kind that those tags get."""

FLAGS = ("hidden", "tag_ignored", "own_audio")
"""A row with `own_audio` matches no other such row, and no song that has a music file."""

TYPES: dict[str, pl.DataType] = {
    **dict.fromkeys(TEXTS, pl.String()),
    **{name: pl.Int32() if rule.whole else pl.Float64() for name, rule in NUMBERS.items()},
    **dict.fromkeys(TAG_LISTS, pl.List(pl.String)),
    **dict.fromkeys(FLAGS, pl.Boolean()),
    "played_at": pl.Datetime("us"),  # In UTC.
}

SONG_NAMES = ("song_id", "song_key", "song_uri", "song_mbid", "isrc", "song")
ALBUM_NAMES = ("album_id", "album_key", "album_uri", "album_mbid", "album")
ITEM_NAMES = (*SONG_NAMES, *ALBUM_NAMES, "item_pk")
ARTIST_NAMES = ("artist_id", "artist_mbid", "artist")
ALBUM_ARTIST_NAMES = ("album_artist_id", "album_artist_mbid", "album_artist")
TAG_NAMES = ("tag", "tag_id")
DETAILS = (
    *("year", "url", "cover_url", "license", "credit", "hidden", "disc_number", "track_number"),
    *("duration", "album_year", "album_url", "album_cover_url", "artist_url"),
)


@dataclass
class Table:
    """A frame, and what messages need in order to point into its file."""

    frame: pl.DataFrame
    file: str = ""
    unit: str = "row"  # What `LINE` counts.
    headers: dict[str, str] = field(default_factory=dict)  # The file's names for our columns.
    forgiving: bool = False  # Whether a bad detail, MBID or ISRC is dropped and its row kept.
    faults: list[pl.DataFrame] = field(default_factory=list)

    def has(self, *columns: str) -> bool:
        """Whether it has any of these columns."""
        return not set(columns).isdisjoint(self.frame.columns)

    def any_of(self, *columns: str) -> pl.Expr:
        """True for the rows that fill any of these columns."""
        filled = [pl.col(name).is_not_null() for name in columns if self.has(name)]
        return pl.any_horizontal(filled) if filled else pl.lit(False)

    def column(self, name: str) -> pl.Expr:
        """The column, or nulls if the table lacks it."""
        return pl.col(name) if self.has(name) else pl.lit(None, TYPES[name]).alias(name)

    def reject(self, rows: pl.DataFrame, column: str, message: str | pl.Expr) -> None:
        """Record that these rows, which have their `LINE`, are bad in this column."""
        if rows.height:
            value = pl.col(column) if column in rows.columns else pl.lit(None)
            self.faults.append(
                rows.select(
                    LINE,
                    column=pl.lit(self.headers.get(column, column)),
                    value=value.cast(pl.String).str.head(100),
                    message=pl.lit(message) if isinstance(message, str) else message,
                )
            )

    def bad_lines(self) -> pl.Series:
        none = pl.Series(LINE, [], pl.UInt32)
        return pl.concat([none, *(faults[LINE] for faults in self.faults)]).unique()

    def drop_bad_rows(self) -> None:
        if self.faults:
            self.frame = self.frame.filter(~pl.col(LINE).is_in(self.bad_lines().implode()))
