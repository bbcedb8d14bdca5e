import pytest

from catalog import tagging
from catalog.models import Item
from similarity.lists import ListOptions, album_shelves, neighbor_lists, neighbors
from similarity.models import Override, Place
from similarity.reasons import with_reasons
from tests.factories import make_album, make_ratings, make_song, publish

pytestmark = pytest.mark.django_db


def titles(method, source, **options):
    entries = neighbors(method, source.pk, ListOptions(**options))
    return [Item.objects.get(pk=entry.item_id).title for entry in entries]


def shelf(*artists):
    """A source, and then albums "1", "2" and so on by these artists, each less like it."""
    source = make_album("Source", "Own", {"jazz": 20})
    albums = [make_album(str(n), by, {"jazz": 20 - n}) for n, by in enumerate(artists, 1)]
    return source, *albums


def test_a_shown_list_has_two_per_artist_and_the_exact_one_has_all():
    source, *_ = shelf("A", "A", "A", "B")
    method = publish("album-tags")
    assert titles(method, source) == ["1", "2", "4"]
    assert titles(method, source, exact=True) == ["1", "2", "3", "4"]


def test_various_and_unknown_artists_are_not_one_artist():
    source, *_ = shelf(*["Various Artists"] * 3, *[None] * 3, *["[unknown]"] * 3)
    assert len(titles(publish("album-tags"), source)) == 9


def test_the_source_artist_can_be_left_out():
    source, *_ = shelf("Own", "A", "Own")
    assert titles(publish("album-tags"), source, same_artist=False) == ["2"]


def test_remasters_and_copies_are_one_recording_and_a_live_take_is_not():
    source = make_song("Source", "Own", {"jazz": 20})
    make_song("Source (2011 Remaster)", "Own", {"jazz": 20})
    make_song("Tide", "A", {"jazz": 19}, isrc="ZZAAA2400001")
    make_song("Tide - Remastered 2024", "A", {"jazz": 18})
    make_song("Marée", "B", {"jazz": 17}, isrc="ZZAAA2400001")
    make_song("Tide (Live)", "A", {"jazz": 16})
    assert titles(publish("song-tags"), source) == ["Tide", "Tide (Live)"]


def test_a_shown_list_has_two_songs_per_album():
    source, album = make_song("Source", tags={"jazz": 20}), make_album("Compilation")
    for n in (1, 2, 3):
        make_song(str(n), f"Artist {n}", {"jazz": 20 - n}, album=album)
    assert titles(publish("song-tags"), source) == ["1", "2"]


def test_no_shown_entry_rests_on_one_listener():
    source, shared, private, disliked = (make_song(title) for title in ("S", "2", "1", "D"))
    make_ratings("ana", {source: 100, shared: 80, private: 100, disliked: 100})
    make_ratings("ben", {source: 100, shared: 80, disliked: 50})
    method = publish("song-ratings")
    assert set(titles(method, source, exact=True)) == {"2", "1", "D"}
    assert titles(method, source) == titles(method, source, varied=False) == ["2"]
    assert titles(method, private) == []
    [entry] = with_reasons(method, source.pk, neighbors(method, source.pk))
    assert entry.reason == "2 listeners like both"


def test_hidden_and_deleted_items_are_gone_at_once():
    source, hidden, deleted, _ = shelf("A", "B", "C")
    method = publish("album-tags")
    Item.objects.filter(pk=hidden.pk).update(hidden=True)
    deleted.delete()
    assert titles(method, source) == titles(method, source, exact=True) == ["3"]
    assert titles(method, hidden) == []


def test_a_merged_item_is_listed_as_its_winner_once():
    source, loser, _, winner, twin = shelf("A", "B", "C", "D")
    method = publish("album-tags")
    Item.objects.filter(pk=loser.pk).update(hidden=True, merged_into=winner)
    Item.objects.filter(pk=twin.pk).update(hidden=True, merged_into=source)
    assert titles(method, source) == ["3", "2"]


def test_pins_lead_and_blocks_vanish_in_their_place_only():
    source, blocked, elsewhere, ranked = shelf("A", "B", "C")
    stranger = make_album("Stranger")
    for target, action, place in [
        (stranger, "pin", ""),
        (ranked, "pin", Place.SIMILAR_ALBUMS),
        (blocked, "block", ""),
        (elsewhere, "block", Place.RELATED_ALBUMS),
    ]:
        Override.objects.create(source=source, target=target, action=action, place=place)
    method = publish("album-tags")
    assert titles(method, source) == ["Stranger", "3", "2"]
    assert titles(method, source, curated=False) == ["1", "2", "3"]
    assert titles(method, source, exact=True) == ["1", "2", "3"]


def test_an_edited_album_has_at_once_the_list_that_the_next_run_gives():
    source, *_ = shelf("A", "B")
    make_album("Rock", "C", {"rock": 20})
    method = publish("album-tags")
    weights = {tagging.tag_named(name).pk: w for name, w in [("jazz", 2), ("rock", 20), ("new", 9)]}
    previewed = neighbors(method, source.pk, ListOptions(weights=weights))
    assert titles(method, source) == ["1", "2"]
    tagging.edit_weights([source.pk], weights)
    assert titles(method, source) == ["Rock", "2", "1"]
    assert previewed == neighbors(method, source.pk) == neighbors(publish("album-tags"), source.pk)


def test_an_album_added_since_the_run_gets_a_list_when_it_is_tagged():
    shelf("A")
    method = publish("album-tags")
    new = make_album("New")
    tagging.edit_weights([new.pk], {tagging.tag_named("jazz").pk: 20})
    assert titles(method, new) == ["Source", "1"]


def test_a_pool_narrows_the_list_and_variety_can_be_lifted():
    source, *albums = shelf("A", "A", "A", "A")
    pool = [album.pk for album in albums[1:]]
    method = publish("album-tags")
    assert titles(method, source, pool=pool) == ["2", "3"]
    assert titles(method, source, pool=pool, varied=False) == ["2", "3", "4"]


def test_related_albums_does_not_repeat_similar_albums():
    source, both = shelf("A")
    other = make_album("Other")
    for listener in ("ana", "ben"):
        make_ratings(listener, {source: 100, both: 100, other: 100})
    publish("album-tags")
    publish("album-blend")
    shelves = album_shelves(source.pk)
    assert [entry.item_id for entry in shelves[Place.SIMILAR_ALBUMS]] == [both.pk]
    assert [entry.item_id for entry in shelves[Place.RELATED_ALBUMS]] == [other.pk]


@pytest.mark.parametrize("count", [1, 3])
def test_many_lists_take_as_many_queries_as_one(count, django_assert_num_queries):
    albums = shelf("A", "B", "C")
    method = publish("album-tags")
    assert method.current
    with django_assert_num_queries(3):
        lists = dict(neighbor_lists(method, [album.pk for album in albums[:count]]))
    assert [len(entries) for entries in lists.values()] == [3] * count
