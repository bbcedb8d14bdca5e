"""Artists and items in memory, while an import works out what its rows mean."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any, ClassVar, Self

import polars as pl

from catalog import names
from catalog.importing import sql
from catalog.models import Artist, Item
from catalog.models.items import NAME_LENGTH

_NOTHING: frozenset[str] = frozenset()


class AmbiguousError(Exception):
    """A row fits more than one artist or item. Its arguments are the column and the message."""


class Record:
    """A stored row, or one that will be stored if the import turns out to want it."""

    model: ClassVar[type[Artist] | type[Item]]
    columns: ClassVar[tuple[str, ...]]
    name_field: ClassVar[str]

    # Defaults live on the class, so that a million records hold only what they have.
    id: int | None = None
    external_id = mbid = url = name_key = ""
    merged_into_id: int | None = None
    winner: Self | None = None
    edited = changed = said = uris = new_uris = _NOTHING
    new = True
    wanted = False

    @classmethod
    def load(
        cls, column: str, values: Iterable[Any], known: dict[int, Self], also: str = ""
    ) -> list[Self]:
        """Add the rows with these values to `known`, and return those that it lacked."""
        loaded = []
        wanted = pl.Series([value for value in values if value])
        columns = ("edited_fields", *cls.columns)
        for edited, *row in sql.rows_where(cls.model, columns, column, wanted, also):
            if row[0] not in known:
                record = known[row[0]] = cls()
                vars(record).update(zip(cls.columns, row, strict=True), new=False)
                if edited != "[]":
                    record.edited = frozenset(json.loads(edited))
                loaded.append(record)
        return loaded

    @property
    def name_text(self) -> str:
        return str(getattr(self, self.name_field))

    @property
    def is_changed(self) -> bool:
        return not self.new and bool(self.changed or self.new_uris)

    @property
    def survivor(self) -> Self:
        return self.winner or self

    def say(self, values: dict[str, Any], *, replace: bool = True) -> None:
        """Take a row's values. An editor's stay, and so do those of an earlier row."""
        taken, said = [], self.said
        for field, value in values.items():
            if value is None or field in said or field in self.edited:
                continue
            held = getattr(self, field)
            if held != value:
                if held and not replace:
                    continue
                setattr(self, field, value)
                if not self.new:
                    self.changed = _joined(self.changed, field)
            taken.append(field)
        if taken:
            self.said = _joined(said, *taken)

    def name_as(self, name: str | None, *, replace: bool) -> None:
        """Take a name if it has none but its id, or if told to."""
        if name is not None and (replace or self.is_unnamed()):
            before = self.name_text
            self.say({self.name_field: name})
            if self.name_text != before:
                self.name_key = names.name_key(name)

    def name_by_id(self, text: str | None) -> None:
        """Go by an id until some row gives a name."""
        setattr(self, self.name_field, (text or "")[:NAME_LENGTH])
        self.name_key = names.name_key(self.name_text)

    def is_unnamed(self) -> bool:
        return self.name_text in ("", self.external_id, self.mbid)


class ArtistRecord(Record):
    model = Artist
    columns = ("id", "external_id", "mbid", "url", "name", "name_key", "merged_into_id")
    name_field = "name"
    name = ""


class ItemRecord(Record):
    model = Item
    columns = (
        *("id", "external_id", "key", "mbid", "isrc", "title", "name_key", "artist_id", "album_id"),
        *("url", "cover_url", "license", "credit", "year", "disc_number", "track_number"),
        *("duration", "hidden", "merged_into_id"),
    )
    name_field = "title"

    key = isrc = title = cover_url = license = credit = ""
    year: int | None = None
    disc_number: int | None = None
    track_number: int | None = None
    duration: float | None = None
    hidden = False
    artist_id: int | None = None
    album_id: int | None = None  # As it was stored, even once `album` has changed.
    artist: ArtistRecord | None = None
    album: "ItemRecord | None" = None
    has_audio = False
    keyed = False  # A row of this import has named it by its key.
    borrows_artist = False  # This import gave the album its artist, for want of a better one.
    winner_key = ""  # An export says that it was merged into the item with this key.

    def borrow(self, artist: ArtistRecord) -> None:
        self.artist, self.borrows_artist = artist, True
        if not self.new:
            self.changed |= {"artist"}

    def is_unnamed(self) -> bool:
        return self.title in ("", self.external_id, self.mbid, self.isrc, *self.uris)


@cache
def _joined(fields: frozenset[str], *more: str) -> frozenset[str]:
    """One copy of each set of field names, since nearly all records have the same."""
    return fields.union(more)


def differ(ours: str | None, theirs: str | None) -> bool:
    return bool(ours and theirs and ours != theirs)


def are_distinct(one: Record | None, other: Record | None) -> bool:
    """Whether ids prove that these are not the same."""
    if one is None or other is None or one is other:
        return False
    return differ(one.external_id, other.external_id) or differ(one.mbid, other.mbid)
