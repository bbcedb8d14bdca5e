from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.admin.links import admin_url, list_url
from similarity import publishing, schedule
from similarity.admin.status import statuses
from similarity.lists import neighbors
from similarity.models import Method, Neighbor, Placement, Pulse, Run
from similarity.runs import request_run
from tests.editing import Form, open_form, save, staff, undo
from tests.factories import make_album, publish

pytestmark = pytest.mark.django_db


@pytest.fixture
def editor():
    return staff("ann")


@pytest.fixture
def album():
    make_album("Twin", "Other band", {"rock": 20})
    return make_album("Source", "Band", {"rock": 20})


@pytest.fixture
def method(album):
    return publish("album-tags")


def press(client, method, button, **data):
    return client.post(admin_url(method).replace("change", button), data)


def test_parameters_are_validated_saved_and_undone(editor, method):
    again = open_form(editor, method).post(**{"tags.a": 11, "tags.b": "nan"})
    assert set(again.response.context["adminform"].form.errors) == {"tags.a", "tags.b"}
    save(editor, method, **{"tags.a": 2, "tags.b": ""})
    method.refresh_from_db()
    assert (method.parameters.a, method.parameters.b) == (2, 0.5)
    assert open_form(editor, method).values["tags.a"] == "2.0"
    undo(editor)
    method.refresh_from_db()
    assert method.parameters.a == 1


def test_a_new_method_takes_only_its_own_algorithms_parameters(editor):
    form = Form(editor, list_url(Method) + "add/")
    values = {"name": "Mine", "slug": "mine", "level": "album", "ratings.bias": 50, "tags.a": -1}
    assert "cannot rank albums" in form.post(algorithm="content", **values).response.text
    assert form.post(algorithm="ratings", **values) is None
    assert Method.objects.get(slug="mine").params == {"bias": 50}


def test_the_plot_follows_the_unsaved_parameters(editor):
    def plot(**query):
        return editor.get(list_url(Method) + "plot/", query)

    ends = plot(algorithm="tags", **{"tags.a": 3, "tags.b": 0.25}).context["ends"]
    assert list(ends.values()) == ["+1.00", "-3.00", "-0.25"]
    assert plot(algorithm="tags-draft").text.count("<title>") == 400
    assert "less than or equal to 10" in plot(algorithm="tags", **{"tags.a": 99}).text
    assert plot(algorithm="ratings").text == ""


def test_a_place_takes_only_a_method_of_its_level_and_starts_it(editor):
    place = Placement.objects.get(place="similar-albums")
    songs, draft = (Method.objects.get(slug=slug) for slug in ("song-tags", "album-tags-draft"))
    assert "ranks albums" in open_form(editor, place).post(method=songs.pk).response.text
    save(editor, place, method=draft.pk)
    assert Run.objects.get().method == draft


def test_recompute_now_queues_one_run_and_shows_its_progress(editor, method):
    for _ in range(2):
        press(editor, method, "recompute")
    Run.objects.get(state="queued").row().update(state="running", progress=0.25, step="Ranking")
    assert '<progress value="0.25"' in editor.get("/admin/status/").text


def test_a_failed_run_shows_its_error_and_keeps_the_old_lists(editor, method, album):
    run = request_run(method)
    publishing.fail(run.pk, "The disk is <full>.")
    for url in ("/admin/", list_url(Run), admin_url(run), admin_url(method)):
        assert "The disk is &lt;full&gt;." in editor.get(url).text
    assert len(neighbors(method, album.pk)) == 1


def test_one_click_rolls_back_and_a_double_click_does_not_swap_twice(editor, method, album):
    first = method.current_id
    make_album("Newcomer", "Third band", {"rock": 20})
    assert len(neighbors(publish("album-tags"), album.pk)) == 2
    for _ in range(2):
        press(editor, method, "roll-back", run=first)
    method.refresh_from_db()
    assert len(neighbors(method, album.pk)) == 1
    assert f"Switched “Albums by tags” to run {first}" in editor.get("/admin/").text
    [status] = statuses(Method.objects.filter(pk=method.pk))
    assert status.next_run == method.held_until == schedule.next_daily_run(timezone.now())


def test_the_next_run_is_daily_at_once_or_on_request(method):
    def next_runs():
        return {
            each.method.slug: each.next_run and each.next_run > each.now
            for each in statuses(Method.objects.all())
        }

    assert (next_runs()["album-tags"], next_runs()["album-tags-draft"]) == (True, None)
    make_album("Newcomer", tags={"rock": 1})
    assert next_runs()["album-tags"] is False


def test_the_front_page_warns_while_no_worker_is_alive(editor):
    for age, warned in [(timedelta(hours=1), True), (timedelta(), False)]:
        Pulse.objects.update_or_create(pk=1, defaults={"at": timezone.now() - age})
        assert ("No worker is alive" in editor.get("/admin/").text) is warned


def test_a_stored_list_is_shown_as_linked_titles_and_scores(editor, method, album):
    row = Neighbor.objects.get(source=album)
    twin = type(album).objects.get(title="Twin")
    for url in (admin_url(row), list_url(Neighbor, q="source")):
        page = editor.get(url).text
        assert f'<a href="{admin_url(twin)}">Twin</a>' in page
        assert "1.0000" in page
    gone = f"Deleted item {twin.pk}"
    twin.delete()
    assert gone in editor.get(admin_url(row)).text
    assert gone in editor.get(list_url(Neighbor)).text
