"""Artists, and the items (albums and songs) that can be tagged, rated and listed."""

from typing import Any, ClassVar, Self

from django.core.exceptions import ValidationError
from django.db import models

from catalog import names

NAME_LENGTH = 500
ID_LENGTH = 255
URL_LENGTH = 2000


class Kind(models.TextChoices):
    ALBUM = "album"
    SONG = "song"


class Named(models.Model):
    """What artists and items share: the owner's id, merging, and edits that imports respect."""

    external_id = models.CharField("owner's id", max_length=ID_LENGTH, blank=True)
    mbid = models.CharField("MBID", max_length=36, blank=True)
    url = models.URLField("address", max_length=URL_LENGTH, blank=True)
    name_key = models.TextField(editable=False)
    search_key = models.TextField(editable=False)
    edited_fields = models.JSONField(
        default=list, editable=False, help_text="Fields that an editor set. Imports leave them."
    )

    class Meta:
        abstract = True


class Artist(Named):
    name = models.CharField(max_length=NAME_LENGTH)
    is_nobody = models.BooleanField(
        default=False, editable=False, help_text="“Various Artists”, “Unknown” and the like."
    )
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, editable=False, related_name="merged"
    )

    class Meta:
        indexes = [models.Index(fields=["name_key"]), models.Index(fields=["mbid"])]
        constraints = [
            models.UniqueConstraint(
                "external_id",
                condition=~models.Q(external_id=""),
                name="one_artist_per_id",
                violation_error_message="Another artist has this id.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name = names.tidy(self.name)
        self.name_key, self.search_key = names.name_key(self.name), names.search_key(self.name)
        self.is_nobody = self.name_key in names.NOBODY
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return f"/artists/{self.pk}/"


class ItemQuerySet(models.QuerySet["Item"]):
    def visible(self) -> Self:
        return self.filter(hidden=False)


class Item(Named):
    """An album or a song. They share a table, so that tags, ratings and lists exist once."""

    only_kind: ClassVar[Kind | None] = None

    kind = models.CharField(max_length=5, choices=Kind, editable=False)
    key = models.TextField(
        "exported id",
        editable=False,
        help_text="The owner's id, or else the names that the item first had.",
    )
    title = models.CharField(max_length=NAME_LENGTH)
    artist = models.ForeignKey(Artist, models.PROTECT, null=True, blank=True, related_name="items")
    album = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="songs",
        limit_choices_to={"kind": Kind.ALBUM},
    )
    isrc = models.CharField("ISRC", max_length=12, blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    disc_number = models.PositiveSmallIntegerField(null=True, blank=True)
    track_number = models.PositiveSmallIntegerField(null=True, blank=True)
    duration = models.FloatField(null=True, blank=True, help_text="In seconds.")
    cover_url = models.URLField("cover address", max_length=URL_LENGTH, blank=True)
    cover = models.FileField(
        upload_to="covers", blank=True, editable=False, help_text="A resized JPEG in storage."
    )
    license = models.CharField("licence", max_length=NAME_LENGTH, blank=True)
    credit = models.CharField(max_length=NAME_LENGTH, blank=True)
    hidden = models.BooleanField(default=False, help_text="Off the site and out of every list.")
    merged_into = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        editable=False,
        related_name="merged",
        help_text="The item that took this one's place. It is never itself a merged one.",
    )
    tags_revision = models.BigIntegerField(
        default=0, editable=False, help_text="When an editor last changed the item's tags."
    )

    objects = ItemQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["kind", "id"]),
            models.Index(fields=["kind", "name_key"]),
            models.Index(fields=["mbid"]),
            models.Index(fields=["isrc"]),
        ]
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_item_per_key")]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.kind = self.only_kind or self.kind
        self.title = names.tidy(self.title)
        self.name_key, self.search_key = names.name_key(self.title), names.search_key(self.title)
        self.key = self.external_id or self.key or self._free_key()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return f"/{self.kind}s/{self.pk}/"

    def clean(self) -> None:
        kind = self.only_kind or self.kind
        if Item.objects.filter(kind=kind, key=self.external_id).exclude(pk=self.pk).exists():
            raise ValidationError({"external_id": f"Another {kind} has this id."})

    def _free_key(self) -> str:
        key = base = names.key_of_names(str(self.artist or ""), str(self.album or ""), self.title)
        copies = 1
        while Item.objects.filter(kind=self.kind, key=key).exists():
            copies += 1
            key = f"{base} #{copies}"
        return key


class OneKind(models.Manager[Item]):
    def get_queryset(self) -> ItemQuerySet:
        return ItemQuerySet(self.model, using=self._db).filter(kind=self.model.only_kind)

    def visible(self) -> ItemQuerySet:
        return self.get_queryset().visible()


class Album(Item):
    only_kind = Kind.ALBUM
    objects: ClassVar[OneKind] = OneKind()  # type: ignore[assignment]

    class Meta:
        proxy = True


class Song(Item):
    only_kind = Kind.SONG
    objects: ClassVar[OneKind] = OneKind()  # type: ignore[assignment]

    class Meta:
        proxy = True


class OutsideId(models.Model):
    """A further id of an item, named for its service, such as "spotify:track:…"."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="outside_ids")
    value = models.CharField(max_length=ID_LENGTH, unique=True)

    def __str__(self) -> str:
        return self.value
