from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from segue.demo.catalogue import make_catalogue
from segue.demo.composing import SECONDS, compose
from segue.demo.genres import GENRES
from segue.demo.instruments import RATE
from segue.demo.listeners import make_listens
from segue.demo.tables import tables_of


@pytest.fixture(scope="module")
def songs():
    return [song for album in make_catalogue(1) for song in album.songs]


def test_a_seed_always_gives_the_same_tables_and_another_seed_does_not():
    first, again, other = (list(tables_of(make_catalogue(seed, 2), seed)) for seed in (1, 1, 2))
    assert all(a.equals(b) for a, b in zip(first, again, strict=True))
    assert not any(a.equals(b) for a, b in zip(first, other, strict=True))


def test_a_songs_genre_is_among_its_heavy_tags(songs):
    assert all(song.tags["genre", song.artist.genre.name] >= 13 for song in songs)


def test_listeners_keep_mostly_to_a_genre_and_rate_it_higher(songs):
    genres = {song.id: song.artist.genre.name for song in songs}
    listens = list(make_listens(1, songs, listeners=50))
    counts = Counter((each.listener, genres[each.song_id]) for each in listens)
    home = {listener: genre for (listener, genre), _ in reversed(counts.most_common())}
    ratings = {True: [], False: []}
    for each in listens:
        if each.rating is not None:
            ratings[home[each.listener] == genres[each.song_id]].append(each.rating)
    assert len(ratings[True]) > len(ratings[False])
    assert np.mean(ratings[True]) > np.mean(ratings[False]) + 10


def test_copies_of_a_recording_have_one_tune_and_other_songs_have_their_own(songs):
    remaster = next(song for song in songs if "Remaster" in song.title)
    original = next(song for song in songs if song.isrc == remaster.isrc)
    assert original.id != remaster.id and np.array_equal(compose(original), compose(remaster))
    assert not any(np.allclose(a, b) for a, b in combinations(map(compose, songs[:3]), 2))


@pytest.mark.parametrize("genre", GENRES, ids=lambda genre: genre.name)
def test_a_piece_sounds_throughout_without_clipping_and_fades_out(songs, genre):
    samples = compose(next(song for song in songs if song.artist.genre is genre))
    seconds = np.sqrt((samples.reshape(SECONDS, RATE) ** 2).mean(axis=1))
    assert np.abs(samples).max() < 1 and seconds[:-1].min() > 0.02 and samples[-1] == 0
