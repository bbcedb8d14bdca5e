import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import merging, tagging
from catalog.hiding import set_hidden
from catalog.models import Artist, AudioFile, OutsideId, Tag
from tests.factories import make_album, make_song

MBID = "0f3b6c2e-1a4d-4c8e-9b7a-5d2e8f1c3a90"


@pytest.fixture
def tide(db):
    bjork = Artist.objects.create(name="Björn Vale", external_id="ar-1", mbid=MBID)
    album = make_album("Low Tide", bjork, {"Hip-Hop": 20, "calm": 5}, external_id="007", year=1999)
    make_song("Ebb", bjork, album=album, external_id="s2", track_number=2, isrc="ZZAAA2400001")
    flow = make_song("Flow", bjork, {"calm": 9}, album=album, track_number=1, mbid=MBID)
    OutsideId.objects.create(item=flow, value="spotify:track:1")
    other = make_album("Another", "Other", {"rock": 20}, external_id="7", year=2010)
    make_song("Ebb", "Other", album=other, external_id="s3")
    make_album("Undated")
    return album


def test_an_album_has_its_tags_heaviest_first_and_its_songs_in_order(api, tide):
    album = api.read(f"albums/{tide.pk}/")
    assert (album["title"], album["external_id"], album["mbid"]) == ("Low Tide", "007", None)
    assert album["artist"] == {"id": tide.artist_id, "external_id": "ar-1", "name": "Björn Vale"}
    assert [(tag["name"], tag["weight"]) for tag in album["tags"]] == [("Hip-Hop", 20), ("calm", 5)]
    assert [song["title"] for song in album["songs"]] == ["Flow", "Ebb"]
    song = api.read(f"songs/{album['songs'][0]['id']}/")
    assert song["album"] == {"id": tide.pk, "external_id": "007", "title": "Low Tide"}
    assert song["outside_ids"] == ["spotify:track:1"]


@pytest.mark.parametrize(
    ("path", "query", "found"),
    [
        ("albums/", {"external_id": "007"}, ["Low Tide"]),
        ("albums/", {"external_id": "s2"}, []),
        ("albums/", {"title": "LOW  tide", "artist_name": "björn vale"}, ["Low Tide"]),
        ("albums/", {"title": "Low Tide", "artist_name": "Other"}, []),
        ("albums/", {"artist_external_id": "ar-1"}, ["Low Tide"]),
        ("albums/", {"tag": "hiphop"}, ["Low Tide"]),
        ("albums/", {"year": 2010}, ["Another"]),
        ("albums/", {"year_min": 1999, "year_max": 2009}, ["Low Tide"]),
        ("albums/", {"search": "bjorn tid"}, ["Low Tide"]),
        ("albums/", {"ordering": "title"}, ["Another", "Low Tide", "Undated"]),
        ("albums/", {"ordering": "-year"}, ["Another", "Low Tide", "Undated"]),
        ("albums/", {"ordering": "year"}, ["Low Tide", "Another", "Undated"]),
        ("songs/", {"isrc": "zz-aaa-24-00001"}, ["Ebb"]),
        ("songs/", {"mbid": MBID.upper()}, ["Flow"]),
        ("songs/", {"outside_id": "spotify:track:1"}, ["Flow"]),
        ("songs/", {"title": "ebb"}, ["Ebb", "Ebb"]),
        ("songs/", {"title": "ebb", "album_title": "another"}, ["Ebb"]),
        ("songs/", {"album_external_id": "007"}, ["Ebb", "Flow"]),
        ("artists/", {"mbid": MBID}, ["Björn Vale"]),
        ("artists/", {"external_id": "ar-1"}, ["Björn Vale"]),
        ("artists/", {"name": "OTHER"}, ["Other"]),
        ("tags/", {"name": "hip hop"}, ["Hip-Hop"]),
        ("tags/", {"search": "roc"}, ["rock"]),
    ],
)
def test_things_are_found_by_ids_names_and_filters(api, tide, path, query, found):
    assert api.titles(path, **query) == found


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("year=soon", "year"),
        ("artist=99999999999999999999", "artist"),
        ("isrc=", "isrc"),
        ("isrc=%20", "isrc"),
        ("irsc=ZZAAA2400001", "irsc"),
        ("title=a&title=b", "title"),
        ("title=a%00", "title"),
        ("ordering=listener", "ordering"),
        ("page=0", "page"),
        ("page_size=501", "page_size"),
    ],
)
def test_a_bad_filter_is_named_and_never_passed_over(api, query, field):
    response = api.get(f"songs/?{query}")
    assert (response.status_code, list(response.json())) == (400, [field])


