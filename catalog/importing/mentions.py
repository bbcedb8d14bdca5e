"""What a row says of an album or a song, and which items that rules out."""

from dataclasses import dataclass, field
from typing import Any

from catalog import names
from catalog.importing.artists import Namesakes
from catalog.importing.records import ItemRecord, differ


@dataclass(slots=True, eq=False)
class Mention:
    """What a row says of one album or song."""

    id: str | None
    key: str | None
    uri: str | None
    mbid: str | None
    title: str | None
    artists: Namesakes
    details: dict[str, Any]
    isrc: str | None = None
    pk: int | None = None
    album: ItemRecord | None = None
    any_artist: bool = False  # Its table has no artist column, so any artist's title will do.
    artist_guessed: bool = False  # An album with no artist of its own borrows its song's.
    album_guessed: bool = False  # The song's album was found by such a borrowed artist.
    lends_details: bool = False  # The song's album may take its year and cover.
    own_audio: bool = False
    names_key: str = ""  # The key that these names would have given it, before any edit.
    merged_into: str | None = None
    title_key: str = field(init=False)
    item: ItemRecord | None = None
    fault: tuple[str, str] | None = None  # A column, and what is wrong with it.

    def __post_init__(self) -> None:
        self.title_key = names.name_key(self.title) if self.title else ""

    def may_be(self, record: ItemRecord) -> bool:
        if (self.id or self.key) and (record.external_id or record.keyed):
            return False  # Had it been the same id, that would have found it.
        return not (self.own_audio and record.survivor.has_audio)

    def may_be_named(self, record: ItemRecord) -> bool:
        if differ(record.mbid, self.mbid) or differ(record.isrc, self.isrc):
            return False
        service = self.uri and self.uri.partition(":")[0]
        if service and any(uri.partition(":")[0] == service for uri in record.uris):
            return False
        # Two rows at different places on one album are two songs, even if both are "Untitled".
        if "track_number" in record.said and self.details.get("track_number") is not None:
            return self.same_place(record) and self.may_be(record)
        return self.may_be(record)

    def same_place(self, record: ItemRecord) -> bool:
        track, disc = self.details.get("track_number"), self.details.get("disc_number")
        return (
            track is not None
            and track == record.track_number
            and disc in (None, record.disc_number)
        )

    def albums_fit(self, record: ItemRecord) -> bool:
        ours, theirs = self.album, record.album
        if ours is None or theirs is None or ours is theirs:
            return True
        # A history names a compilation by its title alone, beside the song's artist.
        return self.album_guessed and ours.name_key == theirs.name_key
