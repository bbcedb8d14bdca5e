from datetime import UTC, datetime

import pytest

from catalog import tagging
from catalog.merging import merge_artists, merge_items
from catalog.models import Album, Artist, AudioFile, Listener, Play, Rating, Revision, Song, TagVote
from tests.editing import import_rows, tags_of
from tests.factories import make_album, make_ratings, make_song

pytestmark = pytest.mark.django_db


def ratings_of(item):
    rows = item.ratings.values_list("listener__external_id", "value", "plays")
    return {listener: (value, plays) for listener, value, plays in rows}


def test_no_rating_is_lost_and_one_by_hand_beats_an_imported_one():
    winner, loser = make_song("Song"), make_song("Song (copy)")
    for name, kept, other in [
        ("both", {"value": 80, "plays": 1}, {"value": 20, "plays": 2}),
        ("played", {"plays": 3}, {"value": 40}),
        ("by hand", {"value": 80}, {"value": 10, "edited": True}),
        ("removed", {"edited": True}, {"value": 90}),
        ("only the copy", None, {"value": 0}),
    ]:
        listener = Listener.objects.create(external_id=name)
        for item, fields in ((winner, kept), (loser, other)):
            if fields:
                Rating.objects.create(item=item, listener=listener, **fields)
    merge_items(winner, loser)
    assert ratings_of(winner) == {
        "both": (80, 2),
        "played": (40, 3),
        "by hand": (10, 0),
        "removed": (None, 0),
        "only the copy": (0, 0),
    }
    assert ratings_of(loser) == {}


def test_the_winner_gets_plays_votes_ids_audio_and_missing_details():
    winner = make_song("Song", tags={"rock": 5, "pop": 9}, year=1999)
    loser = make_song("Copy", tags={"rock": 12, "jazz": 3}, year=2005, license="CC BY")
    listener, rock = make_ratings("ann", {}), tagging.tag_named("rock")
    for item, day in [(winner, 1), (loser, 1), (loser, 2)]:
        Play.objects.create(
            item=item, listener=listener, played_at=datetime(2020, 1, day, tzinfo=UTC)
        )
        TagVote.objects.get_or_create(item=item, listener=listener, tag=rock)
        Rating.objects.update_or_create(item=item, listener=listener, defaults={"plays": 1})
    loser.outside_ids.create(value="spotify:track:1")
    AudioFile.objects.create(song=loser, path="/music/copy.ogg")
    before = Revision.numbers()
    merge_items(winner, loser)
    winner.refresh_from_db()
    assert tags_of(winner) == {"rock": 12, "pop": 9, "jazz": 3}
    parts = winner.timed_plays, winner.tag_votes, winner.outside_ids, winner.audio_files
    assert [rows.count() for rows in parts] == [2, 1, 1, 1]
    assert ratings_of(winner) == {"ann": (None, 2)}
    assert (winner.year, winner.license) == (1999, "CC BY")
    assert all(Revision.numbers()[name] > number for name, number in before.items())


def test_losers_are_hidden_and_point_straight_at_the_last_winner():
    a, b, c = (make_album(title) for title in "abc")
    merge_items(b, a)
    merge_items(c, b)
    assert set(Album.objects.filter(hidden=True, merged_into=c)) == {a, b}
    for winner, loser in [(a, c), (c, c), (c, make_song("Song"))]:
        with pytest.raises(ValueError, match="merged"):
            merge_items(winner, loser)


def test_merged_albums_list_each_song_once():
    winner, loser = make_album("Album", "Band"), make_album("Album (copy)", "Band")
    kept = make_song("One", "Band", {"rock": 10}, album=winner)
    make_ratings("ann", {make_song("ONE", "Band", {"rock": 20}, album=loser): 90})
    make_song("Bonus", "Band", {"jazz": 20}, album=loser)
    for album, artist in ((winner, "Guest"), (loser, "Other guest")):
        make_song("Interlude", artist, album=album)
    merge_items(winner, loser)
    titles = sorted(song.title for song in winner.songs.visible())
    assert titles == ["Bonus", "Interlude", "Interlude", "One"]
    assert ratings_of(kept) == {"ann": (90, 0)}
    assert tags_of(winner) == {"rock": 10, "jazz": 10}


def test_a_merged_song_leaves_its_own_albums_tags():
    first, second = make_album("First"), make_album("Second")
    winner, loser = (
        make_song("Song", album=first),
        make_song("Song", tags={"rock": 8}, album=second),
    )
    merge_items(winner, loser)
    assert (tags_of(first), tags_of(second)) == ({"rock": 8}, {})


@pytest.mark.parametrize("with_ids", [True, False])
def test_duplicates_do_not_return_with_the_next_import(with_ids):
    rows = [
        {"artist": artist, "album": album, "song": "Song", "listener": listener, "rating": 80.0}
        | ({"artist_id": artist, "album_id": album, "song_id": listener} if with_ids else {})
        for artist, album, listener in [("The Band", "Album", "ann"), ("Band", "Albumm", "bob")]
    ]
    import_rows(*rows)
    merge_artists(Artist.objects.get(name="The Band"), Artist.objects.get(name="Band"))
    merge_items(Album.objects.get(title="Album"), Album.objects.get(title="Albumm"))
    import_rows(*rows)
    song = Song.objects.visible().get()
    assert (song.album, song.artist) == (
        Album.objects.visible().get(),
        Artist.objects.get(merged_into=None),
    )
    assert ratings_of(song) == {"ann": (80, 0), "bob": (80, 0)}
    assert Rating.objects.count() == 2


def test_the_same_files_change_nothing_after_a_merge():
    weights = [("1", "rap", 18.0), ("1", "hip-hop", 6.0), ("1", "dub", 2.0), ("2", "dub", 9.0)]
    heard = [("1", "ann", 80.0, 2), ("2", "ann", None, 3), ("2", "bob", None, 1)]

    def import_both():
        import_rows(*({"album_id": a, "tag": t, "weight": w} for a, t, w in weights))
        import_rows(
            *({"album_id": a, "listener": n, "rating": r, "plays": p} for a, n, r, p in heard)
        )

    import_both()
    winner, loser = Album.objects.order_by("key")
    tagging.merge_tags(tagging.tag_named("hip-hop"), tagging.tag_named("rap"))
    merge_items(winner, loser)
    merged = tags_of(winner), ratings_of(winner)
    assert merged == ({"hip-hop": 18, "dub": 9}, {"ann": (80, 3), "bob": (None, 1)})
    import_both()
    assert (tags_of(winner), ratings_of(winner)) == merged
