import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import merging
from catalog.importing.report import BadRowsError
from catalog.models import Album, Artist, AudioFile, Item, Song
from tests.catalog.importing.catalogue import albums, edit, ratings, songs, write

pytestmark = pytest.mark.django_db
MBID, OTHER_MBID = (f"00000000-0000-4000-8000-00000000000{n}" for n in (1, 2))
FERRY = {"artist": "Zoé", "song": "Ferry"}


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (FERRY, {"artist": "ZOE\u0301", "song": " ferry "}, True),
        (FERRY, FERRY | {"album": "Nuit"}, True),
        (FERRY, FERRY | {"song_id": "1"}, True),
        (FERRY, FERRY | {"song": "Ferry (live)"}, False),
        (FERRY, FERRY | {"artist": "Ana"}, False),
        (FERRY | {"album": "Nuit"}, FERRY | {"album": "Live"}, False),
        (FERRY | {"song_id": "1"}, {"song_id": "1", "song": "Bac"}, True),
        (FERRY | {"song_id": "1"}, FERRY | {"song_id": "01"}, False),
        (FERRY | {"song_mbid": MBID}, {"song": "Bac", "song_mbid": MBID}, True),
        (FERRY | {"song_mbid": MBID}, FERRY | {"song_mbid": OTHER_MBID}, False),
        (FERRY | {"isrc": "ZZAAA2300001"}, {"song": "Bac", "isrc": "zzaaa2300001"}, True),
        ({"song_id": "1", "song_mbid": MBID}, {"song_id": "2", "song_mbid": MBID}, False),
        (FERRY | {"song_uri": "spotify:track:1"}, {"song_uri": "spotify:track:1"}, True),
        (FERRY | {"song_uri": "spotify:track:1"}, FERRY | {"song_uri": "spotify:track:2"}, False),
        (FERRY | {"artist_id": "1"}, FERRY | {"artist_id": "2"}, False),
        ({"artist": "A", "album": "Hits"}, {"artist": "B", "album": "Hits"}, False),
        ({"album_id": "1"}, {"song_id": "1"}, False),
    ],
)
def test_which_rows_are_one_item(one, other, same, together):
    for rows in ((one, other), (other, one)):
        Item.objects.all().delete()
        items = write(*rows).items if together else [write(row).items[0] for row in rows]
        assert (items[0] == items[1]) == same


def test_the_order_of_rows_decides_nothing():
    rows = [
        *(FERRY | {"song_mbid": mbid, "album": "Nuit"} for mbid in (MBID, OTHER_MBID)),
        *({"artist_id": n, "artist": "Twin", "album": "Hits"} for n in "12"),
        {"artist": "Ana", "song": "Tide"},
        {"artist": "Ana", "song": "Tide", "album": "Sea"},
        {"artist": "Ana", "album": "Sea", "album_id": "sea"},
    ]
    results = set()
    for seed in range(8):
        Item.objects.all().delete()
        write(*random.Random(seed).sample(rows, len(rows)))
        results.add(frozenset(Item.objects.values_list("key", "mbid", "artist__external_id")))
    assert len(results) == 1
    assert len(results.pop()) == 7


def test_a_song_that_learns_its_album_gets_the_key_it_would_have_had():
    write(FERRY)
    write(FERRY | {"album": "Nuit"})
    assert Song.objects.get().key == "zoé / nuit / ferry"


def test_an_ambiguous_row_is_reported():
    write(FERRY | {"album": "Nuit"}, FERRY | {"album": "Live"})
    with pytest.raises(BadRowsError, match=r"row 1, column song: “Ferry” fits 2 songs \(on "):
        write(FERRY)


def test_namesakes_are_told_apart_by_their_titles_or_else_reported():
    write(*({"artist_id": n, "artist": "Twin", "album": f"Hits {n}"} for n in "12"))
    assert write({"artist": "Twin", "album": "Hits 2"}).report.counts["albums"].unchanged == 1
    with pytest.raises(BadRowsError, match="fits 2 artists"):
        write({"artist": "Twin", "album": "New"})


def test_a_title_alone_finds_its_item_but_an_empty_artist_does_not():
    [hits] = write({"artist": "A", "album": "Hits"}).items
    assert write({"album": "hits"}).items[0] == hits
    assert write({"album": "hits", "artist": None}).items[0] != hits


