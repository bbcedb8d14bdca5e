import pytest

from catalog import tagging
from catalog.admin.links import admin_url, list_url
from catalog.models import Album, Tag
from segue.workbench.worklists import WORKLISTS
from tests.editing import act, import_rows, open_form, tags_of
from tests.factories import make_album, make_song, publish


def test_a_tag_is_added_to_all_that_a_worklist_holds(editor):
    bare = [make_album(f"Bare {n}", tags={"a": 1, "b": 1}) for n in range(3)]
    full = make_album("Full", tags={"a": 1, "b": 1, "c": 1})
    fields = {"tag": "Dub", "weight": 7, "select_across": "1"}
    assert (
        "to 3 albums"
        in act(editor, Album, "add_tag", bare[:1], "?worklist=few-tags", **fields).text
    )
    assert [tags_of(album).get("Dub") for album in [*bare, full]] == [7, 7, 7, None]


def test_a_removed_tag_stays_removed_and_others_are_left_alone(editor):
    rows = [{"album_id": pk, "tag": tag} for pk, tag in [("1", "seen live"), ("2", "rock")]]
    import_rows(*rows)
    assert "There is no tag" in act(editor, Album, "remove_tag", Album.objects.all(), tag="x").text
    assert "from “1”" in act(editor, Album, "remove_tag", Album.objects.all(), tag="Seen-Live").text
    import_rows(*rows, {"album_id": "2", "tag": "seen live"})
    assert [set(tags_of(a)) for a in Album.objects.order_by("key")] == [
        set(),
        {"rock", "seen live"},
    ]


def test_imports_honour_a_merged_and_an_ignored_tag(editor):
    import_rows(*({"album_id": "1", "tag": tag} for tag in ("rap", "hip-hop", "albums I own")))
    own, winner, rap = Tag.objects.order_by("key")
    act(editor, Tag, "merge", [rap], typed="hip-hop", other=winner.pk)
    act(editor, Tag, "ignore", [own])
    import_rows(*({"album_id": "2", "tag": tag} for tag in ("Rap", "albums i own")))
    assert [tags_of(album) for album in Album.objects.all()] == [{"hip-hop": 20}] * 2


def test_a_merge_needs_another_row_that_was_really_chosen(editor):
    a, b = make_album("A"), make_album("B")
    for rows, fields in [
        ([a], {}),
        ([a], {"winner": a.pk}),
        ([a, b], {"winner": a.pk, "typed": "C"}),
    ]:
        assert "Choose another album" in act(editor, Album, "merge", rows, **fields).text
    assert not Album.objects.filter(hidden=True).exists()


def test_a_merged_albums_page_leads_to_the_winner_and_saves_nothing(editor):
    a, b = make_album("A"), make_album("B")
    stale = open_form(editor, b)
    act(editor, Album, "merge", [a, b], winner=a.pk)
    stale.post({"rock": (5, None)})
    page = editor.get(admin_url(b), follow=True)
    assert page.context["original"] == a
    assert "Your changes were not saved" in page.text
    assert list(editor.get(list_url(Album)).context["cl"].result_list) == [a]


@pytest.mark.parametrize("short", [0, 5000])
def test_worklists_hold_what_needs_work(editor, monkeypatch, short):
    monkeypatch.setattr("segue.workbench.worklists.SHORT", short)
    common = {"a": 9, "b": 9, "c": 9}
    make_album("Full", tags=common)
    make_album("Twin", tags=common)
    make_album("Junk", tags={"a": 9, "b": 9, "own": 9})
    make_album("Hidden", hidden=True)
    make_song("Song", tags={"once": 9}, album=make_album("Lonely"))
    tagging.set_ignored([tagging.tag_named("own").pk], True)
    tagging.tag_named("spare")
    publish("album-tags")
    found = {
        each.name: list(map(str, editor.get(each.url).context["cl"].result_list))
        for each in WORKLISTS
    }
    assert found == {
        "albums with fewer than 3 tags": ["Junk", "Lonely"],
        "albums in nobody's list": ["Lonely"],
        "tags used once": ["once"],
        "songs with fewer than 3 tags": ["Song"],
        "tags not in use": ["spare"],
    }
    assert [each.size() for each in WORKLISTS] == list(map(len, found.values()))
