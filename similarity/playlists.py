"""Playlists: the similar songs of one or several seeds, merged into one varied list."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from catalog.models import Item
from catalog.names import recording_title
from similarity.engine.ranking import PER_ALBUM, PER_ARTIST
from similarity.lists import ListOptions, neighbor_lists, placed_methods
from similarity.models import Method, Override, Place, Placement
from similarity.models.runs import LIST_LENGTH
from similarity.packing import Entry
from similarity.reasons import Reasoned, with_reasons

MOST_SEEDS = 20
USUAL_LENGTH = 20
LONGEST = LIST_LENGTH
_DAMPING = 10
"""In reciprocal rank fusion. Tenth place for two seeds is worth about first place for one."""


@dataclass(frozen=True)
class Track:
    seed: Item  # The seed that ranks this song highest.
    entry: Reasoned  # The song, with its score and reasons for that seed.


def make_playlist(
    seeds: Sequence[Item],
    length: int = USUAL_LENGTH,
    *,
    same_artist: bool = True,
    method: Method | None = None,
) -> list[Track]:
    """Songs to follow the seeds, which are not themselves included.

    Ranks are merged rather than scores, so that each seed has its share whatever its scores.
    `same_artist=False` leaves out the artists of all the seeds.
    """
    method = method or placed_methods()[Place.SIMILAR_SONGS]
    by_id = {seed.pk: seed for seed in seeds}
    options = ListOptions(LIST_LENGTH, same_artist=same_artist, without=_blocked(method, seeds))
    merged = _merged(dict(neighbor_lists(method, by_id, options)))
    songs = Item.objects.select_related("artist").in_bulk([*merged, *by_id])
    known_seeds = [songs[pk] for pk in by_id if pk in songs]
    candidates = [songs[pk] for pk in merged if pk in songs and pk not in by_id]
    chosen = [song.pk for song in _varied(candidates, known_seeds, same_artist)][:length]
    entries: dict[int, list[Entry]] = defaultdict(list)
    for pk in chosen:
        seed_id, entry = merged[pk]
        entries[seed_id].append(entry)
    tracks = {
        reasoned.item.pk: Track(by_id[seed_id], reasoned)
        for seed_id, its_entries in entries.items()
        for reasoned in with_reasons(method, seed_id, its_entries)
    }
    return [tracks[pk] for pk in chosen if pk in tracks]


def _blocked(method: Method, seeds: Sequence[Item]) -> set[int]:
    """What an editor blocked for one seed does not come back through another."""
    if len(seeds) < 2:
        return set()
    places = ["", *Placement.objects.filter(method=method).values_list("place", flat=True)]
    blocks = Override.objects.filter(
        source__in=seeds, action=Override.Action.BLOCK, place__in=places
    )
    return {winner or pk for pk, winner in blocks.values_list("target", "target__merged_into")}


def _merged(lists: dict[int, list[Entry]]) -> dict[int, tuple[int, Entry]]:
    """Each song, best first, with the seed that ranks it highest and its entry there."""
    places = [
        (rank, seed, entry) for seed, entries in lists.items() for rank, entry in enumerate(entries)
    ]
    points: dict[int, float] = defaultdict(float)
    origins: dict[int, tuple[int, Entry]] = {}
    for rank, seed, entry in sorted(places, key=lambda place: place[0]):
        points[entry.item_id] += 1 / (_DAMPING + rank)
        origins.setdefault(entry.item_id, (seed, entry))
    return {pk: origins[pk] for pk in sorted(points, key=lambda pk: -points[pk])}


def _varied(songs: list[Item], seeds: list[Item], same_artist: bool) -> Iterator[Item]:
    """Each seed's list is varied already. This keeps their union so."""
    heard = {name for seed in seeds for name in _recording_names(seed)}
    barred = set() if same_artist else {_artist(seed) for seed in seeds} - {None}
    artists, albums = Counter[int | None](), Counter[int | None]()
    for song in songs:
        artist, album, known_as = _artist(song), song.album_id, _recording_names(song)
        crowded = (artist and artists[artist] >= PER_ARTIST) or (
            album and albums[album] >= PER_ALBUM
        )
        if artist in barred or (len(seeds) > 1 and (crowded or heard & known_as)):
            continue
        artists[artist] += 1
        albums[album] += 1
        heard |= known_as
        yield song


def _artist(song: Item) -> int | None:
    return song.artist.pk if song.artist and not song.artist.is_nobody else None


def _recording_names(song: Item) -> set[str | tuple[int, str]]:
    artist = _artist(song)
    return {song.mbid, song.isrc, (artist, recording_title(song.name_key)) if artist else ""} - {""}
