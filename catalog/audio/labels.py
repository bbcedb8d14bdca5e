"""The tags in a music file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tinytag import TinyTag, TinyTagException

from catalog.audio.naming import Labels, plain_name

_NO_GENRE = {"other", "unknown", "none", "genre"}
_MBIDS = {
    "song_mbid": "musicbrainztrackid",
    "album_mbid": "musicbrainzalbumid",
    "artist_mbid": "musicbrainzartistid",
    "album_artist_mbid": "musicbrainzalbumartistid",
}
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def read_tags(path: Path) -> Labels:
    """Only what the file has. Broken tags count as none."""
    with suppress(TinyTagException):
        return _labels(TinyTag.get(path, duration=False))
    return {}


def _labels(tag: TinyTag) -> Labels:
    # Each format spells these keys its own way.
    other = {re.sub(r"[\W_]", "", key.lower()): values for key, values in tag.other.items()}
    flags = [flag for key in ("compilation", "tcmp", "cpil") for flag in other.get(key, ())]
    genres = re.split(r"[;,|]| / ", ";".join([tag.genre or "", *other.get("genre", ())]))
    labels = {
        "song": plain_name(tag.title),
        "artist": plain_name(tag.artist, "unknown"),
        "album": plain_name(tag.album, "unknown"),
        "album_artist": plain_name(tag.albumartist, "unknown")
        or ("Various Artists" if {"1", "True"} & set(flags) else None),
        "disc_number": tag.disc if 0 < (tag.disc or 0) < 10_000 else None,
        "track_number": tag.track if 0 < (tag.track or 0) < 10_000 else None,
        "year": int(year[0]) if (year := re.search(r"[12]\d{3}", tag.year or "")) else None,
        "genres": list(
            dict.fromkeys(filter(None, (plain_name(each, *_NO_GENRE) for each in genres)))
        ),
        "isrc": plain_name(next(iter(other.get("isrc", ())), None)),
    }
    for column, key in _MBIDS.items():
        labels[column] = _only_id(other.get(key, ()))
    ufids = (value for value in other.get("ufid", ()) if "musicbrainz.org" in value)
    labels["song_mbid"] = labels["song_mbid"] or _only_id(ufids)
    return {column: value for column, value in labels.items() if value}


def _only_id(values: Iterable[str]) -> str | None:
    """A duet has an id for each artist, and neither is the duo's."""
    ids = set(_UUID.findall(" ".join(values).lower()))
    return ids.pop() if len(ids) == 1 else None
