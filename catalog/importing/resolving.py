"""Turning the distinct ways in which rows name things into artists, albums and songs.

Nothing is written here, so an ambiguous row is found before anything has changed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from catalog import names
from catalog.importing import schema, sql
from catalog.importing.artists import ArtistName, Artists, Namesakes
from catalog.importing.matching import Shelf
from catalog.importing.mentions import Mention
from catalog.importing.records import ArtistRecord, ItemRecord
from catalog.importing.settling import settle
from catalog.models import Item, Kind

COLUMNS = (
    *(*schema.ITEM_NAMES, *schema.ARTIST_NAMES, *schema.ALBUM_ARTIST_NAMES, *schema.DETAILS),
    *("own_audio", "merged_into"),
)
"""The columns that say which item a row means and what it is like."""

_SHARED = ("year", "url", "cover_url", "license", "credit", "hidden", "duration")
_OF_SONG = (*_SHARED, "disc_number", "track_number")
_OF_ITS_ALBUM = {"year": "album_year", "url": "album_url", "cover_url": "album_cover_url"}
_OF_ALBUM_ON_SONG = (
    *(*schema.ALBUM_NAMES, *schema.ALBUM_ARTIST_NAMES, *schema.ARTIST_NAMES),
    *_OF_ITS_ALBUM.values(),
)
Row = dict[str, Any]


class Resolution:
    """What each row of the `references` means. They are numbered straight through the frames."""

    def __init__(self, references: list[pl.DataFrame]) -> None:
        self._references = references
        self._song_pks = _song_pks(references)
        self.artists = Artists(_artist_names(references))
        self.albums = Shelf(Kind.ALBUM, self.artists)
        self.songs = Shelf(Kind.SONG, self.artists, self.albums)
        albums = self._album_mentions()
        settle(self.albums, list(dict.fromkeys(filter(None, albums))))
        songs = [
            self._song_mention(row, album) if self._is_song(row) else None
            for row, album in zip(self._rows(), albums, strict=True)
        ]
        settle(self.songs, [song for song in songs if song and not song.fault])
        mentions = [song or album for song, album in zip(songs, albums, strict=True)]
        self.items = [mention.item if mention else None for mention in mentions]
        self.faults = {n: m.fault for n, m in enumerate(mentions) if m and m.fault}
        self._complete_albums(song for song in songs if song and song.lends_details)
        self._mark_wanted()

    def _rows(self) -> Iterator[Row]:
        for frame in self._references:
            yield from frame.iter_rows(named=True, buffer_size=10_000)

    def _is_song(self, row: Row) -> bool:
        return any(map(row.get, schema.SONG_NAMES)) or row.get("item_pk") in self._song_pks

    def _artists_of(self, row: Row, columns: tuple[str, ...]) -> Namesakes:
        return self.artists.meant[ArtistName._make(map(row.get, columns))]

    def _album_mentions(self) -> list[Mention | None]:
        """Each row's album. The songs of one album share a mention."""
        shared: dict[tuple[Any, ...], Mention] = {}
        mentions: list[Mention | None] = []
        for row in self._rows():
            of_song, mention = self._is_song(row), None
            named = any(map(row.get, schema.ALBUM_NAMES))
            if of_song and named:
                said = tuple(map(row.get, _OF_ALBUM_ON_SONG))
                mention = shared[said] = shared.get(said) or self._album_mention(row, of_song=True)
            elif not of_song and (named or row.get("item_pk") is not None):
                mention = self._album_mention(row, of_song=False)
            alone = not (mention or of_song)
            if alone or row.get("artist_url"):
                for artist in (namesakes := self._artists_of(row, schema.ARTIST_NAMES)):
                    artist.wanted |= alone
                    artist.say({"url": row.get("artist_url")} if len(namesakes) == 1 else {})
            mentions.append(mention)
        return mentions

    def _album_mention(self, row: Row, *, of_song: bool) -> Mention:
        get = row.get
        own = self._artists_of(row, schema.ALBUM_ARTIST_NAMES)
        borrows = not own and not (of_song and _is_exported(row))
        artists = self._artists_of(row, schema.ARTIST_NAMES) if borrows else own
        details = {field: row[column] for field, column in _OF_ITS_ALBUM.items() if get(column)}
        if not of_song:
            details |= {field: row[field] for field in _SHARED if get(field) is not None}
        mention = Mention(
            *(get("album_id"), get("album_key"), get("album_uri"), get("album_mbid"), get("album")),
            artists,
            details,
            any_artist=row.keys().isdisjoint(schema.ARTIST_NAMES + schema.ALBUM_ARTIST_NAMES),
            artist_guessed=of_song and borrows,
        )
        if not of_song:
            mention.pk, mention.merged_into = get("item_pk"), get("merged_into")
        if mention.title:
            artist = get("artist" if borrows else "album_artist") or _name_of(artists)
            mention.names_key = names.key_of_names(artist, mention.title)
        return mention

    def _song_mention(self, row: Row, album: Mention | None) -> Mention:
        get = row.get
        artists = self._artists_of(row, schema.ARTIST_NAMES)
        artists = artists or self._artists_of(row, schema.ALBUM_ARTIST_NAMES)
        mention = Mention(
            *(get("song_id"), get("song_key"), get("song_uri"), get("song_mbid"), get("song")),
            artists,
            {field: row[field] for field in _OF_SONG if get(field) is not None},
            isrc=get("isrc"),
            pk=get("item_pk"),
            own_audio=bool(get("own_audio")),
            merged_into=get("merged_into"),
        )
        if album:
            mention.album, mention.fault = album.item, album.fault
            mention.album_guessed = album.artist_guessed and not (album.id or album.key)
            mention.lends_details = not _is_exported(row)
        if mention.title:
            mention.any_artist = not artists and row.keys().isdisjoint(schema.ARTIST_NAMES)
            on = get("album") or (mention.album.title if mention.album else "")
            mention.names_key = names.key_of_names(
                get("artist") or _name_of(artists), on, mention.title
            )
        return mention

    def _complete_albums(self, songs: Iterable[Mention]) -> None:
        """Give albums the year, cover and artist that only their songs' rows have."""
        artists: dict[ItemRecord, dict[ItemRecord, ArtistRecord]] = defaultdict(dict)
        for mention in songs:
            if (song := mention.item) and (album := song.album):
                lent = {name: mention.details.get(name) for name in ("year", "cover_url")}
                album.say(lent, replace=False)
                if album.borrows_artist and song.artist:
                    artists[album][song] = song.artist
        for album, by_song in artists.items():
            [(commonest, count)] = Counter(by_song.values()).most_common(1)
            album.borrow(commonest if 2 * count > len(by_song) else self.artists.various())

    def _mark_wanted(self) -> None:
        """Only what a row's item leads to is stored. A song's album may have been a false guess."""
        for item in filter(None, self.items):
            for record in filter(None, (item, item.album)):
                record.wanted = True
                if record.artist:
                    record.artist.wanted = True


def _is_exported(row: Row) -> bool:
    """An export describes its albums in full, so they take nothing from their songs."""
    return "album_key" in row


def _name_of(artists: Namesakes) -> str:
    return artists[0].name if artists else ""


def _artist_names(references: list[pl.DataFrame]) -> Iterator[ArtistName]:
    for frame in references:
        table = schema.Table(frame)
        for columns in (schema.ARTIST_NAMES, schema.ALBUM_ARTIST_NAMES):
            if table.has(*columns):
                distinct = frame.select(map(table.column, columns)).unique(maintain_order=True)
                yield from map(ArtistName._make, distinct.iter_rows())


def _song_pks(references: list[pl.DataFrame]) -> set[int]:
    return {
        pk
        for frame in references
        if "item_pk" in frame.columns
        for pk, kind in sql.rows_where(Item, ["id", "kind"], "id", frame["item_pk"])
        if kind == Kind.SONG
    }
