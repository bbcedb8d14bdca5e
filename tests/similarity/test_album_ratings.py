import pytest

from catalog.models import Item, Listener, Rating
from similarity.snapshots import take_snapshot
from tests.factories import make_album, make_song

pytestmark = pytest.mark.django_db
PLAYED, NOTHING = {"plays": 9}, {}


@pytest.mark.parametrize(
    ("of_album", "of_songs", "expected"),
    [
        ({"value": 10}, [{"value": 100}], [10]),
        ({"value": 0, "plays": 9}, [PLAYED], [0]),
        (NOTHING, [{"value": 100}, {"value": 10}, PLAYED, NOTHING], [60]),
        (PLAYED, [{"value": 0}], [0]),
        (PLAYED, [], [70]),
        (NOTHING, [NOTHING], []),
    ],
)
def test_an_album_has_its_own_rating_or_else_the_mean_over_its_songs(of_album, of_songs, expected):
    listener, album = Listener.objects.create(external_id="ana"), make_album("Album")
    Rating.objects.create(listener=listener, item=album, **of_album)
    for fields in of_songs:
        Rating.objects.create(listener=listener, item=make_song("Song", album=album), **fields)
    assert take_snapshot("album", ["ratings"]).ratings.data.tolist() == expected


def test_a_hidden_song_counts_for_neither_level():
    listener, album = Listener.objects.create(external_id="ana"), make_album("Album")
    for title, value in [("Hidden", 0), ("Shown", 100 / 3)]:
        Rating.objects.create(listener=listener, item=make_song(title, album=album), value=value)
    Item.objects.filter(title="Hidden").update(hidden=True)
    for level in ("album", "song"):
        ratings = take_snapshot(level, ["ratings"]).ratings
        assert ratings.toarray().tolist() == [[pytest.approx(100 / 3, abs=1e-5)]]
