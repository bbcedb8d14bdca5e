"""A study's own copies of clips, which no rescan or deletion can take away."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count

from catalog.audio.clips import clip_of
from catalog.models import AudioFile, Item, Kind
from catalog.threads import can_share_work, on_own_connection
from listening.models import Preparation, Study
from similarity.engine.cores import on_all_cores


class Copies:
    """The copies that one preparation makes. Their names start with its id."""

    def __init__(self, job: Preparation) -> None:
        self.job = job
        self.names: dict[int, str] = {}
        self.failures: set[int] = set()

    def make(self, items: set[int]) -> bool:
        """Copy the clips of these items, and say whether every one could be made."""
        wanted = sorted(items - self.names.keys())
        total = len(self.names) + len(wanted)

        def make_one(item: int) -> None:
            self.job.report(len(self.names) / total, f"Preparing {total:,} clips")
            if name := self._copy(item):
                self.names[item] = name
            else:
                self.failures.add(item)

        _for_each(make_one, wanted)
        return items.isdisjoint(self.failures)

    def even_out(self) -> None:
        """Repeat any short clip up to the others' size, so that no header tells it from them.

        Clips are bare MP3 frames of one size, which can be joined and cut as bytes.
        """
        sizes = {item: default_storage.size(name) for item, name in self.names.items()}
        longest = max(sizes.values(), default=0)
        for item, size in sizes.items():
            if size < longest:
                with default_storage.open(self.names[item]) as clip:
                    looped = clip.read() * (longest // size + 1)
                self.names[item] = self._save(ContentFile(looped[:longest]))

    def complaints(self) -> list[str]:
        if not self.failures:
            return []
        named = ", ".join(
            f"“{item}”" for item in Item.objects.filter(pk__in=sorted(self.failures)[:3])
        )
        return [f"Left out {len(self.failures)} whose audio could not be read, such as {named}."]

    def sweep(self, keep: Collection[str]) -> None:
        """Delete the unused copies of this preparation and of earlier ones."""
        for name in _stored(self.job.study.folder):
            if name not in keep and int(name.rpartition("/")[2].partition("-")[0]) <= self.job.pk:
                default_storage.delete(name)

    def _copy(self, item: int) -> str | None:
        songs = [item] if self.job.study.level == Kind.SONG else _songs_of(item)
        if (original := next(filter(None, map(clip_of, songs)), None)) is None:
            return None
        with default_storage.open(original) as clip:
            return self._save(clip)

    def _save(self, content: "File[bytes]") -> str:
        name = f"{self.job.study.folder}/{self.job.pk}-{uuid4().hex}.mp3"
        return default_storage.save(name, content)


def forget_clips(instance: Study, **_signal: Any) -> None:
    def delete(folder: str) -> None:
        for name in _stored(folder):
            default_storage.delete(name)

    transaction.on_commit(partial(delete, instance.folder), robust=True)


def _songs_of(album: int) -> list[int]:
    """An album is heard through its most rated song, or else its first."""
    files = AudioFile.playable().filter(song__album=album)
    songs = Item.objects.visible().filter(pk__in=files.values("song"))
    ranked = songs.annotate(rated=Count("ratings")).order_by(
        "-rated", "disc_number", "track_number", "pk"
    )
    return list(ranked.values_list("pk", flat=True))


def _stored(folder: str) -> list[str]:
    with suppress(FileNotFoundError):
        return [f"{folder}/{name}" for name in default_storage.listdir(folder)[1]]
    return []


def _for_each(work: Callable[[int], None], items: list[int]) -> None:
    if can_share_work():
        on_all_cores(partial(on_own_connection, work), items)
    else:
        for item in items:
            work(item)
