import io

import av
import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import Http404

from catalog.audio import mastering
from catalog.audio.clips import clip_of
from catalog.audio.scanning import scan_folder
from catalog.audio.serving import serve_clip
from catalog.models import Song
from tests.factories import make_song
from tests.music import RATE, tune, write_music


def decoded(clip):
    with av.open(io.BytesIO(clip)) as container:
        assert not container.metadata
        return np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)])


def test_long_songs_give_thirty_seconds_in_as_many_bytes_with_no_names(tmp_path):
    files = [
        write_music(tmp_path / name, tune(seconds, seconds), title="Giveaway")
        for name, seconds in [("a.wav", 31), ("b.flac", 45)]
    ]
    one, other = map(mastering.render_clip, files)
    assert len(one) == len(other)
    assert b"Giveaway" not in one + other
    assert decoded(one).shape[1] / mastering.RATE == pytest.approx(30, abs=0.1)


@pytest.mark.parametrize(
    "samples",
    [
        tune(1, 5) / 200,
        np.clip(tune(2, 5) * 30, -1, 1),
        np.where(np.arange(5 * RATE) % RATE == 900, 1, tune(3, 5) / 30),
    ],
    ids=["quiet", "crushed", "peaky"],
)
def test_every_clip_is_as_loud_and_none_clips(tmp_path, samples):
    heard = decoded(mastering.render_clip(write_music(tmp_path / "a.wav", samples)))
    assert mastering.loudness(heard) == pytest.approx(-18, abs=0.5)
    assert np.abs(heard).max() < 0.95


def test_a_clip_is_kept_until_its_audio_changes(music, django_capture_on_commit_callbacks):
    file = write_music(music / "a.flac", 1, title="One")
    scan_folder(music)
    song = Song.objects.get().pk
    first = clip_of(song)
    write_music(file, 1, title="One", genre="Folk")
    scan_folder(music)
    assert clip_of(song) == first
    write_music(file, 2, title="One")
    with django_capture_on_commit_callbacks(execute=True):
        scan_folder(music)
    assert not default_storage.exists(first)
    second = clip_of(song)
    default_storage.delete(second)
    assert default_storage.exists(clip_of(song))


def test_a_song_with_no_readable_file_has_no_clip(music, rf):
    file = write_music(music / "a.wav", 1)
    scan_folder(music)
    file.unlink()
    assert clip_of(Song.objects.get().pk) is None
    assert clip_of(make_song("Unheard").pk) is None
    with pytest.raises(Http404):
        serve_clip(rf.get("/"), None)


@pytest.mark.parametrize(
    ("asked", "status", "span", "body"),
    [
        ("", 200, None, b"0123456789"),
        ("bytes=0-1", 206, "0-1", b"01"),
        ("bytes=4-4", 206, "4-4", b"4"),
        ("bytes=7-", 206, "7-9", b"789"),
        ("bytes=8-999", 206, "8-9", b"89"),
        ("bytes=-2", 206, "8-9", b"89"),
        ("bytes=10-", 416, "*", b""),
        ("bytes=-0", 416, "*", b""),
        ("bytes=5-2", 200, None, b"0123456789"),
        ("bytes=0-1,4-5", 200, None, b"0123456789"),
    ],
)
def test_ranges_are_served_with_no_telling_header(rf, asked, status, span, body):
    name = default_storage.save("clips/a.mp3", ContentFile(b"0123456789"))
    response = serve_clip(rf.get("/", headers={"Range": asked}), name)
    assert (response.status_code, response.content) == (status, body)
    assert response.get("Content-Range") == (span and f"bytes {span}/10")
    assert set(response.headers) - {"Content-Range"} == {
        *("Content-Type", "Content-Length", "Accept-Ranges", "Cache-Control")
    }