def test_pages_cover_everything_once(api, tide):
    first = api.read("albums/", page_size=2)
    second = api.get(first["next"]).json()
    titles = [album["title"] for album in first["results"] + second["results"]]
    assert (titles, first["count"], second["next"]) == (["Low Tide", "Another", "Undated"], 3, None)
    assert api.get("albums/?page=2").status_code == 404


def test_nothing_shows_of_a_hidden_album(api, tide):
    set_hidden([tide.pk], True)
    assert api.titles("albums/") == ["Another", "Undated"]
    assert api.titles("songs/", album_title="Low Tide") == api.titles("tags/", name="hiphop") == []
    assert api.titles("songs/", album=tide.pk) == []
    for call in ("", "similar/", "related/"):
        assert api.get(f"albums/{tide.pk}/{call}").status_code == 404
    assert b"Low Tide" not in api.get("songs/").content


def test_old_ids_and_names_lead_to_what_took_their_place(api, tide):
    copy = make_album("Low Tyde", "B. Vale", external_id="old")
    old_artist, old_tag = copy.artist, tagging.tag_named("rap")
    merging.merge_items(tide, copy)
    merging.merge_artists(tide.artist, old_artist)
    tagging.merge_tags(tagging.tag_named("hip-hop"), old_tag)
    for query in ({"external_id": "old"}, {"artist_name": "B. Vale"}, {"tag": "rap"}):
        assert api.titles("albums/", **query) == ["Low Tide"]
    assert api.titles("albums/", artist=old_artist.pk) == ["Low Tide"]
    assert api.read(f"albums/{copy.pk}/")["id"] == tide.pk
    assert api.read(f"artists/{old_artist.pk}/")["name"] == "Björn Vale"
    assert api.read(f"tags/{old_tag.pk}/")["name"] == "Hip-Hop"


def test_an_ignored_tag_is_not_shown(api, tide):
    Tag.objects.filter(name="calm").update(ignored=True)
    assert api.titles("tags/") == ["Hip-Hop", "rock"]
    assert [tag["name"] for tag in api.read(f"albums/{tide.pk}/")["tags"]] == ["Hip-Hop"]


def test_a_song_has_a_clip_only_where_one_may_be_played(api, settings):
    song, silent = make_song("Heard"), make_song("Silent")
    AudioFile.objects.create(song=song, path="/music/private/heard.flac")
    assert api.read(f"songs/{song.pk}/")["clip_url"] == f"http://testserver/clips/{song.pk}/"
    assert api.read(f"songs/{silent.pk}/")["clip_url"] is None
    assert b"private" not in api.get("songs/").content
    settings.SEGUE_PUBLIC_CLIPS = False
    assert api.read(f"songs/{song.pk}/")["clip_url"] is None


def test_a_song_without_a_cover_has_its_albums(api):
    album = make_album("Scanned", cover="covers/1.jpg")
    song = make_song("One", album=album)
    assert api.read(f"songs/{song.pk}/")["cover_url"] == f"http://testserver/covers/{album.pk}/"


@pytest.mark.parametrize("path", ["songs/{album}/", "artists/{huge}/", "albums/{huge}/", "x/"])
def test_what_is_not_there_is_a_404_in_json(api, tide, path):
    response = api.get(path.format(album=tide.pk, huge=10**30))
    assert (response.status_code, list(response.json())) == (404, ["detail"])


@pytest.mark.parametrize("path", ["albums/", "songs/", "artists/", "tags/", "albums/{}/"])
def test_queries_do_not_grow_with_the_answer(api, path):
    album, counts = make_album("Album", "Artist"), []
    for numbers in ([1], [2, 3, 4]):
        for n in numbers:
            make_song(f"Song {n}", f"Artist {n}", {f"tag {n}": 9}, album=album)
            make_song(f"Other {n}", album=make_album(f"Album {n}", f"Artist {n}"))
        with CaptureQueriesContext(connection) as queries:
            api.read(path.format(album.pk))
        counts.append(len(queries))
    assert counts[0] == counts[1]
