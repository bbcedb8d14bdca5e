from collections import Counter

import pytest
from django.core.files.storage import default_storage

from catalog.models import AudioFile, Item, Rating, Tag
from catalog.models.jobs import JobError
from listening.models import Study
from listening.preparing.states import prepare_now
from listening.presets import draft_paper_test
from similarity.lists import ListOptions, neighbors
from similarity.models import Method, Override
from tests.factories import make_album, make_ratings, publish


def lists_of(study):
    """Each query's lists by arm, all as the catalogue's items."""
    items = {item.key: item for item in Item.objects.filter(kind=study.level)}
    by_id = {stimulus.pk: items[stimulus.key] for stimulus in study.stimuli.all()}
    slugs = [arm.slug for arm in study.arms.all()]
    return {
        by_id[query.stimulus_id]: {
            slug: [by_id[pk] for pk in row] for slug, row in zip(slugs, query.lists, strict=True)
        }
        for query in study.queries.filter(attention=False)
    }


def test_lists_are_equal_playable_varied_and_free_of_the_query_and_its_artist(opened, songs):
    AudioFile.objects.filter(song=songs[2]).update(missing=True)
    Item.objects.filter(pk=songs[4].pk).update(hidden=True)
    shown = lists_of(opened(list_length=5, query_count=24))
    assert len(shown) == 22
    for query, lists in shown.items():
        assert list(lists) == ["song-ratings", "song-tags", "random"]
        for row in lists.values():
            assert len(set(row)) == len(row) == 5
            assert not {query, songs[2], songs[4]} & set(row)
            assert query.artist_id not in {song.artist_id for song in row}


def test_the_random_list_keeps_the_limit_on_artists_as_the_others_do(opened, songs):
    Item.objects.filter(pk__in=[song.pk for song in songs[12:]]).update(artist=songs[12].artist)
    for lists in lists_of(opened(list_length=6, queries=songs[:12])).values():
        assert max(Counter(song.artist_id for song in lists["random"]).values()) <= 2


@pytest.mark.parametrize("stored", [True, False])
def test_a_list_is_the_one_that_the_site_would_show_in_its_order(opened, songs, stored):
    if stored:
        publish("song-ratings")
    study = opened(queries=songs[:2])
    method = publish("song-ratings")
    expected = neighbors(method, songs[0].pk, ListOptions(limit=3, same_artist=False))
    frozen = lists_of(study)[songs[0]]["song-ratings"]
    assert [song.pk for song in frozen] == [entry.item_id for entry in expected]
    origin = study.arms.get(slug="song-ratings").origin
    assert origin["recipe"] == method.recipe
    assert origin["run"] == (method.current_id if stored else None)
    assert origin["lists"] == ("read from the run" if stored else "computed on the pool")
    assert origin["revisions"]["ratings"] == method.current.revisions["ratings"]


def test_every_list_draws_on_a_tag_and_its_most_rated_songs(opened, songs):
    Rating.objects.filter(item__in=songs[:3], listener__external_id__gt="listener 2").delete()
    study = opened(pool_tag=Tag.objects.get(name="jazz"), pool_size=9, query_count=9)
    assert {stimulus.title for stimulus in study.stimuli.all()} == {s.title for s in songs[3:12]}
    assert study.record["liking_question"] == "Do you like jazz music?"


def test_a_pin_applies_unless_it_is_outside_the_pool_or_curation_is_off(opened, songs):
    pins = (Override(source=songs[0], target=song, action="pin") for song in (songs[20], songs[11]))
    Override.objects.bulk_create(pins)
    jazz = {"pool_tag": Tag.objects.get(name="jazz"), "queries": songs[:2]}
    assert lists_of(opened(**jazz))[songs[0]]["song-tags"][0] == songs[11]
    assert lists_of(opened(**jazz, curated=False))[songs[0]]["song-tags"][0] != songs[11]


def test_the_preset_keeps_the_artist_and_has_no_cap_pins_or_blocks(songs):
    Item.objects.update(artist=songs[0].artist)
    plain = neighbors(publish("song-ratings"), songs[0].pk, ListOptions(exact=True))
    Override.objects.create(source=songs[0], target_id=plain[0].item_id, action="block")
    study = draft_paper_test()
    assert {method.slug for method in study.methods.all()} == {"song-ratings", "song-content"}
    study.methods.remove(Method.objects.get(slug="song-content"))  # These songs have no sound.
    study.chosen_queries.set(songs[:1])
    prepare_now(study, opens=True)
    frozen = lists_of(study)[songs[0]]["song-ratings"]
    assert [song.pk for song in frozen] == [entry.item_id for entry in plain]
    assert len(frozen) == 10


def test_no_list_rests_on_one_listener_even_with_the_limits_lifted(draft, songs):
    Rating.objects.all().delete()
    make_ratings("alone", dict.fromkeys(songs, 100))
    study = draft(varied=False, same_artist=True, curated=False)
    with pytest.raises(JobError, match="Songs by ratings finds fewer than 3 songs for 24 of 24"):
        prepare_now(study, opens=True)


def test_the_editor_is_told_which_method_lacks_what_and_nothing_opens(draft, songs):
    Rating.objects.filter(item=songs[0]).delete()
    AudioFile.objects.filter(song=songs[1]).delete()
    study = draft(queries=songs[:3])
    with pytest.raises(JobError) as raised:
        prepare_now(study, opens=True)
    assert str(raised.value).splitlines()[:2] == [
        "“Tune 01” is not a visible song that can be played.",
        "Songs by ratings finds fewer than 3 songs for 1 of 2 queries (0 for “Tune 00”). "
        "An entry needs two listeners who like both.",
    ]
    assert Study.objects.get().state == "draft"
    assert not study.queries.exists()


def test_sampling_passes_over_queries_that_a_method_cannot_fill_and_says_so(opened, songs):
    Rating.objects.filter(item__in=songs[12:]).delete()
    study = opened(query_count=20)
    assert set(lists_of(study)) == set(songs[:12])
    assert "Of 24 queries tried, 12 have a full list" in study.record["notes"][0]


def test_a_catalogue_with_no_audio_needs_titles_shown(draft, opened, visitor):
    AudioFile.objects.all().delete()
    with pytest.raises(JobError, match=r"needs 4 playable songs, and its pool has 0.*show titles"):
        prepare_now(draft(), opens=True)
    someone = visitor(opened(titles_shown=True)).join()
    page = someone.get().text
    assert (page.count("Tune "), page.count("data-clip")) == (10, 0)
    assert someone.vote(0, 1).status_code == 302


def test_an_album_is_heard_through_its_most_rated_song(opened, songs):
    for number in range(12):
        album = make_album(f"Record {number}", songs[2 * number].artist, {"live": 1 + number})
        Item.objects.filter(artist=album.artist, kind="song").update(album=album)
    make_album("Silent", "Nobody's band", {"live": 5})
    for fan in range(8):
        make_ratings(f"fan {fan}", {songs[1]: 100})
    study = opened(level="album", methods=["album-tags"], query_count=13, pool_size=20)
    assert study.stimuli.count() == 12
    with default_storage.open(study.stimuli.get(title="Record 0").clip) as clip:
        assert clip.read() == b"Tune 01"
