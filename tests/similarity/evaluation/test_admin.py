import pytest

from catalog import jobs
from catalog.admin.links import admin_url, list_url
from similarity.models import Method
from similarity.models.evaluations import Evaluation
from tests.editing import PASSWORD, staff


@pytest.fixture
def evaluation(rated):
    evaluation = Evaluation.objects.create()
    evaluation.methods.set(Method.objects.filter(slug="song-ratings"))
    jobs.perform(evaluation)
    return evaluation


def test_an_editor_starts_one_watches_it_and_adopts_the_bias(transactional_db, rated, page):
    staff("ann")
    page.goto(f"{list_url(Evaluation)}add/")
    page.fill("[name=username]", "ann")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_label("Songs by ratings").check()
    page.get_by_role("button", name="Evaluate").click()
    page.get_by_role("progressbar").wait_for()
    evaluation = Evaluation.objects.get()
    assert jobs.perform(evaluation)
    page.get_by_role("img", name="Similarity matrix").wait_for()
    assert "<b>Artist" in page.locator("#song-matrix").text_content()
    assert "needs songs with both ratings and audio" in page.locator("#song-content").inner_text()
    page.get_by_role("button", name="Adopt a bias").click()
    page.get_by_text("now has a bias").wait_for()
    best = evaluation.findings["song"]["figures"]["best_bias"]
    assert Method.objects.get(slug="song-ratings").runs.get().recipe["params"] == {"bias": best}


def test_starting_one_only_queues_it(db, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as messages:
        staff("ann").post(f"{list_url(Evaluation)}add/", {"most_items": 500, "split": 0})
    assert (Evaluation.objects.get().state, len(messages)) == ("queued", 1)


def test_a_viewer_gets_the_findings_but_cannot_adopt(evaluation):
    url = admin_url(evaluation)
    viewer = staff("ann", "view_evaluation", "add_evaluation")
    assert "Same-artist matches against the bias" in viewer.get(url).text
    assert "Adopt a bias" not in viewer.get(url).text
    assert viewer.get(url.replace("change", "json")).json()["song"]["figures"]["items"] == 96
    assert viewer.post(url.replace("change", "adopt/song")).status_code == 403
    assert staff("bob", "view_tag").get(url.replace("change", "json")).status_code == 403


def test_a_failure_is_shown(db):
    evaluation = Evaluation.objects.create()
    jobs.perform(evaluation)
    assert "There is nothing to evaluate" in staff("ann").get(admin_url(evaluation)).text
