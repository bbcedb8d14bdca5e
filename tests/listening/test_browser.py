import pytest
from playwright.sync_api import expect

from catalog import jobs
from listening.models import Hearing, Preparation, Survey
from listening.preparing import states

pytestmark = pytest.mark.django_db(transaction=True)


def join(page, study):
    page.goto(study.get_absolute_url())
    page.get_by_label("I have read this").check()
    page.get_by_label("Yes").check()
    page.get_by_role("button", name="Start").click()


def hear(page, clip):
    clip.click()
    expect(clip).to_contain_class("heard", timeout=20_000)
    audio = "a => !a.paused && !a.muted && a.currentTime > 0.5 && a.webkitAudioDecodedByteCount > 0"
    assert page.locator("audio").evaluate(audio)


def test_a_study_runs_from_its_link_to_its_results_with_audio_playing(opened, recorded, page):
    study = opened(**recorded, trial_count=1, participants_wanted=1, seconds_to_hear=1)
    join(page, study)
    finish, lists = page.get_by_role("button", name="Finish"), page.locator(".list")
    hear(page, page.locator(".query .clip"))
    page.reload()
    expect(page.get_by_role("status")).to_have_text(
        "Play at least 1 second of list A, list B and list C."
    )
    for each in lists.all():
        expect(finish).to_be_disabled()
        hear(page, each.locator(".clip").last)
    lists.nth(0).get_by_label("Least similar").check()
    lists.nth(0).get_by_label("Most similar").check()
    expect(page.get_by_role("status")).to_have_text("Choose the least similar list.")
    lists.nth(2).get_by_label("Least similar").check()
    finish.dblclick()

    participant = study.participants.get()
    expect(page.get_by_text(participant.completion_code)).to_be_visible()
    expect(page.get_by_text("CC BY 4.0").first).to_be_visible()
    heard = Hearing.objects.filter(seconds__gte=1).values_list("slot", flat=True)
    assert sorted(heard) == ["A2", "B2", "C2", "query"]
    states.close(study)
    page.get_by_role("link", name="the results").click()
    favourite = study.arms.get(index=participant.trials.get().order[0])
    row = page.locator(".votes tr", has_text=favourite.name)
    expect(row.locator("b")).to_have_text(["1", "0"])
    expect(page.get_by_text("No method is clearly ahead")).to_be_visible()


def test_a_clip_cannot_be_pressed_before_it_would_play(opened, recorded, page):
    join(page, opened(**recorded))
    expect(page.locator(".query .clip")).to_be_enabled()
    page.route("**/listening/player*.js", lambda route: route.abort())
    page.reload()
    for clip in (page.locator(".query .clip"), page.locator(".list .clip").first):
        expect(clip).to_be_disabled()


def test_a_survey_takes_stars_on_a_phone(songs, page):
    survey = Survey.objects.create(title="Rate", trial_count=1, titles_shown=True)
    states.prepare_now(survey, opens=True)
    page.set_viewport_size({"width": 320, "height": 600})
    join(page, survey)
    page.get_by_label("4 stars").check()
    assert page.evaluate("document.body.scrollWidth") == 320
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("Your completion code")).to_be_visible()
    assert survey.participants.get().trials.get().ballot.stars == 4


def test_a_draft_does_not_open_with_unsaved_settings(draft, page, admin_client, live_server):
    study, session = draft(), admin_client.cookies["sessionid"]
    page.context.add_cookies(
        [{"name": session.key, "value": session.value, "url": live_server.url}]
    )
    page.goto(study.get_admin_url())
    page.get_by_label("Participants wanted").fill("40")
    page.get_by_role("button", name="Open the study").click()
    expect(page.get_by_text("Save your changes below first")).to_be_visible()
    assert not Preparation.objects.exists()

    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was changed successfully")).to_be_visible()
    page.get_by_role("button", name="Open the study").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    jobs.perform(Preparation.objects.get())
    expect(page.get_by_text("0 of the 40 wanted have finished")).to_be_visible()
