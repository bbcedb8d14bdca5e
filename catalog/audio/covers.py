"""Covers from music files and their folders, resized and kept in storage."""

import hashlib
import io
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image, ImageOps
from tinytag import TinyTag, TinyTagException

from catalog.audio.naming import DISC_FOLDER
from catalog.models import AudioFile, Item
from catalog.models.audio import location_of

SIDE = 600
MOST_BYTES = 50_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")


def update_covers(
    prefix: str,
    read: Collection[str],
    changed: Collection[str],
    images: Mapping[str, str],
    since: datetime | None,
) -> int:
    """Give covers to the albums, and the songs with no album, whose files' paths have `prefix`.

    A cover is replaced only if a file or an image changed. Returns how many were set.
    """
    fresh = {folder for folder, image in images.items() if _is_newer(image, since)}
    if not (read or fresh):
        return 0
    files = AudioFile.playable().filter(path__startswith=prefix).order_by("path")
    columns = "path", "song", "song__cover", "song__album", "song__album__cover"
    settled, count = set(), 0
    for stored, song, song_cover, album, album_cover in files.values_list(*columns):
        item, held = (album, album_cover) if album else (song, song_cover)
        if item in settled:
            continue
        path = location_of(stored)
        folders = [str(folder) for folder in _folders(path)] if album else []
        due = str(path) in (changed if held else read) or not fresh.isdisjoint(folders)
        if due and (name := _stored_cover(path, [images[f] for f in folders if f in images])):
            settled.add(item)
            count += Item.objects.filter(pk=item).exclude(cover=name).update(cover=name)
    return count


def _folders(path: Path) -> list[Path]:
    return [path.parent, *([path.parent.parent] if DISC_FOLDER.fullmatch(path.parent.name) else [])]


def _is_newer(image: str, since: datetime | None) -> bool:
    with suppress(OSError):
        # Copying keeps the time of modification, but not this one.
        return since is None or Path(image).stat().st_ctime >= since.timestamp() - 1
    return False


def _stored_cover(path: Path, images: list[str]) -> str | None:
    for content in _pictures(path, images):
        name = f"covers/{hashlib.sha256(content).hexdigest()[:32]}.jpg"
        if default_storage.exists(name):
            return name
        if resized := _resized(content):
            return default_storage.save(name, ContentFile(resized))
    return None


def _pictures(path: Path, images: list[str]) -> Iterator[bytes]:
    with suppress(TinyTagException, OSError):
        embedded = TinyTag.get(path, duration=False, image=True).images
        if picture := embedded.front_cover or embedded.any:
            yield picture.data
    for image in map(Path, images):
        with suppress(OSError):
            if image.stat().st_size <= MOST_BYTES:
                yield image.read_bytes()


def _resized(content: bytes) -> bytes | None:
    """A JPEG with no metadata, or None for a picture that is broken or absurdly large."""
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            original = Image.open(io.BytesIO(content), formats=_FORMATS)
        original.draft("RGB", (SIDE, SIDE))
        picture = ImageOps.exif_transpose(original).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Warning, Image.DecompressionBombError):
        return None
    picture.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
    flat, out = Image.new("RGB", picture.size, "white"), io.BytesIO()
    flat.paste(picture, mask=picture)
    flat.save(out, "JPEG", quality=85)
    return out.getvalue()
