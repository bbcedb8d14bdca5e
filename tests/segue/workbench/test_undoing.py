from datetime import UTC, datetime

import pytest

from catalog import tagging
from catalog.admin.links import admin_url, list_url
from catalog.models import Album, Artist, AudioFile, Play, Rating, Revision, Song, Tag, TagVote
from segue.models import Edit
from tests.editing import act, everything, import_rows, open_form, save, staff, tags_of, undo
from tests.factories import make_album, make_ratings, make_song


@pytest.fixture
def albums(db):
    """Two copies of an album, with something of every kind in common and something apart."""
    albums = []
    for n, artist in enumerate(["Band", "The Band"]):
        album = make_album(
            f"Album {n}", artist, {"rock": 10 + n, f"own {n}": 4}, year=n * 1999 or None
        )
        song = make_song("Song", artist, {"live": 20 - n, "rock": 3}, album=album)
        make_song(f"Bonus {n}", artist, {"jazz": 8}, album=album)
        AudioFile.objects.create(song=song, path=f"/music/{n}.ogg")
        album.outside_ids.create(value=f"service:{n}")
        for name in ("both", f"only {n}"):
            listener = make_ratings(name, {album: 50 + n, song: 70 + n})
            moment = datetime(2020, 1, 1, microsecond=123456, tzinfo=UTC)
            Play.objects.create(item=song, listener=listener, played_at=moment)
            for tag in ("rock", "live"):
                TagVote.objects.create(item=song, listener=listener, tag=tagging.tag_named(tag))
        albums.append(album)
    Rating.objects.update(plays=1)
    return albums


def tag(name):
    return Tag.objects.get(name=name)


def merge(client, model, winner, loser):
    return act(client, model, "merge", [winner, loser], winner=winner.pk)


