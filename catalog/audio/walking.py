"""Finding the music files and cover images in a folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

SUFFIXES = (".mp3", ".flac", ".ogg", ".oga", ".opus", ".m4a", ".wav")
_IMAGES = (".jpg", ".jpeg", ".png", ".webp")
_COVER_WORDS = ("front", "cover", "folder", "album")
_NOT_THE_FRONT = ("back", "inlay", "inside", "small")
_DISK_LITTER = ("$RECYCLE.BIN", "System Volume Information", "@eaDir", "#recycle", "lost+found")


class Stamp(NamedTuple):
    """While this stays the same, a file is taken to be unchanged."""

    size: int
    modified: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_size, status.st_mtime_ns)


@dataclass
class Found:
    files: dict[str, Stamp] = field(default_factory=dict)
    covers: dict[str, str] = field(default_factory=dict)  # By folder.
    problems: list[tuple[str, str]] = field(default_factory=list)


def walk(root: Path) -> Found:
    """Links are followed, and each folder is entered once. Hidden files are passed over."""
    found, entered, folders, links = Found(), set(), [str(root)], list[str]()
    while folders or links:
        folder = (folders or links).pop()  # A folder's own name comes before a link to it.
        try:
            status = Path(folder).stat()
            if (status.st_dev, status.st_ino) in entered:
                continue
            entered.add((status.st_dev, status.st_ino))
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            found.problems.append((folder, unreadable(error)))
            continue
        entries = [e for e in entries if e.name[0] != "." and e.name not in _DISK_LITTER]
        inner: list[str] = []
        for entry in entries:
            try:
                if entry.is_dir():
                    (links if entry.is_symlink() else inner).append(entry.path)
                elif entry.name.lower().endswith(SUFFIXES) and entry.is_file():
                    found.files[entry.path] = Stamp.of(entry.stat())
            except OSError as error:
                found.problems.append((entry.path, unreadable(error)))
        folders += reversed(inner)
        if cover := _cover_among(entries):
            found.covers[folder] = cover
    return found


def unreadable(error: OSError) -> str:
    return f"It cannot be read: {error.strerror or error}."


def _cover_among(entries: list[os.DirEntry[str]]) -> str | None:
    images = {
        name: entry.path
        for entry in entries
        if (name := entry.name.lower()).endswith(_IMAGES)
        and not any(word in name for word in _NOT_THE_FRONT)
        and os.path.isfile(entry)  # noqa: PTH113
    }
    named = (path for word in _COVER_WORDS for name, path in images.items() if word in name)
    return next(named, None) or (next(iter(images.values())) if len(images) == 1 else None)
