import pytest

from catalog import jobs
from listening.models import Ballot, Preparation, Study
from listening.preparing import states
from similarity.models import Method

TESTS = "/admin/listening/playlisttest/"


def form(methods=("song-ratings",), **changes):
    return {
        "title": "Mine",
        "level": "song",
        "methods": list(Method.objects.filter(slug__in=methods).values_list("pk", flat=True)),
        "with_random": "on",
        "participants_wanted": 10,
        "trial_count": 2,
        "attention_trials": 0,
        "list_length": 3,
        "query_count": 4,
        "seconds_to_hear": 0,
        "consent": "Agreed?",
        "_save": "Save",
    } | changes


def test_an_editor_drafts_opens_and_closes_a_study(songs, admin_client):
    admin_client.post(f"{TESTS}add/", form())
    study = Study.objects.get()
    panel = f"{TESTS}{study.pk}/panel/"
    assert "Waiting for a worker" in admin_client.post(panel, {"step": "open"}, follow=True).text
    jobs.perform(Preparation.objects.get())
    assert f"http://testserver/listen/{study.code}/" in admin_client.get(panel).text
    assert "0 of 10" in admin_client.get(TESTS).text
    admin_client.post(panel, {"step": "close"})
    assert "can no longer change" in admin_client.post(panel, {"step": "open"}, follow=True).text
    assert Study.objects.get().state == "closed"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"with_random": ""}, "Compare two to five lists, counting the random one. This has 1."),
        ({"methods": ["album-tags"]}, "Albums by tags does not rank songs."),
        ({"trial_count": 5}, "5 trials need at least 5 queries."),
        ({"list_length": 21}, "less than or equal to 20"),
    ],
)
def test_a_draft_that_cannot_work_says_why(admin_client, changes, message):
    assert message in admin_client.post(f"{TESTS}add/", form(**changes)).text
    assert not Study.objects.exists()


def test_the_papers_test_is_one_click_away_and_says_what_the_catalogue_lacks(songs, admin_client):
    page = admin_client.post(f"{TESTS}paper/").url
    jobs.perform(Preparation.objects.get())
    text = admin_client.get(page).text
    assert "It cannot open yet" in text
    assert "Songs by content finds fewer than 10 songs for 24 of 24 queries" in text


def test_editing_a_prepared_draft_drops_its_lists(draft, admin_client):
    study = draft()
    states.prepare_now(study, opens=False)
    admin_client.post(study.get_admin_url(), form(list_length=2))
    study.refresh_from_db()
    assert (study.list_length, study.prepared_at, study.queries.count()) == (2, None, 0)


def test_an_open_studys_plan_cannot_be_changed(opened, admin_client):
    study = opened()
    admin_client.post(study.get_admin_url(), form(participants_wanted=1, listed="on"))
    study.refresh_from_db()
    assert (study.participants_wanted, study.methods.count(), study.queries.count()) == (30, 2, 4)
    assert list(Study.objects.inviting()) == [study]


def test_a_participant_is_found_by_code_and_can_be_withdrawn(opened, visitor, admin_client):
    study = opened(seconds_to_hear=0)
    someone, _ = visitor(study).join(), visitor(study).join()
    someone.vote(0, 1)
    who, people = someone.participant, "/admin/listening/participant/"
    found = admin_client.get(people, {"q": who.completion_code.lower()})
    assert list(found.context["cl"].result_list) == [who]
    admin_client.post(f"{people}{who.pk}/delete/", {"post": "yes"})
    assert not Ballot.objects.exists()
    counts = dict(admin_client.get(f"{TESTS}{study.pk}/delete/").context["model_count"])
    assert (counts["participants"], counts["trials"], counts["queries"]) == (1, 2, 4)
    admin_client.post(f"{TESTS}{study.pk}/delete/", {"post": "yes"})
    assert not Study.objects.exists()


def test_a_survey_starts_as_the_papers(admin_client):
    page = admin_client.get("/admin/listening/survey/add/")
    assert page.context["adminform"].form["trial_count"].value() == 10
    admin_client.post("/admin/listening/survey/add/", form())
    assert Study.objects.get().is_survey
