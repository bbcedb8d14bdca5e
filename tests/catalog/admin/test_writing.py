"""Every write through the admin keeps to the rules that imports and runs rely on."""

import pytest

from catalog import tagging
from catalog.admin.links import admin_url, list_url
from catalog.merging import merge_items
from catalog.models import Album, Artist, Listener, Rating, Revision, Song, Tag
from tests.editing import Form, act, import_rows, open_form, save, staff, tags_of
from tests.factories import make_album, make_ratings, make_song, publish

pytestmark = pytest.mark.django_db


@pytest.fixture
def editor():
    return staff("ann")


@pytest.fixture
def song():
    album = make_album("Album")
    make_song("Other", tags={"rock": 10}, album=album)
    return make_song("Song", tags={"rock": 20, "live": 20}, album=album)


def delete(client, row):
    response = client.post(admin_url(row).replace("change", "delete"), {"post": "yes"})
    assert response.status_code == 302


@pytest.mark.parametrize("ids", [{}, {"album_id": "1", "artist_id": "2"}])
def test_no_import_undoes_an_edit(editor, ids):
    row = {"artist": "Bnad", "album": "Albun", "year": 1990, "tag": "rokc", "weight": 5.0} | ids
    import_rows(row)
    save(editor, Album.objects.get(), title="Album", year=1991, hidden="on")
    save(editor, Artist.objects.get(), name="Band")
    save(editor, Tag.objects.get(), name="rock")
    import_rows(row)
    album = Album.objects.get()
    assert (album.title, album.year, album.hidden, album.artist.name) == (
        "Album",
        1991,
        True,
        "Band",
    )
    assert album.edited_fields == ["hidden", "title", "year"]
    assert tags_of(album) == {"rock": 5}
    assert Artist.objects.filter(merged_into=None).count() == 1


def test_a_rating_set_or_emptied_by_hand_outlasts_an_import(editor):
    rows = [{"song": "Song", "listener": name, "rating": 80.0} for name in ("a", "b")]
    import_rows(*rows)
    before = Revision.numbers()["ratings"]
    for rating, value in zip(Rating.objects.order_by("pk"), [10, ""], strict=True):
        save(editor, rating, value=value)
    assert Revision.numbers()["ratings"] == before + 2
    import_rows(*rows)
    assert [rating.value for rating in Rating.objects.order_by("pk")] == [10, None]


def test_a_rating_can_be_added(editor, song):
    listener = make_ratings("a", {})
    form = Form(editor, list_url(Rating) + "add/")
    assert form.post(item=song.pk, listener=listener.pk, value=30) is None
    assert Rating.objects.values_list("value", "edited").get() == (30, True)


def test_a_song_that_moves_changes_both_albums(editor, song):
    other = make_album("Another")
    save(editor, song, album=other.pk)
    assert (tags_of(song.album), tags_of(other)) == ({"rock": 10}, {"rock": 20, "live": 20})


@pytest.mark.parametrize(
    "remove",
    [
        lambda client, song: save(client, song, hidden="on"),
        lambda client, song: act(client, Song, "hide", [song]),
        lambda client, song: act(client, Song, "delete_selected", [song]),
        delete,
    ],
)
def test_a_song_that_goes_leaves_its_albums_tags(editor, song, remove):
    before = Revision.numbers()
    remove(editor, song)
    assert tags_of(song.album) == {"rock": 10}
    assert all(Revision.numbers()[name] > before[name] for name in ("items", "tags"))


@pytest.mark.parametrize(
    "remove",
    [
        lambda client, tag: save(client, tag, ignored="on"),
        lambda client, tag: act(client, Tag, "ignore", [tag]),
        delete,
    ],
)
def test_a_tag_that_goes_changes_which_songs_count(editor, song, remove):
    before = Revision.numbers()["tags"]
    remove(editor, tagging.tag_named("rock"))
    assert tags_of(song.album) == {"live": 20}
    assert Revision.numbers()["tags"] > before


def test_a_weights_own_page_sets_the_editors_weight(editor, song):
    save(editor, song.tag_weights.get(tag__name="live"), edited=4)
    assert tags_of(song.album) == {"rock": 15, "live": 2}


def test_saving_nothing_changes_nothing(editor, song):
    before = Revision.numbers()
    save(editor, song)
    assert Revision.numbers() == before


def test_deleting_a_listener_takes_their_ratings(editor, song):
    listener = make_ratings("a", {song: 90})
    before = Revision.numbers()["ratings"]
    delete(editor, listener)
    assert (Rating.objects.count(), Revision.numbers()["ratings"]) == (0, before + 1)
    assert not Listener.objects.exists()


def test_a_delete_page_counts_what_goes_and_read_only_parts_do_not_block_it(editor):
    album, _ = (make_album(title, "Band", {"rock": 9}) for title in "ab")
    publish("album-tags")
    for listener in "xyz":
        make_ratings(listener, {album: 50})
    page = editor.get(admin_url(album).replace("change", "delete"))
    assert dict(page.context["model_count"]) == {"albums": 1, "ratings": 3, "tag weights": 1}
    delete(editor, album)
    refusal = act(editor, Artist, "delete_selected", [album.artist])
    assert refusal.context["protected"] == ["Item: b"]
    assert Artist.objects.exists()


def test_deleting_across_pages_keeps_to_the_filter(editor):
    albums = [make_album(f"Album {n}", hidden=n > 0) for n in range(4)]
    act(editor, Album, "delete_selected", albums[1:2], "?hidden__exact=1", select_across="1")
    assert list(Album.objects.all()) == albums[:1]


def test_two_editors_keep_each_others_changes_to_different_fields(editor, song):
    stale = open_form(editor, song)
    save(staff("bob"), song, year=1999, hidden="on", album="")
    assert stale.post(title="Renamed") is None
    song.refresh_from_db()
    assert (song.title, song.year, song.hidden, song.album) == ("Renamed", 1999, True, None)


def test_the_second_editor_of_one_field_is_told_and_may_then_overwrite(editor, song):
    stale = open_form(editor, song)
    save(staff("bob"), song, title="Bob's")
    again = stale.post(title="Ann's", year=2001)
    assert "someone else set this to “Bob&#x27;s”" in again.response.text
    assert Song.objects.values_list("title", "year").get(pk=song.pk) == ("Bob's", None)
    assert again.post() is None
    assert Song.objects.values_list("title", "year").get(pk=song.pk) == ("Ann's", 2001)


def test_a_song_cannot_join_an_album_that_was_merged_away_meanwhile(editor, song):
    copy = make_album("Copy")
    merge_items(song.album, copy)
    assert "Select a valid choice" in open_form(editor, song).post(album=copy.pk).response.text
