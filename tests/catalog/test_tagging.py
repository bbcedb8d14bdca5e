import pytest

from catalog import tagging
from catalog.hiding import set_hidden
from catalog.models import Listener, Revision, Tag, TagVote, TagWeight
from tests.editing import tags_of
from tests.factories import make_album, make_song

pytestmark = pytest.mark.django_db


@pytest.fixture
def album():
    album = make_album("Album")
    make_song("One", tags={"rock": 20, "live": 10}, album=album)
    make_song("Two", tags={"rock": 10}, album=album)
    make_song("Untagged", album=album)
    return album


def edit(item, **weights):
    tagging.edit_weights([item.pk], {tagging.tag_named(n).pk: w for n, w in weights.items()})


def test_an_album_derives_the_mean_over_its_tagged_songs(album):
    assert tags_of(album) == {"rock": 15, "live": 5}


def test_an_edit_beats_an_import_which_beats_the_songs(album):
    album.tag_weights.filter(tag__name="rock").update(imported=8)
    assert tags_of(album)["rock"] == 8
    edit(album, rock=3, live=0)
    assert tags_of(album) == {"rock": 3}
    edit(album, rock=None, live=None)
    assert tags_of(album) == {"rock": 8, "live": 5}


def test_resetting_a_tag_that_only_an_editor_gave_leaves_no_row(album):
    edit(album, jazz=4)
    edit(album, jazz=None)
    assert not TagWeight.objects.filter(tag__name="jazz").exists()


def test_editing_a_song_reaches_its_album_and_marks_both_fresh(album):
    song = album.songs.get(title="One")
    edit(song, live=0)
    assert tags_of(album) == {"rock": 15}
    for item in (album, song):
        item.refresh_from_db()
        assert item.tags_revision == Revision.numbers()["tags"]


def test_a_hidden_song_does_not_count(album):
    set_hidden([album.songs.get(title="One").pk], True)
    assert tags_of(album) == {"rock": 10}


def test_a_song_with_only_ignored_tags_counts_as_untagged(album):
    rock = [tagging.tag_named("rock").pk]
    tagging.set_ignored(rock, True)
    assert tags_of(album) == {"live": 10}
    tagging.set_ignored(rock, False)
    assert tags_of(album) == {"rock": 15, "live": 5}


@pytest.mark.parametrize("weight", [-1, 20.5, float("nan")])
def test_a_weight_out_of_range_is_refused(album, weight):
    with pytest.raises(ValueError, match="from 0 to 20"):
        edit(album, rock=weight)


def test_merging_tags_keeps_the_higher_weight_and_an_alias():
    both = make_album("Both", tags={"rap": 18, "hip-hop": 6})
    edited = make_album("Edited", tags={"rap": 12, "hip-hop": 6})
    edit(edited, hiphop=9)
    one = make_album("One", tags={"rap": 7})
    tagging.merge_tags(tagging.tag_named("hip-hop"), tagging.tag_named("rap"))
    assert [tags_of(each) for each in (both, edited, one)] == [{"hip-hop": w} for w in (18, 12, 7)]
    assert tagging.tag_named("RAP").name == "hip-hop"


def test_merging_tags_derives_albums_again(album):
    tagging.merge_tags(tagging.tag_named("live"), tagging.tag_named("rock"))
    assert tags_of(album) == {"live": 15}


def test_a_listener_who_gave_both_merged_tags_has_one_vote():
    album = make_album("Album", tags={"a": 20, "b": 20})
    ann, bob = (Listener.objects.create(external_id=name) for name in ("ann", "bob"))
    a, b = Tag.objects.order_by("name")
    for listener, tag in [(ann, a), (ann, b), (bob, b)]:
        TagVote.objects.create(item=album, tag=tag, listener=listener)
    tagging.merge_tags(a, b)
    assert sorted(TagVote.objects.values_list("tag", "listener")) == [
        (a.pk, ann.pk),
        (a.pk, bob.pk),
    ]


def test_aliases_point_straight_at_the_last_winner():
    a, b, c = map(tagging.tag_named, "abc")
    tagging.merge_tags(b, a)
    tagging.merge_tags(c, b)
    assert tagging.tag_named("a") == c
    with pytest.raises(ValueError, match="alias"):
        tagging.merge_tags(b, c)
