import pytest

from catalog import tagging
from catalog.importing.report import BadRowsError
from catalog.models import Album, Item, Revision
from catalog.models.jobs import JobError
from tests.catalog.importing.catalogue import albums, edit, songs, weights


def shop(numbers, tags="jazz;folk"):
    return "album_id,album,tags\n" + "".join(f"{n},A{n},{tags}\n" for n in numbers)


def test_a_missing_item_is_hidden_until_it_returns(load):
    load(shop(range(10)))
    assert load(shop(range(9)), sync=True, dry_run=True).counts["albums"].removed == 1
    assert len(albums()) == 10
    load(shop(range(9)), sync=True)
    assert (None, "A9") not in albums()
    revisions = Revision.numbers()
    load(shop(range(9)), sync=True)
    assert Revision.numbers() == revisions
    assert load(shop(range(10)), sync=True).counts["albums"].changed == 1
    assert (len(albums()), weights("A9")) == (10, {"jazz": 20, "folk": 20})


def test_a_new_song_that_only_a_listener_names_is_hidden_by_the_first_sync(load):
    listed = "song_id,song,album\n1,One,Kept\n"
    rated = "listener,song_id,song,album,rating\nana,1,One,Kept,80\nana,2,Two,Other,90\n"
    assert load(listed, rated, sync=True, dry_run=True).counts["songs"].removed == 1
    load(listed, rated, sync=True)
    assert [item.title for item in Item.objects.visible().order_by("title")] == ["Kept", "One"]
    revisions = Revision.numbers()
    load(listed, rated, sync=True)
    assert Revision.numbers() == revisions
    load(listed + "2,Two,Other\n", sync=True)
    assert Item.objects.visible().count() == 4


def test_hiding_more_than_a_tenth_must_be_asked_for(load):
    load(shop(range(10)))
    with pytest.raises(JobError, match=r"hide 2 of the 10 .*--allow-hiding"):
        load(shop([*range(8), 20], "pop"), sync=True)
    assert (len(albums()), len(weights("A0"))) == (10, 2)
    load(shop(range(8)), sync=True, allow_hiding=True)
    assert len(albums()) == 8


def test_missing_tags_go_and_edits_stay(load):
    load(shop(range(3)))
    first, second, third = Album.objects.order_by("key")
    tagging.edit_weights([first.pk], {tagging.tag_named("folk").pk: 5})
    edit(second, hidden=True)
    edit(third, hidden=False)
    report = load(shop(range(2), "jazz"), sync=True)
    assert (weights("A0"), weights("A1")) == ({"jazz": 20, "folk": 5}, {"jazz": 20})
    assert albums() == [(None, "A0"), (None, "A2")]
    assert report.counts["tag weights"].added == 0


def test_votes_that_are_gone_count_no_more(load):
    votes = "user,album,tag\n" + "".join(f"{user},A,jazz\n" for user in "abcd") + "a,A,folk\n"
    load(votes + "b,A,folk\na,A,pop\n")
    load(votes, sync=True)
    assert weights("A") == {"jazz": 20, "folk": 10}


@pytest.mark.parametrize(
    "partial",
    ["user,album_id,plays\nana,1,2", "song_id,song,tags\ns,Ferry,pop", "album_id\n0\n1\n2"],
)
def test_files_are_complete_only_for_what_they_hold(load, partial):
    load(shop(range(3)))
    load(partial, sync=True)
    assert (len(albums()), weights("A2")) == (3, {"jazz": 20, "folk": 20})


def test_an_album_leaves_with_its_last_song(load):
    load("song_id,album_id,tag\n1,A,jazz\n2,A,folk\n3,B,pop")
    load("song_id,album_id\n1,A", sync=True, allow_hiding=True)
    assert (songs(), albums(), weights("A")) == ([(None, "A", "1")], [(None, "A")], {"jazz": 20})


def test_a_sync_skips_no_rows(load):
    with pytest.raises(BadRowsError, match="skips no rows"):
        load("album,year\nA,1999\nB,soon", sync=True, skip_bad_rows=True)


def test_a_sync_resets_the_weight_of_a_tag_that_is_only_named(load):
    load("album,tag,weight\nA,jazz,5\n")
    load("album,tag\nA,jazz\n", sync=True)
    assert weights("A") == {"jazz": 20}
