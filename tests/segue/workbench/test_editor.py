import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog import jobs, tagging
from catalog.admin.links import admin_url, list_url
from catalog.merging import merge_items
from catalog.models import Album, Tag
from similarity import schedule
from similarity.computing import compute_queued_shards
from similarity.lists import neighbors
from similarity.models import Method, Override, Run
from similarity.runs import request_run
from tests.editing import Form, open_form, save, staff, tag_changes, tags_of, undo
from tests.factories import make_album, make_song, publish

JAZZIER = {"jazz": (20, None), "rock": (5, None)}


def ask(client, album, view="preview", tags=None, **data):
    data = {"place": "similar-albums", "tag_changes": tag_changes(tags or {})} | data
    return client.post(admin_url(album).replace("change", view), data)


def titles(album):
    entries = neighbors(Method.objects.get(slug="album-tags"), album.pk)
    return [Album.objects.get(pk=entry.item_id).title for entry in entries]


def test_the_preview_marks_what_enters_leaves_and_moves_and_writes_nothing(editor, album):
    with CaptureQueriesContext(connection) as queries:
        preview = ask(editor, album, tags={"jazz": (20, None)}).context["preview"]
    assert all(query["sql"].startswith("SELECT") for query in queries)
    first, second = preview.shown[:2]
    assert (first.entry.item.title, first.enters, first.was) == ("Blue", True, 13)
    assert first.entry.reason == "Shares jazz, rock"
    assert (second.entry.item.title, second.rise) == ("Rock 1", -1)
    assert [(move.entry.item.title, move.place) for move in preview.leaving] == [("Rock 10", 11)]


@pytest.mark.parametrize(
    "tags", [JAZZIER, {"ROCK": (0, None), "Jazz": (3, None)}, {"brand new": (20, None)}]
)
def test_the_preview_is_what_the_page_shows_on_saving_and_after_the_next_run(editor, album, tags):
    shown = [move.entry for move in ask(editor, album, tags=tags).context["preview"].shown]
    save(editor, album, tags)
    assert titles(album) == [entry.item.title for entry in shown]
    stored = neighbors(publish("album-tags"), album.pk)
    assert [e.item_id for e in stored] == [entry.item.pk for entry in shown]
    assert [e.score for e in stored] == pytest.approx([entry.score for entry in shown], abs=1e-4)


def test_an_edit_made_during_a_run_is_not_lost_when_it_publishes(editor, album):
    run = request_run(Method.objects.get(slug="album-tags"))
    jobs.perform(run)
    save(editor, album, JAZZIER)
    compute_queued_shards()
    assert Method.objects.get(slug="album-tags").current == run
    assert titles(album)[0] == "Blue"


def test_other_albums_lists_follow_an_edit_by_themselves(editor, album, settings):
    settings.SEGUE_TICK_SECONDS = 0
    blue = Album.objects.get(title="Blue")
    save(editor, album, JAZZIER)
    assert "Source" not in titles(blue)
    schedule.tick()
    jobs.perform(Run.objects.get(method__slug="album-tags", state="queued"))
    compute_queued_shards()
    assert titles(blue)[0] == "Source"


def test_a_reset_previews_and_restores_the_imported_weight(editor, album):
    save(editor, album, {"rock": (0, None)})
    assert len(ask(editor, album, tags={"rock": (None, 0)}).context["preview"].shown) == 10
    save(editor, album, {"rock": (None, 0)})
    assert tags_of(album) == {"rock": 20}
    assert album.tag_weights.get().edited is None


def test_two_editors_keep_each_others_tags_and_are_told_of_a_clash(editor, album):
    stale = open_form(editor, album)
    save(staff("bob"), album, {"rock": (7, None), "live": (3, None)})
    assert stale.post({"jazz": (9, None)}) is None
    again = stale.post({"rock": (12, None)})
    assert "someone else set the tag “rock” to 7" in again.response.text
    assert tags_of(album) == {"rock": 7, "live": 3, "jazz": 9}
    assert again.values["tag_changes"] == tag_changes({"rock": (12, None)})


@pytest.mark.parametrize(
    ("posted", "message"),
    [
        ("{", "could not be read"),
        ("[1]", "could not be read"),
        ("7", "could not be read"),
        ('[{"name": "\\ud800", "weight": 1}]', "could not be read"),
        ('[{"name": "a\\u0000", "weight": 1}]', "Null characters"),
        ('[{"name": " ", "weight": 1}]', "required"),
        ('[{"name": "rock", "weight": 21}]', "less than or equal to 20"),
        ('[{"name": "rock", "weight": NaN}]', "Enter a number"),
    ],
)
def test_bad_changes_are_refused_with_the_cause(editor, posted, message):
    album = make_album("Album", tags={"rock": 20})
    refusal = ask(editor, album, tag_changes=posted)
    assert (refusal.status_code, message in refusal.text) == (400, True)
    assert message in open_form(editor, album).post(tag_changes=posted).response.text
    assert tags_of(album) == {"rock": 20}


def test_a_new_album_can_be_tagged_as_it_is_added(editor, album):
    assert Form(editor, list_url(Album) + "add/").post({"jazz": (20, None)}, title="New") is None
    assert titles(Album.objects.get(title="New")) == ["Blue"]


def test_lists_that_cannot_follow_edits_say_why(editor):
    assert "has not run yet" in ask(editor, make_album("Album")).text
    song = make_song("Song")
    publish(Method.objects.get(placements="similar-songs").slug)
    assert "changes only when it runs" in ask(editor, song, place="similar-songs").text
    assert ask(editor, song).status_code == 404


def test_pins_and_blocks_survive_a_run_and_can_be_lifted_or_undone(editor, album):
    blue, first = Album.objects.get(title="Blue"), Album.objects.get(title="Rock 1")
    ask(editor, album, "pin", target=blue.pk, action="pin")
    assert ask(editor, album, "pin", target=first.pk, action="block").context["blocked"] == [first]
    make_album("Newcomer")
    publish("album-tags")
    assert titles(album)[:2] == ["Blue", "Rock 2"]
    ask(editor, album, "pin", target=blue.pk, action="block")
    assert "Blue" not in titles(album)
    undo(editor)
    ask(editor, album, "pin", target=first.pk, action="")
    assert titles(album)[:2] == ["Blue", "Rock 1"]


def test_a_pin_that_came_with_a_merge_can_be_lifted(editor, album):
    blue, copy = Album.objects.get(title="Blue"), make_album("Copy")
    Override.objects.create(source=copy, target=blue, action="pin")
    merge_items(album, copy)
    assert titles(album)[0] == "Blue"
    ask(editor, album, "pin", target=blue.pk, action="")
    assert titles(album)[0] == "Rock 1"


def test_an_album_cannot_be_pinned_on_itself(editor, album):
    assert "Choose another album" in ask(editor, album, "pin", target=album.pk, action="pin").text


def test_tags_are_suggested_by_use_spelling_and_alias(editor, album):
    make_album("Other", tags={"roar": 1, "Hip-Hop": 1, "prog rock": 1})
    tagging.merge_tags(tagging.tag_named("hiphop"), tagging.tag_named("rap"))

    def suggested(term):
        found = editor.get(list_url(Tag) + "suggest/", {"q": term}).context["suggestions"]
        return [(each.name, each.note) for each in found]

    assert suggested("ro") == [("rock", "14"), ("roar", "1"), ("prog rock", "1"), ("ro", "new tag")]
    assert suggested("hip hop") == suggested("RAP") == [("Hip-Hop", "1")]
