import numpy as np
import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command
from django.utils import timezone

from catalog.models import Album, AudioFile, Song
from listening.models import Ballot, Study
from segue.demo import filling
from segue.demo.catalogue import make_catalogue
from segue.demo.editor import USERNAME, editor_password
from segue.demo.filling import fill_home, is_filled
from similarity.lists import ListOptions, neighbor_lists
from similarity.models import Method, Run


@pytest.fixture(autouse=True)
def _own_home(settings, tmp_path):
    settings.SEGUE_HOME = tmp_path


def stop_at(step):
    def watcher(progress, now):
        if now == step:
            raise KeyboardInterrupt

    return watcher


def test_an_interrupted_start_recovers_into_a_whole_demo(transactional_db, monkeypatch):
    albums = make_catalogue(filling.SEED, artists_per_genre=2)
    genres = {song.id: song.artist.genre for album in albums for song in album.songs}
    monkeypatch.setattr(filling, "make_catalogue", lambda seed: albums)
    monkeypatch.setattr(filling, "STUDY_POOL", 20)
    with pytest.raises(KeyboardInterrupt):
        fill_home(stop_at("recording the music"))
    sound = Method.objects.get(slug="song-sound")
    # As a kill leaves it.
    Run.objects.create(method=sound, recipe={}, state="running", heartbeat=timezone.now())
    assert not is_filled()

    fill_home(stop_at(None))

    assert (Album.objects.count(), Song.objects.count()) == (len(albums), len(genres))
    assert AudioFile.playable().values("song").distinct().count() == len(genres)
    assert all(method.current.list_count for method in Method.objects.all())
    assert (Study.objects.all().inviting().count(), Ballot.objects.count()) == (1, 0)
    # The plain content score knows no tags, so it shows whether genres sound different.
    genre_of = {song.pk: genres[song.key] for song in Song.objects.all()}
    content, options = Method.objects.get(slug="song-content"), ListOptions(5, exact=True)
    lists = neighbor_lists(content, genre_of, options)
    alike = [genre_of[pk] is genre_of[entry.item_id] for pk, entries in lists for entry in entries]
    assert np.mean(alike) > 0.9

    fill_home(stop_at("writing the catalogue"))  # A second start does none of it again.


def test_the_editor_keeps_a_password_until_someone_changes_it(db, rf):
    password = editor_password()
    editor = authenticate(rf.get("/"), username=USERNAME, password=password)
    assert editor.is_staff and editor_password() == password
    editor.set_password("another")
    editor.save()
    assert editor_password() is None


def test_the_demo_never_fills_an_owners_home(db):
    with pytest.raises(CommandError, match="a home of its own"):
        call_command("demo", port=0)
    assert not Album.objects.exists()
