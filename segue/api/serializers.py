"""What the API says about the catalogue. It says nothing of any listener."""

from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as fields

from catalog.models import Item, Kind, Tag
from similarity.models import Method, Place
from similarity.reasons import Reasoned


class Text(fields.CharField):
    """Text that may be unknown, which the database holds as "" and the API gives as null."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: str) -> Any:
        return value or None


class Output(fields.Serializer[Any]):
    """Reads plain attributes, at a third of the cost of DRF's own way, which allows for more."""

    @cached_property
    def _readers(self) -> list[tuple[str, Callable[[Any], Any], Callable[[Any], Any]]]:
        return [
            (name, _reader(str(field.source)), field.to_representation)
            for name, field in self.fields.items()
        ]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return {
            name: None if (value := read(instance)) is None else shown(value)
            for name, read, shown in self._readers
        }


def _reader(source: str) -> Callable[[Any], Any]:
    return (lambda whole: whole) if source == "*" else attrgetter(source)


class ArtistLink(Output):
    id = fields.IntegerField()
    external_id = Text(help_text="Your own id.")
    name = fields.CharField()


class ArtistSerializer(ArtistLink):
    mbid = Text()
    url = Text(help_text="The artist's address on your own site.")


class TagSerializer(fields.Serializer[Tag]):
    id = fields.IntegerField()
    name = fields.CharField()
    kind = Text(help_text="Such as genre or instrument.")


class WeightedTag(Output):
    id = fields.IntegerField(source="tag.id")
    name = fields.CharField(source="tag.name")
    kind = Text(source="tag.kind")
    weight = fields.FloatField(help_text="Above 0, and up to 20.")


class ItemLink(Output):
    id = fields.IntegerField()
    external_id = Text(help_text="Your own id.")
    title = fields.CharField()


ALBUM_LINK = ItemLink()


class ItemSerializer(ItemLink):
    artist = ArtistLink(allow_null=True)
    year = fields.IntegerField(allow_null=True)
    mbid = Text()
    url = Text(help_text="Its address on your own site.")
    cover_url = fields.SerializerMethodField()
    license = Text()
    credit = Text()

    def get_cover_url(self, item: Item) -> str | None:
        covered = (each for each in (item, _shown_album(item)) if each)
        for each in covered:
            if each.cover_url:
                return each.cover_url
            if each.cover:
                return reverse("cover", args=[each.pk])
        return None


class AlbumSerializer(ItemSerializer):
    pass


class SongSerializer(ItemSerializer):
    album = fields.SerializerMethodField()
    isrc = Text()
    disc_number = fields.IntegerField(allow_null=True)
    track_number = fields.IntegerField(allow_null=True)
    duration = fields.FloatField(allow_null=True, help_text="In seconds.")
    clip_url = fields.SerializerMethodField(help_text="An MP3 excerpt, where one may be played.")

    @extend_schema_field(ItemLink(allow_null=True))
    def get_album(self, song: Item) -> dict[str, Any] | None:
        album = _shown_album(song)
        return ALBUM_LINK.to_representation(album) if album else None

    def get_clip_url(self, song: Item) -> str | None:
        return None  # It depends on who asks, so `described` fills it in.


class Details(fields.Serializer[Any]):
    tags = WeightedTag(many=True, help_text="The heaviest first.")
    outside_ids = fields.ListField(child=fields.CharField(), help_text="Other services' ids.")


class SongDetail(Details, SongSerializer):
    pass


class AlbumDetail(Details, AlbumSerializer):
    songs = SongSerializer(many=True)


class Evidence(Output):
    score = fields.FloatField(
        allow_null=True, help_text="On the method's own scale. A pinned entry may have none."
    )
    reason = fields.CharField(help_text="The evidence below, in words.")
    shared_tags = fields.SerializerMethodField(help_text="The strongest tags that both have.")
    fans = fields.IntegerField(help_text="How many listeners like both; 0 if too few to say.")
    sounds_alike = fields.BooleanField(source="sound")
    pinned = fields.BooleanField(help_text="An editor put it here.")

    def get_shared_tags(self, entry: Reasoned) -> list[str]:
        return [tag.name for tag in entry.tags]


class AlbumEntry(Evidence, AlbumSerializer):
    pass


class SongEntry(Evidence, SongSerializer):
    pass


class PlaylistEntry(SongEntry):
    seed = fields.IntegerField(help_text="The `id` of the seed that its score and reason are for.")


class Computed(fields.Serializer[Any]):
    method = fields.SlugField()
    computed_at = fields.DateTimeField(allow_null=True, help_text="Null before the first run.")


class AlbumList(Computed):
    source = AlbumSerializer()  # type: ignore[assignment]
    results = AlbumEntry(many=True)


class SongList(Computed):
    source = SongSerializer()  # type: ignore[assignment]
    results = SongEntry(many=True)


class Playlist(Computed):
    seeds = SongSerializer(many=True)
    results = PlaylistEntry(many=True)


class MethodSerializer(fields.Serializer[Any]):
    slug = fields.SlugField()
    name = fields.CharField()
    level = fields.ChoiceField(Kind.values)
    reads = fields.ListField(child=fields.CharField(), source="engine.inputs")
    places = fields.SerializerMethodField(help_text="Where the site shows its lists.")
    computed_at = fields.DateTimeField(source="current.finished_at", allow_null=True)

    @extend_schema_field(fields.ListField(child=fields.ChoiceField(Place.values)))
    def get_places(self, method: Method) -> list[str]:
        return [placement.place for placement in method.placements.all()]


def _shown_album(item: Item) -> Item | None:
    return item.album if item.album and not item.album.hidden else None
