import re

import pytest

from catalog import tagging
from catalog.models import Artist, Item
from segue.pages import browsing
from tests.factories import make_album, make_ratings, make_song, publish

pytestmark = pytest.mark.django_db


def section(client, item, name):
    page = client.get(item.get_absolute_url()).text
    return page.partition(f'id="{name}"')[2].partition("</section>")[0]


def titles(html):
    return re.findall(r'class="title"[^>]*>([^<]*)<', html)


def test_an_album_has_its_songs_and_both_lists_with_reasons(client, shop):
    similar = section(client, shop.album, "similar-albums")
    related = section(client, shop.album, "related-albums")
    assert titles(similar) == ["Similar 1", "Similar 2", "Similar 3"]
    assert sorted(titles(related)) == ["Related 1", "Related 2", "Related 3"]
    assert similar.count("Shares jazz") == related.count("2 listeners like both") == 3
    assert titles(section(client, shop.album, "songs")) == ["Wave 1", "Wave 2", "Wave 3"]


def test_tags_come_heaviest_first_with_their_weights(client):
    album = make_album("A", tags={"calm": 4.25, "jazz": 20, "gone": 9})
    tagging.edit_weights([album.pk], {tagging.tag_named("gone").pk: 0})
    page = client.get(album.get_absolute_url()).text
    weights = re.findall(r'value="([\d.]+)"[^>]*Weight of (\w+)', page)
    assert weights == [("20.0", "jazz"), ("4.2", "calm")]


def test_a_song_has_similar_songs_its_licence_and_its_credit(client, shop):
    song = shop.songs[0]
    licence = "https://creativecommons.org/licenses/by-sa/4.0/"
    Item.objects.filter(pk=song.pk).update(license=licence, credit="Recorded by Owls")
    page = client.get(song.get_absolute_url()).text
    assert f'href="{licence}">CC BY-SA 4.0<' in page
    assert "Recorded by Owls" in page
    assert len(titles(section(client, song, "similar-songs"))) == 3


def test_an_empty_list_says_why(client):
    album = make_album("Alone", tags={"jazz": 20})
    assert "segue recompute" in section(client, album, "similar-albums")
    publish("album-tags")
    assert "needs a tag in common" in section(client, album, "similar-albums")


def test_an_album_with_no_similar_albums_leads_with_its_related_ones(client, shop):
    page = client.get(shop.related[0].get_absolute_url()).text
    assert page.index('id="related-albums"') < page.index('id="similar-albums"')


def test_a_blended_list_claims_only_the_inputs_that_the_catalogue_has(client):
    song, _ = (make_song(title, tags={"jazz": 20}) for title in "AB")
    publish("song-blend")
    assert "<p>By tags</p>" in section(client, song, "similar-songs")


def test_one_listener_leaves_no_trace_on_a_page(client, shop):
    song, other = make_song("Rare"), make_song("Rarer")
    publish("song-ratings")
    pages = [song.get_absolute_url(), "/", "/songs/", f"/playlist/?seed={song.pk}"]
    before = [client.get(page).text for page in pages]
    make_ratings("solo", {song: 100, other: 100})
    publish("song-ratings")
    assert [client.get(page).text for page in pages] == before


def test_merged_rows_lead_to_their_winner(client):
    winner, loser = make_album("W", "A", {"jazz": 20}), make_album("L", "B", {"jaz": 20})
    jazz, alias = tagging.tag_named("jazz"), tagging.tag_named("jaz")
    tagging.merge_tags(jazz, alias)
    Item.objects.filter(pk=loser.pk).update(hidden=True, merged_into=winner)
    Artist.objects.filter(name="B").update(merged_into=winner.artist)
    for old, new in [(loser, winner), (loser.artist, winner.artist), (alias, jazz)]:
        assert client.get(old.get_absolute_url()).url == new.get_absolute_url()


def test_what_is_hidden_is_not_found_nor_are_its_only_artist_and_tag(client):
    album = make_album("Secret", "Secret Band", {"secret": 20}, hidden=True)
    for row in (album, album.artist, tagging.tag_named("secret")):
        assert client.get(row.get_absolute_url()).status_code == 404
    assert "secret" not in (client.get("/tags/").text + client.get("/artists/").text).lower()


def test_a_song_is_not_an_album(client):
    assert client.get(f"/albums/{make_song('S').pk}/").status_code == 404


def test_the_album_list_is_paged_by_title_or_newest_first(client, monkeypatch):
    monkeypatch.setattr(browsing, "ALBUMS_PER_PAGE", 2)
    for title in ("cedar", "Ash", "Birch"):
        make_album(title)
    first, second = client.get("/albums/").text, client.get("/albums/?page=2").text
    assert (titles(first), titles(second)) == (["Ash", "Birch"], ["cedar"])
    assert ('rel="next"' in first, 'rel="next"' in second) == (True, False)
    assert titles(client.get("/albums/?from=b").text) == ["Birch", "cedar"]
    assert titles(client.get("/albums/?order=newest").text) == ["Birch", "Ash"]
    assert client.get("/albums/?page=3").status_code == 404


def test_an_artist_has_the_compilations_that_their_songs_are_on(client):
    song = make_song("Tide", "Owls", album=make_album("Sampler", "Various Artists"))
    assert titles(client.get(song.artist.get_absolute_url()).text) == ["Sampler", "Tide"]


def test_a_tag_lists_the_heaviest_first(client):
    for title, weight in [("Light", 3), ("Heavy", 19), ("None", 0)]:
        make_album(title, tags={"jazz": weight, "rock": 20 - weight})
    page = client.get(tagging.tag_named("jazz").get_absolute_url()).text
    assert titles(page) == ["Heavy", "Light"]


def test_totals_follow_the_catalogue(client):
    make_album("A")
    assert "1 album." in client.get("/").text
    make_album("B")
    assert "2 albums." in client.get("/").text
