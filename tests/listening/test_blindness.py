"""Every response that a participant gets, on real audio files that differ in every telling way."""

import io
import re

import av
import numpy as np
import pytest

from catalog.audio.mastering import loudness
from catalog.models import Item

ADDRESS = re.compile(r"\b[0-9a-f]{24}\b")


@pytest.fixture
def study(opened, recorded):
    return opened(**recorded, attention_trials=1)


def test_nothing_before_the_vote_tells_methods_or_songs_apart(study, visitor):
    pages, addresses, headers, sounds = set(), [], set(), set()
    secrets = ["song-ratings", "song-tags", "Songs by", "andom", "attention", "/songs/", ".wav"]
    secrets += [str(study.seed), study.folder, "Secret tag"]
    for _ in range(3):
        someone = visitor(study)
        someone.get()
        someone.join()
        while trial := someone.participant.next_trial():
            query, clips = trial.query.stimulus, someone.clips()
            page = someone.get().text
            someone.get(f"{someone.url}results/")
            someone.get(f"{someone.url}results/ballots.csv")
            someone.vote(0, 1)  # Refused, with the page again.
            for clip in clips:
                whole = someone.get(clip)
                part = someone.get(clip, headers={"Range": "bytes=0-1"})
                assert (whole.status_code, part.status_code) == (200, 206)
                headers.add((*sorted(whole.headers.items()), *sorted(part.headers.items())))
                sounds.add(whole.content)
            someone.hear(clips)

            others = Item.objects.exclude(title=query.title).values_list("title", flat=True)
            for response in someone.responses:
                sent = response.serialize()
                assert [word for word in [*secrets, *others] if word.encode() in sent] == []
            addresses += ADDRESS.findall(page)
            page = page.replace(query.title, "").replace(query.artist, "")
            varying = r'csrfmiddlewaretoken" value="\w+|resume/\w+|Round \d|value="\d"|Next|Finish'
            pages.add(re.sub(varying, "", ADDRESS.sub("", page)))
            assert someone.vote(0, 1).status_code == 302
            someone.responses.clear()

    assert len(pages) == 1  # Whatever the order, the songs, or the kind of trial.
    assert len(addresses) == len(set(addresses)) == 3 * 3 * 8
    assert len({tuple(pair for pair in each if pair[0] != "Expires") for each in headers}) == 1
    assert len(sounds) == study.stimuli.count()
    levels = []
    for sound in sounds:
        with av.open(io.BytesIO(sound)) as file:
            assert file.metadata == file.streams[0].metadata == {}
            levels.append(loudness(np.hstack([each.to_ndarray() for each in file.decode()])))
    assert max(levels) - min(levels) < 1


def test_a_clip_address_works_only_in_its_own_trial(opened, visitor):
    study = opened(seconds_to_hear=0)
    someone, another = visitor(study).join(), visitor(study).join()
    clip = someone.clips()[1]
    assert "no-store" in someone.get(clip)["Cache-Control"]
    assert another.get(clip).status_code == visitor(study).get(clip).status_code == 404
    someone.vote(0, 1)
    assert someone.get(clip).status_code == 404


def test_a_trial_costs_the_same_queries_however_long_its_lists(
    opened, visitor, django_assert_num_queries
):
    for length in (1, 5):
        someone = visitor(opened(list_length=length)).join()
        with django_assert_num_queries(4):
            someone.get()
