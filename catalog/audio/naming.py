"""Names for a file whose tags lack them, taken from its path."""

import re
from pathlib import PurePath
from typing import Any

from catalog import names

Labels = dict[str, Any]
"""What is known of a file, under the importer's column names."""

LONGEST = 255
"""Longer names are cut, since a file's tags are no reason to refuse its music."""
_PLACEHOLDER = re.compile(
    r"[<\[(](unknown|none|no title|no artist|no album)[>\])]|[<\[(]?unknown"
    r" (artist|album|title|track|genre)( \(.*\))?[>\])]?|\?+|-+|n/a",
    re.IGNORECASE,
)
# A bare number is a track's only if it is padded, which "99 Luftballons" is not.
_NUMBERED = re.compile(
    r"(?:(?P<disc>\d)[-.](?=\d\d))?(?P<track>\d{1,3})(?:\s*[-–)]\s+|\.\s+|[-.](?=\D)|(?P<bare>\s+))"
)
DISC_FOLDER = re.compile(r"(?:cd|dis[ck])\s*(\d{1,2})", re.IGNORECASE)
_YEAR = re.compile(r"^[(\[]?((?:19|20)\d\d)(?:[)\]] (?:- )?| - )| [(\[]((?:19|20)\d\d)[)\]]$")
_DASH = re.compile(r" [-–—] ")
_SHELVES = {"music", "albums", "songs", "tracks", "audio", "downloads", "mp3", "flac", "misc"}
"""Folders that name no artist and no album."""


def completed(tags: Labels, within: PurePath) -> Labels:
    """The tags, with any lacking name taken from the path `within` the scanned folder."""
    artist = "artist" in tags or "album_artist" in tags
    if "song" in tags and artist:
        return tags
    guessed = _from_path(within)
    if artist or "album" in tags:
        guessed.pop("album_artist", None)
    if artist:
        guessed.pop("artist", None)
    return guessed | tags


def plain_name(text: str | None, *placeholders: str) -> str | None:
    name = names.tidy(re.sub(r"[\x00-\x1f\ufeff]", " ", text or ""))[:LONGEST]
    empty = not name or name.casefold() in placeholders or _PLACEHOLDER.fullmatch(name)
    return None if empty else name


def _from_path(within: PurePath) -> Labels:
    """Reads `Artist/Album (2001)/CD 2/03 - Title`, `Artist - Album/…` and `Artist - Title`."""
    *folders, stem = (
        part.encode(errors="surrogateescape").decode(errors="replace").replace("_", " ")
        for part in (*within.parent.parts, within.stem)
    )
    labels: Labels = {}
    if folders and (disc := DISC_FOLDER.fullmatch(folders[-1])):
        labels["disc_number"], folders = int(disc[1]), folders[:-1]
    above, album = ["", "", *folders][-2:]
    if album.casefold() in _SHELVES:
        above = album = ""
    if year := _YEAR.search(album):
        labels["year"], album = int(year[1] or year[2]), _YEAR.sub("", album)
    if not above or above.casefold() in _SHELVES or album.startswith(f"{above} - "):
        above, album = _split(album)
    title = _unnumbered(stem, labels, bare=bool(album))
    artist, title = _split(title)
    if artist and artist.isdecimal():
        labels["track_number"], artist = int(artist[:4]), ""
    title = _unnumbered(title, labels, bare=False) if "track_number" not in labels else title
    labels["song"] = plain_name(title) or names.tidy(stem) or within.suffix
    labels["album"], labels["album_artist"] = (
        plain_name(album, "unknown"),
        plain_name(above, "unknown"),
    )
    labels["artist"] = plain_name(artist, "unknown") or labels["album_artist"]
    return {column: value for column, value in labels.items() if value}


def _unnumbered(text: str, labels: Labels, *, bare: bool) -> str:
    """The text after any disc and track number, which go into `labels`."""
    match = _NUMBERED.match(text)
    if not match or not text[match.end() :].strip():
        return text
    track = match["track"]
    padded = (
        track.startswith("0") or match["disc"] or (bare and len(track) == 2 and int(track) < 30)
    )
    if match["bare"] and not padded:
        return text
    labels["track_number"] = int(track)
    if match["disc"]:
        labels["disc_number"] = int(match["disc"])
    return text[match.end() :]


def _split(text: str) -> tuple[str, str]:
    """The artist, if any, and the rest."""
    *artist, rest = _DASH.split(text, maxsplit=1)
    return "".join(artist), rest