def test_a_history_finds_a_song_on_its_compilation():
    write(FERRY | {"album": "Coast", "album_artist": "Various Artists"})
    write(FERRY | {"album": "Coast", "listener": "ana"})
    assert (len(songs()), albums()) == (1, [("Various Artists", "Coast")])


def test_an_album_with_an_id_takes_the_artist_of_most_of_its_songs():
    artists = {"A": ["Zoé feat. Ana", "Zoé", "Zoé"], "B": ["Zoé", "Ana"]}
    rows = [
        {"album_id": album, "artist": name, "song": f"Song {n}"}
        for album, names in artists.items()
        for n, name in enumerate(names)
    ]
    for _ in range(2):
        write(*rows)
        assert albums() == [("Various Artists", "B"), ("Zoé", "A")]


def test_untitled_tracks_of_one_album_stay_apart():
    rows = [FERRY | {"album": "Nuit", "track_number": n} for n in (1, 2)]
    first = write(*rows).items.to_list()
    assert len(set(first)) == 2
    assert write(*rows[::-1]).items.to_list() == first[::-1]


def test_a_recording_of_its_own_joins_no_song_that_has_audio():
    [silent] = write(FERRY).items
    first, second = write(*[FERRY | {"own_audio": True}] * 2).items
    assert first == silent != second
    for song in (first, second):
        AudioFile.objects.create(song_id=song, path=str(song))
    assert write(FERRY | {"own_audio": True}).items[0] not in (first, second)


def test_only_the_owners_id_renames():
    write(FERRY | {"song_id": "1", "song_mbid": MBID})
    write({"song": "Bac", "artist": "Z", "song_mbid": MBID})
    assert (songs(), Artist.objects.count()) == ([("Zoé", None, "Ferry")], 1)
    write({"song": "Bac", "song_id": "1"})
    assert Song.objects.values_list("title", "name_key", "search_key").get() == (
        "Bac",
        "bac",
        "bac",
    )


@pytest.mark.parametrize("ids", [{}, {"song_id": "1", "album_id": "1"}])
def test_edited_names_survive_and_still_match(ids):
    row = FERRY | {"album": "Nuit", "year": 1999} | ids
    write(row)
    edit(Song.objects.get(), title="The Ferry", year=2001)
    edit(Album.objects.get(), title="Nuit Claire")
    edit(Artist.objects.get(), name="Zoé Marchand")
    write(row)
    assert songs() == [("Zoé Marchand", "Nuit Claire", "The Ferry")]
    assert (Song.objects.get().year, Album.objects.count(), Artist.objects.count()) == (2001, 1, 1)


@pytest.mark.parametrize("by_id", [True, False])
def test_a_merged_duplicate_does_not_return(by_id):
    rows = [FERRY | {"album": "Nuit"}, {"artist": "Zoe", "song": "Fery", "album": "Nuits"}]
    if by_id:
        rows = [
            row | dict.fromkeys(["song_id", "album_id", "artist_id"], row["song"]) for row in rows
        ]
    write(*rows)
    merging.merge_artists(Artist.objects.get(name="Zoé"), Artist.objects.get(name="Zoe"))
    for winner, loser in (("Nuit", "Nuits"), ("Ferry", "Fery")):
        merging.merge_items(Item.objects.get(title=winner), Item.objects.get(title=loser))
    write(rows[1] | {"listener": "ana", "rating": 80})
    assert (songs(), albums()) == ([("Zoé", "Nuit", "Ferry")], [("Zoé", "Nuit")])
    assert ratings() == {("ana", "Ferry"): (80, 0)}


def test_a_small_write_scans_no_table():
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL rightly scans tables as small as a test's.")
    ids = {"song_id": "1", "artist_id": "1", "song_mbid": MBID, "isrc": "ZZAAA2300001"}
    row = FERRY | {"album": "Nuit", "song_uri": "x:1", "listener": "ana", "plays": 1, "tag": "a"}
    write(row)
    with CaptureQueriesContext(connection) as queries:
        write(row | ids)
    with connection.cursor() as cursor:
        for query in (query["sql"] for query in queries if "json_each" in query["sql"]):
            steps = [step[3] for step in cursor.execute(f"EXPLAIN QUERY PLAN {query}")]
            assert not [s for s in steps if "SCAN catalog" in s or s.endswith("(kind=?)")], query
