"""Fictional listeners, who play what suits their taste and rate some of it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from segue.demo.catalogue import Song
from segue.demo.genres import GENRES

LISTENERS = 600


class Listen(NamedTuple):
    listener: str
    song_id: str
    plays: int
    rating: int | None  # From 0 to 100, in whole stars.


def make_listens(seed: int, songs: list[Song], listeners: int = LISTENERS) -> Iterator[Listen]:
    random = np.random.default_rng(seed)
    tags = list(dict.fromkeys(tag for song in songs for tag in song.tags))
    weights = np.array([[song.tags.get(tag, 0) / 20 for tag in tags] for song in songs])
    _, artists = np.unique([song.artist.id for song in songs], return_inverse=True)
    genres = np.array([GENRES.index(song.artist.genre) for song in songs])
    exposure = np.array([song.artist.fame * song.appeal for song in songs])
    for number in range(1, listeners + 1):
        liking = (
            _genre_taste(random)[genres]
            + weights @ random.normal(0, 0.45, len(tags))
            + random.normal(0, 0.6, artists.max() + 1)[artists]
        )
        chances = exposure * np.exp(liking)
        count = min(int(random.lognormal(3.6, 0.5)) + 5, len(songs) // 3)
        heard = random.choice(len(songs), count, replace=False, p=chances / chances.sum())
        opinions = liking[heard] - liking[heard].mean() + random.normal(0, 0.7, count)
        stars = np.clip(np.round(3.9 + 0.65 * opinions), 1, 5).astype(int)
        plays = random.geometric(1 / stars**1.5)
        rated = random.random(count) < random.uniform(0.3, 0.9)
        for row, its_stars, its_plays, is_rated in zip(heard, stars, plays, rated, strict=True):
            rating = 25 * (int(its_stars) - 1) if is_rated else None
            yield Listen(f"listener-{number}", songs[row].id, int(its_plays), rating)


def _genre_taste(random: np.random.Generator) -> np.ndarray:
    """A home genre, some liking for those next door, and one from anywhere."""
    taste = np.zeros(len(GENRES))
    taste[[-1, 0, 1]] = random.uniform(0, 2), 3.5, random.uniform(0, 2)
    taste[random.integers(len(GENRES))] += 1
    return np.roll(taste, random.integers(len(GENRES)))
