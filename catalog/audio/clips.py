"""A song's clip in storage, made when it is first asked for."""

from collections.abc import Iterable
from functools import partial
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from catalog.models import AudioFile

FOLDER = "clips"


def clip_of(song_id: int) -> str | None:
    """The name in storage of the song's clip. None if no file of the song can be read."""
    files = list(AudioFile.playable().filter(song=song_id).defer("features").order_by("pk"))
    for file in files:
        if file.clip and default_storage.exists(file.clip):
            return file.clip
    return next(filter(None, map(_make_clip, files)), None)


def drop_clips(names: Iterable[str]) -> None:
    """Delete clips from storage, once the transaction that forgot them has committed."""
    for name in filter(None, names):
        transaction.on_commit(partial(default_storage.delete, name), robust=True)


def _make_clip(file: AudioFile) -> str | None:
    from catalog.audio.decoding import UnusableError
    from catalog.audio.mastering import render_clip

    try:
        content = render_clip(file.location)
    except (OSError, UnusableError):
        return None
    # The name is recorded only once the clip is whole, so nobody is served half of one.
    name = default_storage.save(f"{FOLDER}/{uuid4().hex}.mp3", ContentFile(content))
    row = AudioFile.objects.filter(pk=file.pk)
    if row.filter(clip=file.clip, digest=file.digest).update(clip=name):
        return name
    default_storage.delete(name)  # Another request was quicker, or a scan found new audio.
    return row.values_list("clip", flat=True).first() or None
