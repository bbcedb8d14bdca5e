"""Editing in Chromium."""

import pytest
from playwright.sync_api import expect

from catalog.admin.links import admin_url, list_url
from catalog.models import Tag
from similarity import live
from similarity.models import Method
from tests.editing import PASSWORD, save, staff, tags_of
from tests.factories import make_song

pytestmark = pytest.mark.django_db(transaction=True)
expect.set_options(timeout=30_000)  # As long as a click waits. A busy machine needs it.


@pytest.fixture
def bench(page, editor, album):
    """The album's page, reached through the admin's login."""
    live.warm_up()  # As a web process does when it starts.
    make_song("Song", "Us", {"live": 6}, album=album)
    page.goto(admin_url(album))
    page.get_by_label("Username").fill("ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(first_neighbour(page)).to_contain_text("Rock 1")
    return page


def first_neighbour(page):
    return page.locator(".neighbours li").first


def origin(page, tag):
    return page.locator(f".weights [data-name='{tag}'] .badge")


def type_and_choose(page, box, text):
    page.get_by_role("combobox", name=box).press_sequentially(text)
    page.keyboard.press("Enter")


def test_an_editor_previews_saves_and_undoes(bench, album):
    page = bench
    expect(origin(page, "rock")).to_have_text("imported")
    expect(origin(page, "live")).to_have_text("from songs")

    type_and_choose(page, "Add a tag", "ja")
    page.get_by_role("button", name="Remove live").click()
    page.get_by_role("slider", name="Weight of rock").fill("18")
    expect(origin(page, "rock")).to_have_text("edited")
    expect(page.locator(".enters")).to_contain_text(["Blue"])
    expect(page.locator(".leaves")).to_contain_text(["Rock 10"])
    expect(page.locator("#preview-summary")).to_contain_text("1 enters, 1 leaves and 9 move")
    assert tags_of(album) == {"rock": 20, "live": 6}

    page.get_by_role("button", name="Reset live").click()
    page.get_by_role("button", name="Save tags").click()
    expect(page.locator("#history")).to_contain_text("rock: 20 → 18")
    expect(first_neighbour(page)).to_contain_text("Blue")
    assert tags_of(album) == {"rock": 18, "live": 6, "jazz": 20}
    page.goto(album.get_absolute_url())
    expect(page.get_by_role("link", name="Blue").first).to_be_visible()

    page.goto(admin_url(album))
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#history")).to_contain_text("undone by ann")
    expect(first_neighbour(page)).to_contain_text("Rock 1")
    assert tags_of(album) == {"rock": 20, "live": 6}

    page.get_by_role("button", name="Block Rock 1", exact=True).click()
    expect(first_neighbour(page)).to_contain_text("Rock 2")
    type_and_choose(page, "Pin another", "blue")
    expect(first_neighbour(page)).to_contain_text("Editor's pick")
    page.get_by_role("button", name="Undo: Pinned").click()
    expect(first_neighbour(page)).to_contain_text("Rock 2")


def test_a_tag_is_added_though_the_editor_moves_on_before_its_suggestions_come(bench):
    page, held = bench, []
    page.route("**/suggest/*", lambda route: held.append(route))
    page.get_by_role("combobox", name="Add a tag").fill("ja")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Remove live").click()
    expect(origin(page, "live")).to_have_text("removed")
    held.pop().continue_()
    expect(origin(page, "jazz")).to_have_text("edited")


def test_a_clash_keeps_the_editors_unsaved_work(bench, album):
    page = bench
    page.get_by_role("slider", name="Weight of rock").fill("12")
    type_and_choose(page, "Add a tag", "<b>new</b>")
    expect(origin(page, "<b>new</b>")).to_have_text("edited")
    save(staff("bob"), album, {"rock": (7, None)})
    page.get_by_role("button", name="Save tags").click()
    expect(page.locator(".errorlist")).to_contain_text("someone else set the tag “rock” to 7")
    expect(page.get_by_role("slider", name="Weight of rock")).to_have_value("12")
    page.get_by_role("button", name="Save tags").click()
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    assert tags_of(album) == {"rock": 12, "live": 6, "<b>new</b>": 20}


def test_an_editor_merges_a_tag_and_tunes_a_method(bench, album):
    page = bench
    page.goto(list_url(Tag, q="live"))
    page.locator(".action-select").check()
    page.locator("[name=action]").select_option("merge")
    page.get_by_role("button", name="Go").click()
    page.get_by_role("combobox", name="Another tag").fill("jaz")
    page.get_by_role("option", name="jazz").click()
    page.get_by_role("button", name="Merge").click()
    expect(page.locator(".messagelist")).to_contain_text("Merged 1 tag into “jazz”")
    assert tags_of(album) == {"rock": 20, "jazz": 6}

    page.goto(list_url(Method) + "add/")
    page.get_by_label("Algorithm").select_option("tags")
    page.locator("[name='tags.a']").fill("3")
    expect(page.locator("#plot")).to_contain_text("-3.00")
    expect(page.locator("[name='ratings.bias']")).to_be_hidden()

    page.goto("/admin/")
    expect(page.locator(".worklists")).to_contain_text("14 albums with fewer than 3 tags")
    page.locator("#method-album-tags").get_by_role("button", name="Recompute now").click()
    expect(page.locator("#method-album-tags")).to_contain_text("Under way")
