"""The rows that can be written. Their fields are the columns of an import file.

Only JSON types are checked here. What a value may be is the importer's rule.
"""

import math
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from rest_framework import serializers as fields

from segue.api.parsing import refuse_unknown

UNSAID: dict[str, Any] = {"required": False, "allow_null": True}


class Text(fields.CharField):
    def __init__(self, help_text: str | None = None) -> None:
        super().__init__(help_text=help_text, allow_blank=True, **UNSAID)


class Number(fields.FloatField):
    def __init__(self, help_text: str | None = None) -> None:
        super().__init__(help_text=help_text, **UNSAID)

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool) or not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class Whole(fields.IntegerField):
    def __init__(self, help_text: str | None = None, lowest: int = 0) -> None:
        super().__init__(help_text=help_text, min_value=lowest, max_value=2**31 - 1, **UNSAID)


class Moment(fields.DateTimeField):
    def __init__(self, help_text: str) -> None:
        super().__init__(help_text=help_text, default_timezone=UTC, **UNSAID)

    def to_internal_value(self, value: Any) -> datetime:
        return super().to_internal_value(value).replace(tzinfo=None)


class Row(fields.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            refuse_unknown(data, self._declared_fields)
        return super().to_internal_value(data)


class ArtistNames(Row):
    artist_id = Text("Your own id for the artist.")
    artist = Text("The artist's name.")
    artist_mbid = Text()


class AlbumNames(ArtistNames):
    album_id = Text("Your own id for the album.")
    album = Text("The album's title.")
    album_mbid = Text()
    album_uri = Text("Another service's id, such as spotify:album:….")


class SongNames(AlbumNames):
    song_id = Text("Your own id for the song.")
    song = Text("The song's title.")
    song_mbid = Text()
    song_uri = Text("Another service's id, such as spotify:track:….")
    isrc = Text()


class ItemDetails(Row):
    year = Whole()
    url = Text("Its address on your own site.")
    cover_url = Text()
    license = Text()
    credit = Text()
    hidden = fields.BooleanField(help_text="True takes it off the site and every list.", **UNSAID)
    tags = fields.ListField(child=fields.CharField(), help_text="Each weighs 20.", **UNSAID)


class ArtistRow(ArtistNames):
    artist_url = Text("The artist's address on your own site.")


class AlbumRow(AlbumNames, ItemDetails):
    pass


class SongRow(SongNames, ItemDetails):
    album_artist_id = Text()
    album_artist = Text("Where it is not the song's artist, as on a compilation.")
    disc_number = Whole()
    track_number = Whole()
    duration = Number("In seconds.")


class AlbumChanges(AlbumRow):
    album_id = None  # type: ignore[assignment]


class SongChanges(SongRow):
    song_id = None  # type: ignore[assignment]


class AboutItem(SongNames):
    id = Whole("The album's or song's `id` here, in place of your own id or its names.", lowest=1)


class TagWeightRow(AboutItem):
    tag = fields.CharField(help_text="Any spelling of its name, or an alias.")
    tag_kind = Text("Such as genre or instrument.")
    weight = Number("From 0 to 20, and 20 if you give no weight or count. 0 takes the tag off.")
    count = Whole("How many people gave the tag. Counts become weights.")


class RatingRow(AboutItem):
    listener = fields.CharField(help_text="Your own id for the listener.")
    rating = Number("From 0 to 100, or on the `scale` that you give.")
    plays = Whole("The listener's total so far. It replaces the total before it.")
    played_at = Moment("One play, counted once however often you send it. UTC unless it says.")

    def validate(self, row: dict[str, Any]) -> dict[str, Any]:
        if all(row.get(name) is None for name in ("rating", "plays", "played_at")):
            raise fields.ValidationError({"rating": ["Give a rating, plays or played_at."]})
        return row
