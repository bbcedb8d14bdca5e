import pytest

from catalog import tagging
from catalog.models import Album, Artist, Item, Rating, Song
from catalog.rating import rate
from segue.api.writing import MOST_ROWS
from tests.factories import make_album, make_ratings, make_song, publish


def weights(api, pk, kind="album"):
    return {tag["name"]: tag["weight"] for tag in api.read(f"{kind}s/{pk}/")["tags"]}


def refusal(response):
    assert response.status_code == 400, response.content
    return response.json()


def test_written_albums_get_lists_and_writing_twice_changes_nothing(api, owner):
    rows = [
        {"album_id": 1, "album": "One", "artist": "A", "year": 1999, "tags": ["Hip-Hop"]},
        {"album_id": "002", "album": "Two, <b>", "artist": "B", "tags": ["hip hop"]},
    ]
    first, again = owner.write("albums/", rows), owner.write("albums/", rows)
    assert first["counts"]["albums"]["added"] == again["counts"]["albums"]["unchanged"] == 2
    assert first["ids"] == again["ids"]
    publish("album-tags")
    [entry] = api.read(f"albums/{first['ids'][0]}/similar/")["results"]
    assert (entry["external_id"], entry["title"]) == ("002", "Two, <b>")


def test_a_song_brings_its_album_and_artists(api, owner):
    row = {"song": "Ebb", "artist": "A", "album": "Hits", "album_artist": "Various Artists"}
    [pk] = owner.write("songs/", row | {"isrc": "zz-aaa-24-00001", "duration": 61.5})["ids"]
    song = api.read(f"songs/{pk}/")
    assert (song["isrc"], song["duration"], song["artist"]["name"]) == ("ZZAAA2400001", 61.5, "A")
    assert Album.objects.get().artist.name == "Various Artists"


def test_an_artist_is_renamed_by_id(owner):
    Artist.objects.create(name="Old", external_id="a1")
    owner.write("artists/", {"artist_id": "a1", "artist": "New"})
    assert Artist.objects.get().name == "New"


def test_a_patch_changes_what_it_names_and_can_hide_and_show(api, owner):
    album = make_album("Old", "A", year=1999, external_id="x")
    address = f"albums/{album.pk}/"
    owner.patch(address, {"album": "New"})
    now = api.read(address)
    assert (now["title"], now["year"], now["artist"]["name"]) == ("New", 1999, "A")
    owner.patch(address, {"hidden": True})
    assert api.get(address).status_code == 404
    owner.patch(address, {"hidden": False})
    assert api.get(address).status_code == 200
    assert owner.patch(f"songs/{album.pk}/", {"year": 2000}).status_code == 404
    assert Item.objects.count() == 1


def test_a_patched_song_stays_on_its_album(api, owner):
    song = make_song("Old", "A", album=make_album("Album", "A"))
    owner.patch(f"songs/{song.pk}/", {"song": "New", "track_number": 3})
    now = api.read(f"songs/{song.pk}/")
    assert (now["title"], now["track_number"], now["album"]["title"]) == ("New", 3, "Album")


def test_a_patch_cannot_take_another_albums_id(owner):
    make_album("First", external_id="1")
    second = make_album("Second", external_id="2")
    assert list(refusal(owner.patch(f"albums/{second.pk}/", {"album_id": "1"}))) == ["album_id"]


def test_tag_weights_follow_the_importers_rules(api, owner):
    album = make_album("Album", tags={"rock": 5, "pop": 5}, external_id="a")
    voted = make_album("Voted")
    tagging.edit_weights([album.pk], {tagging.tag_named("rock").pk: 17})
    rows = [
        {"album_id": "a", "tag": "ROCK", "weight": 1},
        {"album_id": "a", "tag": "pop", "weight": 0},
        {"album_id": "a", "tag": "jazz"},
        {"id": voted.pk, "tag": "jazz", "count": 100},
        {"id": voted.pk, "tag": "pop", "count": 25},
    ]
    owner.write("tag-weights/", rows)
    assert weights(api, album.pk) == {"jazz": 20, "rock": 17}
    assert weights(api, voted.pk) == {"jazz": 20, "pop": 10}


def test_ratings_are_scaled_and_plays_count_once(owner):
    song, album = make_song("Song", external_id="s"), make_album("Album")
    rows = [
        {"listener": "ann", "song_id": "s", "rating": 4},
        {"listener": "ann", "id": album.pk, "rating": 1},
        {"listener": "bob", "song_id": "s", "played_at": "2024-05-01T12:00:00Z"},
        {"listener": "bob", "song_id": "s", "played_at": "2024-05-01T14:00:00+02:00"},
        {"listener": "cat", "song_id": "s", "plays": 7},
    ]
    for _ in range(2):
        owner.write("ratings/?scale=1-5", rows)
    assert set(Rating.objects.values_list("listener__external_id", "item", "value", "plays")) == {
        ("ann", song.pk, 75, 0),
        ("ann", album.pk, 0, 0),
        ("bob", song.pk, None, 1),
        ("cat", song.pk, None, 7),
    }


