"""The music files behind songs, and the scans that read them."""

import os
import re
from pathlib import Path
from urllib.parse import unquote_to_bytes

from django.db import models

from catalog.models.items import Item
from catalog.models.jobs import Job

FEATURES_VERSION = 1
"""Features of another version are not compared, and the next scan replaces them."""
OUTCOMES = ("added", "changed", "moved", "unchanged", "missing", "failed", "covers")


def stored_path(location: str | Path) -> str:
    """A path as text that a database takes: "%" and bytes that are not UTF-8 become %XX."""
    return re.sub("[%\udc80-\udcff]", lambda odd: f"%{ord(odd[0]) & 0xFF:02X}", str(location))


def location_of(stored: str) -> Path:
    """The reverse of `stored_path`."""
    return Path(os.fsdecode(unquote_to_bytes(stored)))


class OnDisk(models.Model):
    path: "models.TextField[str, str]"

    class Meta:
        abstract = True

    @property
    def location(self) -> Path:
        return location_of(self.path)


class AudioFile(OnDisk):
    song = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="audio_files")
    path = models.TextField(unique=True)
    size = models.BigIntegerField(default=0)
    modified = models.BigIntegerField(default=0, help_text="In nanoseconds since 1970.")
    missing = models.BooleanField(default=False, help_text="The last scan did not find it.")
    error = models.TextField(blank=True, help_text="Why the file could not be analysed.")
    duration = models.FloatField(null=True, blank=True, help_text="In seconds.")
    digest = models.CharField(
        max_length=32, blank=True, help_text="Of the audio, so that a new tag does not change it."
    )
    labels = models.JSONField(default=dict, help_text="What its tags said.")
    named_by_table = models.BooleanField(
        default=False, help_text="A table gave the file its song, so its tags are not used."
    )
    features = models.BinaryField(default=b"", help_text="Little-endian float32.")
    features_version = models.PositiveSmallIntegerField(default=0)
    clip = models.CharField(max_length=100, blank=True, help_text="Its name in storage, once made.")

    class Meta:
        verbose_name = "music file"
        indexes = [models.Index(fields=["digest"])]

    def __str__(self) -> str:
        return self.path

    @classmethod
    def playable(cls) -> models.QuerySet["AudioFile"]:
        """The files that a clip can be made of."""
        return cls.objects.filter(song__isnull=False, missing=False, error="")


class Scan(OnDisk, Job):
    performer = "catalog.audio.scanning.perform_scan"

    path = models.TextField(
        "folder", blank=True, help_text="Empty for a scan of the files that tables have named."
    )
    counts = models.JSONField(default=dict, help_text="How many files had each outcome.")
    problems = models.JSONField(default=list, help_text="Each a path, and what is wrong with it.")

    def __str__(self) -> str:
        return f"Scan of {self.path or 'files named by tables'}"

    @classmethod
    def of(cls, folder: str | Path) -> "Scan":
        """A saved scan of a folder, not yet started."""
        return cls.objects.create(path=stored_path(Path(folder).expanduser().resolve()))

    @property
    def summary(self) -> str:
        counts = [f"{self.counts[name]:,} {name}" for name in OUTCOMES if name in self.counts]
        return ", ".join(counts) or "no music files"
