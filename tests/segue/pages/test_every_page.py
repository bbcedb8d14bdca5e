"""What holds for all the pages."""

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from catalog import search_index
from catalog.models import Item, Tag
from catalog.rating import listener_of, rate

MARKUP = "<b>\"x\" & 'y'</b>"


def addresses(shop):
    album, song = shop.album, shop.songs[0]
    seeds = f"seed={song.pk}"
    return [
        *("/", "/albums/", "/albums/?order=newest", "/songs/?from=f", "/artists/", "/tags/"),
        *(
            row.get_absolute_url()
            for row in (album, song, album.artist, Tag.objects.earliest("pk"))
        ),
        f"/compare/{album.pk}/{shop.similar[0].pk}/",
        *("/search/?q=band", "/search/suggestions/?q=band", "/playlist/seeds/?q=wave"),
        *(f"/playlist/?{seeds}", f"/playlist.m3u?{seeds}"),
        *("/embed/albums/tide/1/", "/embed/albums/tide/1/?list=related", "/ratings/"),
    ]


def sign_in_and_rate_all(client, visitor):
    client.force_login(visitor)
    for item in Item.objects.all():
        rate(listener_of(visitor), item, 75)


def test_no_page_asks_more_queries_for_longer_lists(client, stock_shop, visitor, give_audio):
    def counts(size):
        with transaction.atomic():
            shop = stock_shop(size)
            for song in shop.songs + shop.followers:
                give_audio(song)
            sign_in_and_rate_all(client, visitor)
            search_index.refresh()
            found = []
            for address in addresses(shop):
                with CaptureQueriesContext(connection) as queries:
                    assert client.get(address).status_code == 200, address
                found.append(len(queries))
            client.logout()
            transaction.set_rollback(True)
        return found

    assert counts(1) == counts(3)


def test_names_stay_text_and_no_listener_is_named(client, stock_shop, visitor, give_audio):
    shop = stock_shop(name=lambda plain: plain + MARKUP)
    Item.objects.update(
        url="javascript:alert(1)", cover_url="javascript:alert(1)", license=MARKUP, credit=MARKUP
    )
    give_audio(shop.followers[0])
    sign_in_and_rate_all(client, visitor)
    for address in addresses(shop):
        text = client.get(address).text
        assert not any(word in text for word in ("javascript:", "listener-", "private-path"))
        if ".m3u" not in address:
            assert "&lt;b&gt;&quot;x&quot; &amp;" in text, address
            assert '<b>"x"' not in text, address


def test_a_hidden_album_is_on_no_page_even_through_its_songs(client, shop):
    Item.objects.filter(pk=shop.similar[1].pk).update(hidden=True)
    for address in [*addresses(shop), shop.followers[1].get_absolute_url()]:
        assert "Similar 2" not in client.get(address).text, address


def test_every_page_forbids_scripts_from_elsewhere(client, shop):
    for address in addresses(shop):
        policy = client.get(address).headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy


def test_a_private_site_shows_nothing_until_sign_in(client, shop, settings, visitor, give_audio):
    settings.SEGUE_PRIVATE = True
    give_audio(shop.songs[0])
    for address in [*addresses(shop), f"/clips/{shop.songs[0].pk}/", f"/covers/{shop.album.pk}/"]:
        response = client.get(address)
        if address.startswith("/embed/"):
            assert "<body></body>" in response.text
        else:
            assert response.url.startswith("/accounts/login/?next="), address
    assert "This catalogue is private" in client.get("/accounts/login/").text
    client.force_login(visitor)
    assert {client.get(address).status_code for address in addresses(shop)} == {200}


@pytest.mark.parametrize("odd", ["%00", "9" * 30, "9" * 5000, "-1", "%ED%A0%80", "²", "2147483648"])
def test_odd_input_is_never_a_server_error(client, shop, visitor, odd):
    names = "q", "page", "albums", "songs", "from", "order", "seed", "length", "artists", "theme"
    pages = {address.partition("?")[0] for address in addresses(shop)} | {"/accounts/login/"}
    rows = "albums", "songs", "artists", "tags", "clips", "covers", "embed/albums", "compare/1"
    client.force_login(visitor)
    queries = [f"q={odd}&next={odd}&seed={odd}", "&".join(f"{name}={odd}" for name in names)]
    tried = [f"{page}?{query}" for page in pages for query in queries]
    for address in [*tried, *(f"/{row}/{odd}/" for row in rows)]:
        assert client.get(address).status_code in (200, 400, 404), address


@pytest.mark.django_db
@pytest.mark.parametrize("address", ["/", "/albums/", "/songs/", "/artists/", "/tags/"])
def test_an_empty_catalogue_says_what_to_do(client, address):
    assert "segue import FILE" in client.get(address).text


@pytest.mark.django_db
def test_the_demo_says_that_it_is_fictional(client, settings):
    assert "fictional." not in client.get("/playlist/").text
    settings.SEGUE_DEMO = True
    assert "fictional." in client.get("/playlist/").text
