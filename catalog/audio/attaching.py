"""The `audio` column of a table: music files that the owner has named for songs."""

import os
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from catalog import jobs
from catalog.audio.walking import SUFFIXES
from catalog.models import AudioFile, Input, Revision
from catalog.models.audio import Scan, stored_path


def music_folder() -> Path:
    """Raises ValueError, with a sentence for the user, if none is set."""
    if not settings.SEGUE_MUSIC_FOLDER:
        raise ValueError("Set SEGUE_MUSIC_FOLDER to the folder that holds the music.")
    return Path(settings.SEGUE_MUSIC_FOLDER).expanduser().resolve()


def within_music_folder(text: str) -> Path:
    """The place that a path means, relative or not. Raises ValueError if it leads outside."""
    folder = music_folder()
    path = Path(os.path.realpath(folder / text.replace("\0", "").replace("\\", "/")))
    if not path.is_relative_to(folder):
        raise ValueError("It is outside the music folder.")
    return path


def music_path(text: str) -> Path:
    """The music file that a table names. Raises ValueError, with a sentence for the user."""
    path = within_music_folder(text)
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"A music file's name ends in one of {', '.join(SUFFIXES)}.")
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        raise ValueError("The music folder has no such file.")
    return path


def attach_named_files(pairs: Iterable[tuple[int, str]]) -> None:
    """Give songs, by primary key, their files, and queue the analysis. Call it in a transaction."""
    songs = {stored_path(within_music_folder(text)): song for song, text in pairs}
    named = AudioFile.objects.filter(named_by_table=True, song__in=songs.values())
    held = {path: (pk, song) for pk, path, song in named.values_list("pk", "path", "song")}
    replaced = [pk for path, (pk, _) in held.items() if path not in songs]
    new = [
        AudioFile(path=path, song_id=song, named_by_table=True)
        for path, song in songs.items()
        if path not in held or held[path][1] != song
    ]
    if not (new or replaced):
        return
    AudioFile.objects.filter(pk__in=replaced).update(song=None)
    AudioFile.objects.bulk_create(
        new, update_conflicts=True, unique_fields=["path"], update_fields=["song", "named_by_table"]
    )
    # A scan that starts before this commits would not see these files, so hold it back till then.
    if not Scan.objects.select_for_update().filter(path="", state=Scan.State.QUEUED)[:1]:
        jobs.send(Scan.objects.create())
    Revision.bump(Input.AUDIO)


def waiting_scan() -> Scan | None:
    """The queued analysis of named files, for a command that would rather do it itself."""
    return Scan.objects.filter(path="", state=Scan.State.QUEUED).first()
