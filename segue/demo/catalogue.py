"""A fictional catalogue. The same seed always gives the same one."""

from dataclasses import dataclass, field, replace
from random import Random

from segue.demo.genres import GENRES, Genre
from segue.demo.naming import Names

ARTISTS_PER_GENRE = 7
REMASTERS = 5
COMPILATIONS = {
    "After Hours": ("jazz", "hip-hop"),
    "Music for Slow Mornings": ("ambient", "classical"),
    "Front Porch, Back Road": ("folk", "rock"),
    "Bass Weight, Vol. 1": ("reggae", "electronic"),
}

STRAY_TAGS = ["albums I own", "albums I own", "seen live", "nostalgik"]

Weights = dict[tuple[str | None, str], int]
"""From 0 to 20, by a tag's kind and name."""


@dataclass(frozen=True, eq=False)
class Artist:
    id: str
    name: str
    genre: Genre
    style: str
    mood: str
    lead: str
    tempo: int
    fame: float


@dataclass(frozen=True, eq=False)
class Song:
    id: str
    title: str
    artist: Artist
    isrc: str  # Copies of a recording share it, and so their tune.
    tags: Weights
    appeal: float


@dataclass(eq=False)
class Album:
    id: str
    title: str
    artist: Artist | None  # None on a compilation.
    year: int
    tags: Weights  # Where it is empty, the weights are derived from the songs.
    songs: list[Song] = field(default_factory=list)

    @property
    def artist_name(self) -> str:
        return self.artist.name if self.artist else "Various Artists"


def make_catalogue(seed: int, artists_per_genre: int = ARTISTS_PER_GENRE) -> list[Album]:
    label = _Label(Random(seed))
    for _ in range(artists_per_genre):
        for genre in GENRES:
            label.sign(genre)
    originals = sorted(label.albums, key=lambda album: album.year)
    for album in originals[:REMASTERS]:
        label.remaster(album)
    for title, genres in COMPILATIONS.items():
        hits = [album.songs[0] for album in originals if album.songs[0].artist.genre.name in genres]
        label.compile(title, hits)
    _leave_work_for_editors(label.random, originals[REMASTERS:])
    return label.albums


def _leave_work_for_editors(random: Random, albums: list[Album]) -> None:
    """A few albums have only their genre, and a few have tags to merge or ignore."""
    chosen = random.sample(albums, len(STRAY_TAGS) + len(albums) // 25)
    for album, name in zip(chosen, STRAY_TAGS, strict=False):
        album.tags = album.tags | {(None, name): 6}
    for album in chosen[len(STRAY_TAGS) :]:
        album.tags = {("genre", album.songs[0].artist.genre.name): 20}
        album.songs = [replace(song, tags=album.tags) for song in album.songs]


class _Label:
    """Signs artists and releases albums, numbering them as it goes."""

    def __init__(self, random: Random) -> None:
        self.random, self.names = random, Names(random)
        self.albums: list[Album] = []
        self.artist_count = 0

    def sign(self, genre: Genre) -> None:
        random = self.random
        self.artist_count += 1
        artist = Artist(
            id=f"artist-{self.artist_count}",
            name=self.names.artist(genre),
            genre=genre,
            style=random.choice(genre.styles),
            mood=random.choice(genre.moods),
            lead=random.choice(genre.leads),
            tempo=random.randint(*genre.tempo),
            fame=random.lognormvariate(0, 0.5),
        )
        year = random.randint(genre.years[0], genre.years[1] - 8)
        for _ in range(random.choice([1, 2, 2, 3])):
            self._record(artist, year)
            year += random.randint(1, 4)

    def remaster(self, album: Album) -> None:
        year = self.random.randint(2011, 2024)
        note = f" ({year} Remaster)"
        reissue = self._release(album.title + note, album.artist, year, album.tags)
        self._copy([replace(song, title=song.title + note) for song in album.songs], reissue)

    def compile(self, title: str, hits: list[Song]) -> None:
        one_each = list({song.artist: song for song in hits}.values())
        chosen = self.random.sample(one_each, min(len(one_each), 7))
        self._copy(chosen, self._release(title, None, 2024, {}))

    def _record(self, artist: Artist, year: int) -> None:
        random, tags = self.random, self._album_tags(artist)
        described = random.random() < 0.85
        album = self._release(
            self.names.title(artist.genre), artist, year, tags if described else {}
        )
        for number in range(1, random.randint(4, 6) + 1):
            song_tags = {
                (kind, name): min(max(weight + random.randint(-3, 3), 1), 20)
                for (kind, name), weight in tags.items()
                if name == artist.genre.name or (kind != "genre" and random.random() < 0.75)
            }
            song = Song(
                id=f"{album.id}-{number}",
                title=self.names.title(artist.genre),
                artist=artist,
                isrc=f"ZZSEG{year % 100:02}{len(self.albums):03}{number:02}",
                tags=song_tags,
                appeal=random.lognormvariate(0, 0.4) / number**0.4,
            )
            album.songs.append(song)

    def _album_tags(self, artist: Artist) -> Weights:
        random, genre = self.random, artist.genre
        next_door = random.choice(genre.neighbours)
        ranges = [
            # Where a tag comes up twice, the later and stronger weight stands.
            ("genre", next_door.name, -6, 8),
            ("mood", random.choice(next_door.moods), 0, 7),
            ("mood", random.choice(genre.moods), 3, 10),
            ("style", random.choice(genre.styles), 3, 10),
            ("instrument", random.choice(genre.leads), 0, 8),
            ("instrument", artist.lead, 9, 16),
            ("mood", artist.mood, 8, 16),
            ("style", artist.style, 12, 19),
            ("genre", genre.name, 16, 20),
        ]
        weights: Weights = {
            (kind, name): random.randint(low, high) for kind, name, low, high in ranges
        }
        return {tag: weight for tag, weight in weights.items() if weight > 1}

    def _release(self, title: str, artist: Artist | None, year: int, tags: Weights) -> Album:
        self.albums.append(Album(f"SEG-{len(self.albums) + 1:03}", title, artist, year, tags))
        return self.albums[-1]

    def _copy(self, songs: list[Song], album: Album) -> None:
        album.songs = [
            replace(song, id=f"{album.id}-{number}", appeal=song.appeal / 3)
            for number, song in enumerate(songs, 1)
        ]
