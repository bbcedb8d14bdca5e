"""Finding the album or song that a row means, among those stored and those met so far."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import polars as pl

from catalog.importing import sql
from catalog.importing.artists import Artists
from catalog.importing.mentions import Mention
from catalog.importing.records import AmbiguousError, ItemRecord, are_distinct, differ
from catalog.models import AudioFile, Kind, OutsideId


class Shelf:
    """The items of one kind that an import's rows could mean, and no others."""

    def __init__(self, kind: Kind, artists: Artists, albums: "Shelf | None" = None) -> None:
        self.kind, self.artists, self.albums = kind, artists, albums
        self.of_kind = f"kind = '{kind.value}'"
        self.stored: dict[int, ItemRecord] = {}
        self.records: list[ItemRecord] = []
        self.by_key: dict[str, ItemRecord] = {}
        self._by_uri: dict[str, ItemRecord] = {}
        self._by_value: dict[Any, list[ItemRecord]] = defaultdict(list)
        self._by_title: dict[str, dict[ItemRecord, None]] = defaultdict(dict)

    def load_for(self, mentions: Sequence[Mention]) -> None:
        self.load("id", (mention.pk for mention in mentions))
        self.load("key", (mention.id or mention.key for mention in mentions))
        rest = [mention for mention in mentions if self.owned(mention) is None]
        uris = pl.Series([mention.uri for mention in mentions if mention.uri], dtype=pl.String)
        self.load("id", (row[0] for row in sql.rows_where(OutsideId, ["item_id"], "value", uris)))
        self.load("mbid", (mention.mbid for mention in rest))
        self.load("isrc", (mention.isrc for mention in rest))
        self.load("name_key", (mention.title_key for mention in rest))
        self.load("key", (mention.names_key for mention in rest))
        stored = pl.Series(list(self.stored), dtype=pl.Int64)
        if uris.len():
            for pk, uri in sql.rows_where(OutsideId, ["item_id", "value"], "item_id", stored):
                self.stored[pk].uris |= {uri}
                self._by_uri[uri] = self.stored[pk]
        if any(mention.own_audio for mention in mentions):
            for (pk,) in sql.rows_where(AudioFile, ["song_id"], "song_id", stored):
                self.stored[pk].has_audio = True

    def load(self, column: str, values: Iterable[str | int | None]) -> None:
        # Only keys and titles are indexed by kind. Elsewhere, the test must not lure the planner.
        also = self.of_kind if column in ("key", "name_key") else f"'' || {self.of_kind}"
        loaded = ItemRecord.load(column, values, self.stored, also)
        if not loaded:
            return
        self.load("id", {record.merged_into_id for record in loaded} - self.stored.keys())
        self.artists.load(
            "id", {record.artist_id for record in loaded} - self.artists.stored.keys()
        )
        if self.albums:
            self.albums.load(
                "id", {record.album_id for record in loaded} - self.albums.stored.keys()
            )
        for record in loaded:
            record.winner = self.stored.get(record.merged_into_id or 0)
            if record.artist_id:
                record.artist = self.artists.stored[record.artist_id].survivor
            if record.album_id and self.albums:
                record.album = self.albums.stored[record.album_id].survivor
            self.records.append(record)
            self.index(record)

    def index(self, record: ItemRecord) -> None:
        """Make the record findable by all that it now has."""
        if record.key:
            self.by_key[record.key] = record
        for uri in record.new_uris:
            self._by_uri[uri] = record
        named = record.name_key and (record.artist, record.name_key)
        for value in (record.mbid, record.isrc, named):
            if value and record not in (same := self._by_value[value]):
                same.append(record)
        self._by_title[record.name_key][record] = None

    def knows_uri(self, uri: str) -> bool:
        return uri in self._by_uri

    def owned(self, mention: Mention) -> ItemRecord | None:
        """The item that the owner's own id for it points to."""
        if mention.pk is not None:
            return self.stored.get(mention.pk)
        return self.by_key.get(mention.id or mention.key or "")

    def match(self, mention: Mention) -> ItemRecord | None:
        """The item that has the mention's other ids or its names, and no id that says otherwise."""
        for search in (self._by_identifier, self._by_names, self._by_first_names):
            if found := search(mention):
                return self._only(mention, found)
        return None

    def _by_identifier(self, mention: Mention) -> list[ItemRecord]:
        record = self._by_uri.get(mention.uri or "")
        if record and mention.may_be(record):
            return [record]
        for value in filter(None, (mention.mbid, mention.isrc)):
            same = self._by_value.get(value, ())
            if found := [r for r in same if mention.may_be(r) and not differ(r.mbid, mention.mbid)]:
                return found
        return []

    def _by_names(self, mention: Mention) -> list[ItemRecord]:
        title = mention.title_key
        if not title:
            return []
        if mention.any_artist or (mention.album and not mention.artists):
            groups = [list(self._by_title.get(title, ()))]
        else:
            own = [r for artist in mention.artists for r in self._by_value.get((artist, title), ())]
            groups = [own, [r for r in self._by_value.get((None, title), ()) if r.artist is None]]
        for group in groups:
            if found := [r for r in group if mention.may_be_named(r) and mention.albums_fit(r)]:
                return found
        return []

    def _by_first_names(self, mention: Mention) -> list[ItemRecord]:
        """An item that had these names until an editor changed them."""
        record = self.by_key.get(mention.names_key)
        if record is None or record.new or record.external_id:
            return []
        artist = mention.artists[0] if len(mention.artists) == 1 else None
        other = are_distinct(artist, record.artist) or are_distinct(mention.album, record.album)
        return [record] if mention.may_be_named(record) and not other else []

    def _only(self, mention: Mention, found: list[ItemRecord]) -> ItemRecord:
        preferences: list[Callable[[ItemRecord], bool]] = [
            lambda record: record.album is mention.album,
            lambda record: record.name_key == mention.title_key,
            lambda record: mention.same_place(record),
        ]
        for preferred in preferences:
            found = list(filter(preferred, found)) or found
        survivors = list(dict.fromkeys(record.survivor for record in found))
        if len(survivors) > 1:
            some = "; ".join(map(_described, survivors[:3]))
            advice = "its id or album" if self.albums else "its id or artist"
            message = f"fits {len(survivors)} {self.kind}s ({some}). Give {advice}."
            raise AmbiguousError(self.kind.value, message)
        return survivors[0] if survivors[0] in found else found[0]


def _described(record: ItemRecord) -> str:
    if record.external_id:
        return f"id {record.external_id}"
    if record.album:
        return f"on {record.album.title}"
    return f"by {record.artist.name}" if record.artist else record.title