EDITS = {
    "fields": lambda c, a, b: save(c, a, title="New", artist=b.artist_id, hidden="on"),
    "weights": lambda c, a, b: save(
        c, a, {"rock": (0, None), "jazz": (2, None), "own 1": (5, None)}
    ),
    "moved song": lambda c, a, b: save(c, Song.objects.get(title="Bonus 0"), album=b.pk),
    "artist's name": lambda c, a, b: save(c, a.artist, name="Another"),
    "tag's name": lambda c, a, b: save(c, tag("rock"), name="stone"),
    "one weight": lambda c, a, b: save(c, a.tag_weights.get(tag__name="rock"), edited=1),
    "rating": lambda c, a, b: save(c, a.ratings.earliest("pk"), value=1),
    "add to many": lambda c, a, b: act(c, Album, "add_tag", [a, b], tag="own 0", weight=9),
    "remove from many": lambda c, a, b: act(c, Song, "remove_tag", Song.objects.all(), tag="live"),
    "hide": lambda c, a, b: act(c, Song, "hide", a.songs.all()),
    "ignore": lambda c, a, b: act(c, Tag, "ignore", [tag("jazz")]),
    "merge tags": lambda c, a, b: merge(c, Tag, tag("rock"), tag("live")),
    "merge artists": lambda c, a, b: merge(c, Artist, a.artist, b.artist),
    "merge albums": lambda c, a, b: merge(c, Album, a, b),
    "merge songs": lambda c, a, b: merge(c, Song, *Song.objects.filter(title="Song")),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_undo_restores_everything_and_tells_the_runs(editor, albums, edit):
    before, unedited = everything(), Revision.numbers()
    edit(editor, *albums)
    edited = Revision.numbers()
    assert everything() != before
    assert edited != unedited
    assert undo(editor).startswith("Undone")
    assert everything() == before
    assert Revision.numbers() != edited


def test_a_whole_days_edits_can_be_undone_from_the_last_to_the_first(editor, albums):
    before = everything()
    for name, edit in EDITS.items():
        if name not in ("tag's name", "merge songs", "hide"):
            edit(editor, *albums)
    for edit in Edit.objects.order_by("-pk"):
        assert undo(editor, edit).startswith("Undone")
    assert everything() == before


def test_a_tag_trades_names_with_its_own_alias_and_both_steps_can_be_undone(editor, albums):
    apart, winner = everything(), tag("rock")
    merge(editor, Tag, winner, tag("live"))
    merged, merging = everything(), Edit.objects.get()
    save(editor, winner, name="Live")
    assert tagging.tag_named("rock") == tag("Live") == winner
    assert "Live" in tags_of(albums[0])
    assert undo(editor, merging).endswith("has changed since. Undo that change first.")
    assert undo(editor).startswith("Undone")
    assert everything() == merged
    assert undo(editor).startswith("Undone")
    assert everything() == apart


def test_a_tag_cannot_take_the_name_of_another_tags_alias(editor, albums):
    merge(editor, Tag, tag("rock"), tag("live"))
    refused = open_form(editor, tag("jazz")).post(None, name="live")
    assert "This is a spelling of the tag" in refused.response.text


def test_the_history_says_who_did_what_and_who_undid_it(editor, albums):
    save(editor, albums[0], {"rock": (4, None), "Dub": (20, None)}, year=2001)
    save(editor, albums[1], year=2002)
    page = editor.get(admin_url(albums[0]).replace("change", "history"), follow=True)
    [edit] = page.context["cl"].result_list
    assert (edit.by, edit.summary) == ("ann", "Changed the album “Album 0”")
    assert edit.details == ["Year: nothing → 2001", "rock: 10 → 4", "Dub: added at 20"]
    undo(staff("bob"), edit)
    assert undo(editor, edit) == "Nothing was undone. bob has undone it already."


def test_an_undo_never_overwrites_a_later_edit(editor, albums):
    save(editor, albums[0], {"rock": (4, None)}, title="First")
    first = Edit.objects.get()
    save(editor, albums[0], {"rock": (6, 4)})
    before = everything()
    assert "The weight of “rock” on “First” has changed since" in undo(editor, first)
    assert everything() == before


def test_an_undo_keeps_later_edits_and_imports_of_other_values(editor):
    import_rows({"album_id": "1", "album": "Old", "tag": "rock", "weight": 5.0})
    album = Album.objects.get()
    save(editor, album, {"rock": (4, None)}, title="New")
    first = Edit.objects.get()
    save(editor, album, year=2001)
    import_rows({"album_id": "1", "tag": "rock", "weight": 9.0})
    undo(editor, first)
    album.refresh_from_db()
    assert (album.title, album.year, album.edited_fields) == ("Old", 2001, ["year"])
    assert tags_of(album) == {"rock": 9}


def test_an_undo_puts_nothing_back_on_what_was_merged_away(editor, albums):
    act(editor, Album, "hide", albums[1:])
    save(editor, albums[0], artist=albums[1].artist_id)
    earlier = list(Edit.objects.all())
    merge(editor, Album, *albums)
    merge(editor, Artist, albums[1].artist, albums[0].artist)
    for edit in earlier:
        assert "Undo the merge first" in undo(editor, edit)


def test_an_undo_passes_over_what_has_been_deleted(editor, albums):
    act(editor, Album, "add_tag", albums, tag="dub", weight=9)
    save(editor, albums[1], year=2001)
    both, one = Edit.objects.order_by("pk")
    act(editor, Album, "delete_selected", albums[1:])
    assert "cannot be undone" in undo(editor)
    assert "deleted since" in undo(editor, one)
    assert undo(editor, both).startswith("Undone")
    assert "dub" not in tags_of(albums[0])


def test_an_old_id_that_is_taken_refuses_the_undo(editor):
    album = make_album("Album", external_id="1")
    save(editor, album, external_id="2")
    make_album("Other", external_id="1")
    assert "taken its old name, id or place" in undo(editor)
    assert editor.get(list_url(Edit)).status_code == 200
