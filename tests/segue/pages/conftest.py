import wave
from types import SimpleNamespace

import numpy as np
import pytest

from catalog.models import AudioFile
from similarity.models import Method, Place, Placement
from tests.factories import make_album, make_ratings, make_song, publish


@pytest.fixture
def give_audio(tmp_path):
    def give(song, seconds=2):
        path = tmp_path / f"private-path-{song.pk}.wav"
        tone = 9000 * np.sin(np.arange(seconds * 16_000) * 0.2)
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            file.writeframes(tone.astype("<i2").tobytes())
        return AudioFile.objects.create(song=song, path=str(path))

    return give


@pytest.fixture
def stock_shop(db):
    """Make an album with `size` of everything around it, and publish every list on the site."""

    def stock(size=3, name=lambda plain: plain):
        jazz = {name("jazz"): 20}
        album = make_album(name("Café Tide"), name("The Owls"), jazz, external_id="tide/1")
        songs = [
            make_song(name(f"Wave {n}"), album.artist, jazz, album=album, track_number=n)
            for n in range(1, size + 1)
        ]
        similar, related, followers = [], [], []
        for n in range(1, size + 1):
            tags = {name("jazz"): 20 - n, name(f"mood {n}"): 5}
            similar.append(make_album(name(f"Similar {n}"), name(f"Band {n}"), tags))
            related.append(make_album(name(f"Related {n}"), name(f"Group {n}")))
            followers.append(
                make_song(name(f"Follower {n}"), related[-1].artist, jazz, album=similar[-1])
            )
        for listener in ("listener-ana", "listener-ben"):
            liked = dict.fromkeys([album, *related, songs[0], *followers], 100)
            make_ratings(listener, liked | dict.fromkeys(similar, 0))
        slugs = "album-tags", "album-ratings", "song-ratings"
        for place, slug in zip(Place, slugs, strict=True):
            Placement.objects.filter(place=place).update(method=Method.objects.get(slug=slug))
            publish(slug)
        return SimpleNamespace(
            album=album, songs=songs, similar=similar, related=related, followers=followers
        )

    return stock


@pytest.fixture
def shop(stock_shop):
    return stock_shop()


@pytest.fixture
def visitor(django_user_model):
    return django_user_model.objects.create_user("mira", password="a long tune")
