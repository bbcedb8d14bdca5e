"""Songs as an extended M3U file."""

from django.http import HttpRequest
from django.urls import reverse
from django.utils.encoding import iri_to_uri

from catalog.models import Item
from catalog.names import tidy
from segue.pages.media import playable_ids
from segue.templatetags.records import web_address

AUDIO_SUFFIXES = ".mp3", ".flac", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".wav"


def m3u(request: HttpRequest, songs: list[Item]) -> str:
    playable = playable_ids(request, songs)
    lines = ["#EXTM3U"]
    for song in songs:
        address, seconds = _source(song, song.pk in playable)
        # A line break in a name would start an entry of its own.
        name = tidy(f"{song.artist} - {song.title}" if song.artist else song.title)
        address = iri_to_uri(address)
        if address.startswith("/"):
            address = request.build_absolute_uri(address)
        lines += [f"#EXTINF:{round(seconds or -1)},{name}", address]
    return "\n".join(lines) + "\n"


def _source(song: Item, has_clip: bool) -> tuple[str, float | None]:
    """Where a player finds the most of a song, and its length there. It is never a file's path."""
    own = web_address(song.url)
    if has_clip and not own.partition("?")[0].lower().endswith(AUDIO_SUFFIXES):
        return reverse("clip", args=[song.pk]), None
    return own or song.get_absolute_url(), song.duration
