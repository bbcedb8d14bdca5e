"""The site as people use it."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect

from catalog.models import Item, Rating

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def owners_site(tmp_path, live_server):
    """A second origin, whose front page frames the slider."""
    frame = f'<iframe src="{live_server.url}/embed/albums/tide/1/" width="900" height="380">'
    (tmp_path / "index.html").write_text(frame)
    (tmp_path / "record.html").write_text("<h1>On the label's own site</h1>")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_visitor_searches_by_keyboard_and_follows_a_suggestion_to_its_reasons(page, shop):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("CAFE ti")
    expect(page.locator(".suggestion").first).to_contain_text("Café Tide")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Café Tide")
    page.get_by_role("link", name="Compare with Similar 1").click()
    expect(page.get_by_role("row").filter(has_text="jazz")).to_contain_text("+0.97")
    page.get_by_role("link", name="jazz").click()
    page.locator("#songs").get_by_role("link", name="The Owls").first.click()
    expect(page.locator("h1")).to_have_text("The Owls")


def test_on_a_phone_the_shelf_slides_and_no_page_does(page, stock_shop):
    shop = stock_shop(name=lambda plain: plain + "w" * 80)
    album, song = shop.album, shop.songs[0]
    page.set_viewport_size({"width": 360, "height": 740})
    for address in [
        *("/", "/albums/", "/tags/", f"/playlist/?seed={song.pk}", song.get_absolute_url()),
        *(f"/compare/{album.pk}/{shop.similar[0].pk}/", album.get_absolute_url()),
    ]:
        page.goto(address)
        assert page.locator("main").evaluate("main => main.scrollWidth") <= 360, address
    shelf = page.get_by_role("region", name="Similar albums")
    shelf.get_by_role("button", name="Scroll on").click()
    expect(shelf.locator(".cover").last).to_be_in_viewport(ratio=0.9)


def test_a_broken_cover_gives_way_to_a_generated_one(page, shop, live_server):
    Item.objects.update(cover_url=f"{live_server.url}/gone.jpg")
    page.goto(shop.album.get_absolute_url())
    expect(page.locator(".sleeve .cover:not(.pictured) img[src^='/sleeves/']")).to_be_visible()


def test_a_listener_signs_in_rates_and_removes_the_rating(page, shop, visitor):
    own = Rating.objects.filter(listener__user=visitor)
    page.goto(shop.album.get_absolute_url())
    page.get_by_role("link", name="Sign in to rate it").click()
    page.get_by_label("Username").fill("mira")
    page.get_by_label("Password").fill("a long tune")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="4 stars").press("Enter")
    expect(page.get_by_role("button", name="4 stars", pressed=True)).to_be_focused()
    assert own.get().value == 75
    page.get_by_role("link", name="Your ratings").click()
    page.get_by_role("button", name="Remove your rating").click()
    expect(page.locator(".lit")).to_have_count(0)
    assert own.get().value is None
    Item.objects.update(hidden=True)
    page.get_by_role("button", name="2 stars").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")


def test_the_player_runs_through_an_album_past_a_broken_clip_and_obeys_keys(page, shop, give_audio):
    first, broken, last = shop.songs
    give_audio(first, seconds=2)
    Path(give_audio(broken).path).unlink()
    give_audio(last, seconds=20)
    page.goto(shop.album.get_absolute_url())
    start, player = page.get_by_role("button", name="Play the album"), page.locator(".player")
    start.press("Enter")
    expect(player).to_contain_text("Wave 1")
    expect(player).to_contain_text("Wave 3", timeout=20_000)
    expect(player).to_contain_text("0:01", timeout=20_000)
    page.keyboard.press("k")
    expect(player.get_by_role("button", name="Play", exact=True)).to_be_visible()
    player.get_by_role("slider").press("End")
    assert player.locator("audio").evaluate("audio => audio.currentTime") >= 19
    page.keyboard.press("Escape")
    expect(player).to_be_hidden()
    expect(start).to_be_focused()


def test_a_playlist_is_built_played_and_saved(page, shop, give_audio):
    give_audio(shop.followers[1], seconds=20)
    page.goto(f"/playlist/?seed={shop.songs[0].pk}")
    page.get_by_label("Add a song").press_sequentially("follower 1")
    expect(page.locator(".suggestion")).to_have_count(1)
    page.locator(".suggestion").click()
    expect(page.get_by_role("heading", name="2 songs")).to_be_visible()
    page.get_by_role("button", name="Play all").click()
    expect(page.get_by_role("button", name="Play Follower 2", pressed=True)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save as M3U").click()
    assert download.value.path().read_text().count("#EXTINF") == 2


def test_the_slider_works_in_the_owners_page_and_links_there(page, shop, owners_site, settings):
    settings.SEGUE_EMBED_ORIGINS = [owners_site]
    Item.objects.filter(pk=shop.similar[0].pk).update(url=f"{owners_site}/record.html")
    page.goto(owners_site)
    page.frame_locator("iframe").get_by_role("link", name="Similar 1").click()
    expect(page.locator("h1")).to_have_text("On the label's own site")


def test_another_origin_cannot_frame_the_slider(browser, shop, owners_site):
    tab = browser.new_page()
    with tab.expect_console_message(lambda line: "frame-ancestors" in line.text):
        tab.goto(owners_site)
    expect(tab.frame_locator("iframe").get_by_role("link", name="Similar 1")).to_have_count(0)
