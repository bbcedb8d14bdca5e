"""The music files behind songs."""

from django.db import models

from catalog.models.items import Item


class AudioFile(models.Model):
    song = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="audio_files")
    path = models.TextField(unique=True)
    missing = models.BooleanField(default=False)
    error = models.TextField(blank=True, help_text="Why the file could not be analysed.")
    features = models.BinaryField(default=b"", help_text="Little-endian float32.")
    features_version = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return self.path

    @classmethod
    def playable(cls) -> models.QuerySet["AudioFile"]:
        """The files that a clip can be made of."""
        return cls.objects.filter(song__isnull=False, missing=False, error="")
