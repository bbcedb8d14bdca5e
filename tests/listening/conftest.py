"""A small catalogue with ratings, tags and clips, and visitors who take part over HTTP."""

import re
from datetime import timedelta
from random import Random
from uuid import uuid4

import av
import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import F
from django.test import Client

from catalog.models import (
    Artist,
    AudioFile,
    Input,
    Listener,
    Rating,
    Revision,
    Song,
    Tag,
    TagWeight,
)
from listening.models import Hearing, Participant, PlaylistTest
from listening.preparing.states import prepare_now
from similarity.models import Method


@pytest.fixture
def songs(db):
    """Twelve jazz and twelve rock songs, two an artist. Each genre's fans like most of it."""
    chance, made = Random(1), []
    tags = [Tag.objects.create(name=name) for name in ("jazz", "rock", "calm", "dark", "warm")]
    artists = [Artist.objects.create(name=f"Band {number:02}") for number in range(12)]
    for number in range(24):
        names = {"title": f"Tune {number:02}", "artist": artists[number // 2]}
        song = Song.objects.create(**names, license="CC BY 4.0")
        weights = {tags[number // 12]: 20, tags[2 + number % 3]: 1 + number % 7}
        TagWeight.objects.bulk_create(
            TagWeight(item=song, tag=tag, imported=weight) for tag, weight in weights.items()
        )
        clip = default_storage.save("clips/a.mp3", ContentFile(song.title.encode()))
        AudioFile.objects.create(song=song, path=f"/absent/{number}.wav", clip=clip)
        made.append(song)
    for number in range(16):
        listener = Listener.objects.create(external_id=f"listener {number}")
        liked = chance.sample(made[12 * (number % 2) :][:12], 10)
        Rating.objects.bulk_create(
            Rating(item=song, listener=listener, value=chance.choice([75, 100])) for song in liked
        )
    Revision.bump(Input.RATINGS)
    return made


@pytest.fixture
def recorded(songs, tmp_path):
    """Settings for a study of six songs whose real files differ in length, level and tags."""
    AudioFile.objects.all().delete()
    for number, song in enumerate(songs[:12:2]):
        path, rate = tmp_path / f"{song.title}.wav", (8000, 22050)[number % 2]
        times = np.arange(rate * (5 + 8 * number)) / rate
        tone = np.sin(2 * np.pi * (200 + 90 * number) * times) * 30_000 / 3**number
        frame = av.AudioFrame.from_ndarray(tone.astype(np.int16)[None], "s16", "mono")
        frame.sample_rate = rate
        with av.open(path, "w") as file:
            file.metadata.update(title=song.title, comment="Secret tag")
            stream = file.add_stream("pcm_s16le", rate, layout="mono")
            file.mux([*stream.encode(frame), *stream.encode()])
        AudioFile.objects.create(song=song, path=str(path))
    return {"list_length": 2, "pool_tag": Tag.objects.get(name="jazz")}


@pytest.fixture
def draft(songs):
    def make(methods=("song-ratings", "song-tags"), queries=(), **settings):
        usual = {"title": "A test", "list_length": 3, "trial_count": 2, "query_count": 4}
        study = PlaylistTest.objects.create(**usual | settings)
        study.methods.set(Method.objects.filter(slug__in=methods))
        study.chosen_queries.set(queries)
        return study

    return make


@pytest.fixture
def opened(draft):
    def make(**settings):
        study = draft(**settings)
        prepare_now(study, opens=True)
        return study

    return make


class Visitor:
    """A browser with no script. It keeps every response that it gets."""

    def __init__(self, study, client=None):
        self.study, self.client, self.responses = study, client or Client(), []
        self.url = study.get_absolute_url()

    def get(self, url=None, **options):
        self.responses.append(self.client.get(url or self.url, **options))
        return self.responses[-1]

    def post(self, url, data=None, **options):
        self.responses.append(self.client.post(url, data, **options))
        return self.responses[-1]

    def join(self, liking="yes", door="join/", **options):
        form = {"ticket": uuid4(), "liking": liking, "consent": "on"}
        self.post(self.url + door, form, **options)
        return self

    @property
    def participant(self):
        cookie = self.client.cookies.get("rehearsal") or self.client.cookies["participant"]
        return Participant.objects.get(token=cookie.value)

    def clips(self):
        return re.findall(r'data-clip="(.+?)"', self.get().text)

    def ballot_url(self):
        return re.search(r'action="(\S+/ballots/\S+)"', self.get().text)[1]

    def hear(self, clips, seconds=5):
        for clip in clips:
            self.get(clip)
        mine = Hearing.objects.filter(trial__participant=self.participant)
        mine.update(sent_at=F("sent_at") - timedelta(seconds=seconds))
        for clip in clips:
            self.post(clip, {"seconds": seconds})

    def vote(self, most, least):
        """Vote for arms by index, wherever they stand."""
        trial = self.participant.next_trial()
        letters = dict(zip(trial.order, trial.letters, strict=True))
        url = f"{self.url}ballots/{trial.address()}/"
        return self.post(url, {"most": letters[most], "least": letters[least]})


@pytest.fixture
def visitor():
    return Visitor
