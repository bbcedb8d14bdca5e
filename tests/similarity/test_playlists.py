import pytest

from similarity.models import Override
from similarity.playlists import make_playlist
from tests.factories import make_ratings, make_song, publish

pytestmark = pytest.mark.django_db


def titles(seeds, *length, slug="song-tags", **options):
    tracks = make_playlist(seeds, *length, method=publish(slug), **options)
    return [track.entry.item.title for track in tracks]


@pytest.fixture
def seeds():
    return [make_song("Jazz", "Owls", {"jazz": 20}), make_song("Rock", "Larks", {"rock": 20})]


def test_seeds_take_turns_whatever_their_scores_and_what_suits_both_leads(seeds):
    for n in (1, 2):
        make_song(f"J{n}", None, {"jazz": 20 - n})
        make_song(f"R{n}", None, {"rock": 9 - n})
    make_song("Both", None, {"jazz": 2, "rock": 2})
    assert titles(seeds) == ["Both", "J1", "R1", "J2", "R2"]
    assert titles(seeds, 2) == ["Both", "J1"]


def test_each_track_has_its_seed_and_its_reason(seeds):
    make_song("R", None, {"rock": 20})
    [track] = make_playlist(seeds, method=publish("song-tags"))
    assert (track.seed, track.entry.reason) == (seeds[1], "Shares rock")


def test_the_artists_of_all_seeds_can_be_left_out(seeds):
    make_song("Larks play jazz", "Larks", {"jazz": 20})
    make_song("Other", "Wrens", {"jazz": 10})
    assert titles(seeds) == ["Larks play jazz", "Other"]
    assert titles(seeds, same_artist=False) == ["Other"]


def test_the_whole_playlist_is_varied_and_repeats_no_seed(seeds):
    make_song("Rock (2011 Remaster)", "Larks", {"jazz": 20})
    for n in (1, 2):
        make_song(f"J{n}", "Wrens", {"jazz": 10 - n})
        make_song(f"R{n}", "Wrens", {"rock": 10 - n})
    assert sorted(titles(seeds)) == ["J1", "R1"]


def test_a_song_blocked_for_one_seed_does_not_return_through_another(seeds):
    both = make_song("Both", None, {"jazz": 20, "rock": 20})
    Override.objects.create(source=seeds[0], target=both, action="block")
    assert (titles(seeds), titles(seeds[1:])) == ([], ["Both"])


def test_no_track_rests_on_one_listener(seeds):
    shared, private = make_song("Shared"), make_song("Private")
    make_ratings("ana", dict.fromkeys([*seeds, shared, private], 100))
    make_ratings("ben", dict.fromkeys([*seeds, shared], 100))
    assert titles(seeds, slug="song-ratings") == ["Shared"]