def test_stars_are_not_taken_for_a_rating_out_of_100(owner):
    row = {"listener": "ann", "song_id": "s", "rating": 5}
    assert list(refusal(owner.post("ratings/", row))) == ["scale"]
    owner.write("ratings/?scale=0-100", row)
    assert Rating.objects.get().value == 5


def test_a_rating_given_by_hand_is_kept(owner):
    song = make_song("Song")
    rate(make_ratings("ann", {}), song, 100)
    owner.write("ratings/", {"listener": "ann", "id": song.pk, "rating": 30})
    assert Rating.objects.get().value == 100


def test_a_dry_run_counts_and_writes_nothing(owner):
    answer = owner.write("songs/?dry_run=true", {"song": "Ebb", "artist": "A"})
    assert (answer["counts"]["songs"]["added"], Item.objects.count()) == (1, 0)


RATING = {"listener": "ann", "song_id": "s", "rating": 80}


@pytest.mark.parametrize(
    ("path", "row", "field"),
    [
        ("ratings/", RATING | {"rating": 101}, "rating"),
        ("ratings/", RATING | {"rating": True}, "rating"),
        ("ratings/", RATING | {"rating": "NaN"}, "rating"),
        ("ratings/", RATING | {"rating": None}, "rating"),
        ("ratings/", RATING | {"listener": " "}, "listener"),
        ("ratings/", RATING | {"song_id": None}, "id"),
        ("ratings/", RATING | {"song_id": None, "id": 999_999}, "id"),
        ("ratings/", RATING | {"song_id": None, "id": 0}, "id"),
        ("ratings/", RATING | {"played_at": "yesterday"}, "played_at"),
        ("ratings/", RATING | {"ratnig": 3}, "ratnig"),
        ("ratings/?scale=1-5", RATING, "rating"),
        ("tag-weights/", {"album": "A", "tag": "jazz", "weight": 21}, "weight"),
        ("tag-weights/", {"album": "A"}, "tag"),
        ("albums/", {"album": "A", "url": "javascript:alert(1)"}, "url"),
        ("albums/", {"album": "A", "year": 12345}, "year"),
        ("albums/", {"album": "x" * 501}, "album"),
        ("albums/", {"album": "a\x00b"}, "album"),
        ("albums/", {"album": "A", "tags": "jazz"}, "tags"),
        ("albums/", {"artist": "A"}, "album"),
        ("songs/", {"album": "A"}, "song"),
        ("songs/", {"song": "S", "isrc": "123"}, "isrc"),
        ("songs/", {"song": "S", "audio": "one.mp3"}, "audio"),
        ("songs/", "text", "non_field_errors"),
    ],
)
def test_a_bad_row_is_named_by_its_field(owner, path, row, field):
    assert list(refusal(owner.post(path, row))) == [field]
    assert not Item.objects.exists()


def test_one_bad_row_is_named_by_its_index_and_stops_the_batch(owner):
    rows = [{"album": "Good"}, {"album": "Bad", "album_mbid": "x"}]
    assert refusal(owner.post("albums/", rows)) == {
        "1": {"album_mbid": ["“x” is not a MusicBrainz id."]}
    }
    assert not Item.objects.exists()


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ("[]", 400),
        ("null", 400),
        ('{"\\ud800": 1}', 400),
        ('{"album": "\\ud800"}', 400),
        ("[" * 100_000, 400),
        ("[" + ",".join(['{"album": "A"}'] * (MOST_ROWS + 1)) + "]", 400),
        ('{"album": "' + "x" * 3_000_000 + '"}', 413),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_body_that_cannot_be_used_is_refused_in_json(owner, body, status):
    response = owner.post("albums/", body, content_type="application/json")
    assert response.status_code == status and response.json()


def test_a_write_without_the_last_slash_is_not_turned_into_a_read(owner):
    response = owner.post("albums?dry_run=true", {"album": "A"})
    assert (response.status_code, response["Location"]) == (308, "/api/v1/albums/?dry_run=true")


def test_a_token_may_do_only_what_its_permissions_say(with_token):
    make_song("Known", external_id="s")
    rater = with_token("add_rating")
    rater.write("ratings/", RATING)
    for path, row, lacking in [
        ("ratings/", RATING | {"rating": 30}, "change_rating"),
        ("ratings/", RATING | {"song_id": "new"}, "add_song"),
        ("ratings/", RATING | {"listener": "bob", "song": "Renamed"}, "change_song"),
        ("albums/", {"album": "A"}, "add_album"),
        ("tag-weights/", {"song_id": "s", "tag": "jazz"}, "add_tagweight"),
    ]:
        response = rater.post(path, row)
        assert response.status_code == 403 and lacking in response.json()["detail"]
    assert (Song.objects.get().title, Rating.objects.get().value) == ("Known", 80)
