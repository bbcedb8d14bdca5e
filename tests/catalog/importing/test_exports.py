"""The files in inputs/ are made up, with the headers and quirks of real ones."""

import json

import pytest
from django.core.management import call_command

from catalog.models import Album, Artist, Song, Tag
from catalog.models.jobs import JobError
from similarity.lists import ListOptions, neighbors
from tests.catalog.importing.catalogue import INPUTS, albums, ratings, songs, weights
from tests.factories import publish


def scores(slug, source):
    return {
        e.item_id: e.score for e in neighbors(publish(slug), source.pk, ListOptions(exact=True))
    }


def test_the_worked_example_gives_its_scores(load):
    load(INPUTS / "worked-example.csv")
    a, b = Album.objects.order_by("key")
    assert scores("album-tags", a) == {b.pk: pytest.approx(-2.844211, abs=1e-4)}
    assert scores("album-tags", b) == {a.pk: pytest.approx(-0.402737, abs=1e-4)}


def test_three_listeners_give_their_scores(load):
    load(INPUTS / "three-listeners.csv", scale="0-5")
    s1, _, s3 = Song.objects.order_by("key")
    assert ratings()["jazz", "s2"] == (0, 0)
    assert scores("song-ratings", s1) == {s3.pk: pytest.approx(1)}


def test_an_editors_sheet(load):
    load(INPUTS / "editor-sheet.csv")
    assert albums() == [("NA", "Stone; Glass"), ("Zoé Marchand", "Nuit Claire"), ("Берег", "Север")]
    assert weights("Nuit Claire") == {"Hip-Hop": 18.5}
    assert weights("Stone; Glass") == {"Hip-Hop": 20, "1967": 4.25}
    assert Tag.objects.count() == 3


def test_lastfm_scrobbles(load):
    for _ in range(2):
        load(INPUTS / "lastfm-scrobbles.csv", listener="ana")
    plays = {title: plays for (_, title), (_, plays) in ratings().items()}
    assert plays == {"Low Tide": 2, "Breakwater": 1, "Ferry": 1}
    assert ("Zoé Marchand", None, "Ferry") in songs()


def test_a_spotify_history(load, capsys):
    report = load(INPUTS / "spotify-history.json", listener="ana")
    assert ratings() == {("ana", "Low Tide"): (None, 1)}
    assert songs() == [("Salt & Wire", "Harbour Lights", "Low Tide")]
    call_command("dumpdata", "catalog", "--all")
    stored = capsys.readouterr().out
    assert "Low Tide" in stored
    assert "192.0.2.7" not in stored + json.dumps(report.as_dict())


def test_a_short_spotify_history(load):
    play = {"endTime": "2023-11-20 08:00", "artistName": "Zoé", "trackName": "Ferry"}
    history = [play | {"msPlayed": 30_000}, play | {"trackName": "Skipped", "msPlayed": 29_999}]
    load(json.dumps(history), name="StreamingHistory0.json", listener="ana")
    assert ratings() == {("ana", "Ferry"): (None, 1)}


def test_a_listenbrainz_history(load):
    load(INPUTS / "listenbrainz.jsonl", listener="ana")
    assert ratings() == {("ana", "Low Tide"): (None, 1), ("ana", "Ferry"): (None, 1)}
    song = Song.objects.get(title="Low Tide")
    assert (song.mbid, song.isrc) == ("00000000-0000-4000-8000-000000000001", "ZZAAA2300001")
    assert (song.album.mbid[-1], song.duration) == ("2", 201)


def test_a_rateyourmusic_export(load):
    load(INPUTS / "rateyourmusic.csv", listener="ana")
    assert {artist for artist, _ in albums()} == {"The Lantern Club", "Salt & Wire", "밤산책"}
    assert ratings() == {("ana", "Second Wind"): (80, 0), ("ana", "Harbour Lights"): (100, 0)}


def test_an_exportify_playlist(load):
    load(INPUTS / "exportify.csv")
    assert albums() == [("Various Artists", "Coastal Sounds")]
    assert dict(Song.objects.values_list("artist__name", "isrc")) == {
        "Salt & Wire": "ZZAAA2400001",
        "Zoé Marchand": "ZZAAA2400002",
    }
    assert Album.objects.get().year == 2024
    assert Artist.objects.get(is_nobody=True).name == "Various Artists"


def test_three_histories_of_one_song_meet(load):
    names = "lastfm-scrobbles.csv", "spotify-history.json", "listenbrainz.jsonl"
    for name in names:
        load(INPUTS / name, listener="ana")
    assert len(songs()) == 3
    assert ratings()["ana", "Low Tide"] == (None, 4)


def test_a_history_asks_whose_it_is(load):
    with pytest.raises(JobError, match="--listener NAME"):
        load(INPUTS / "lastfm-scrobbles.csv")


def test_jamendo_rows_have_a_column_for_each_tag_and_add_up_over_files(load):
    header = "TRACK_ID\tARTIST_ID\tALBUM_ID\tPATH\tDURATION\tTAGS\r\n"
    load(
        f"{header}t1\ta1\tb1\t1/1.mp3\t60.5\tgenre---jazz\r\n"
        "t2\ta1\tb1\t1/2.mp3\t61\tgenre---jazz\tgenre---folk\tgenre---pop\r\n",
        f"{header}t1\ta1\tb1\t1/1.mp3\t60.5\tmood/theme---calm\r\n",
    )
    assert weights("b1") == {"jazz": 20, "folk": 10, "pop": 10, "calm": 10}
    assert Tag.objects.get(name="calm").kind == "mood/theme"
    assert albums() == [("a1", "b1")]
    load("album_id,album,artist_id,artist\nb1,Nuit,a1,Zoé\n")
    assert songs() == [("Zoé", "Nuit", "t1"), ("Zoé", "Nuit", "t2")]
