from collections import Counter
from uuid import uuid4

import pytest
from django.apps import apps
from django.core import serializers

from listening import joining
from listening.dealing import order_of
from listening.models import Ballot, Hearing, Participant, Trial
from listening.panels import voters_of
from listening.preparing import states


def test_joining_needs_consent_and_an_answer_but_no_account(opened, visitor, settings):
    settings.SEGUE_PRIVATE, settings.SEGUE_PUBLIC_CLIPS = True, False
    someone = visitor(opened(consent="Mind <b>this</b>."))
    assert "Mind &lt;b&gt;this" in someone.get().text
    refused = someone.post(f"{someone.url}join/", {"ticket": uuid4()})
    assert "you need to agree" in refused.text
    assert "Please choose an answer" in refused.text
    assert not Participant.objects.exists()
    assert someone.get(someone.join().clips()[0]).status_code == 200


def test_a_double_click_seats_one_participant(opened, visitor):
    study, form = opened(), {"ticket": uuid4(), "liking": "no", "consent": "on"}
    for _ in range(2):  # The second request leaves before the first one's cookie arrives.
        someone = visitor(study)
        someone.post(f"{someone.url}join/", form)
    assert someone.participant == Participant.objects.get()


def test_a_reload_or_another_device_shows_the_same_trial(opened, visitor):
    study = opened(seconds_to_hear=0)
    someone, elsewhere = visitor(study).join(), visitor(study)
    someone.vote(0, 1)
    elsewhere.get(f"{someone.url}resume/{someone.participant.token}/")
    assert someone.clips() == someone.clips() == elsewhere.clips()
    assert "Round 2 of 2" in elsewhere.get().text


@pytest.mark.parametrize("arms", [2, 3, 4, 5])
def test_each_block_of_seats_has_every_arm_in_every_place_once(arms):
    orders = [order_of("seed", seat, 1, arms) for seat in range(200 * arms)]
    for start in range(0, len(orders), arms):
        for place in zip(*orders[start : start + arms], strict=True):
            assert sorted(place) == list(range(arms))


def test_one_trial_does_not_give_away_the_next():
    pairs = {(*order_of("seed", seat, 0, 3), *order_of("seed", seat, 1, 3)) for seat in range(900)}
    assert len(pairs) == 36


def test_places_and_queries_stay_balanced_after_a_withdrawal(opened, visitor):
    study = opened()
    people = [visitor(study).join() for _ in range(6)]
    people[1].post(f"{people[1].url}withdraw/")
    visitor(study).join()
    trials = Trial.objects.all()
    assert list(Counter(pair for t in trials for pair in enumerate(t.order)).values()) == [4] * 9
    assert list(Counter(trial.query_id for trial in trials).values()) == [3] * 4
    assert len({(trial.participant_id, trial.query_id) for trial in trials}) == 12


def test_withdrawing_deletes_everything_even_after_closing(opened, visitor):
    study = opened()
    someone = visitor(study).join()
    someone.hear(someone.clips())
    someone.vote(0, 1)
    states.close(study)
    assert "withdraw and delete" in someone.get().text
    someone.get(f"{someone.url}withdraw/")
    assert Ballot.objects.exists()
    assert "your answers are deleted" in someone.post(f"{someone.url}withdraw/").text
    assert not any(model.objects.exists() for model in (Participant, Trial, Hearing, Ballot))


def test_a_classroom_joins_from_one_address_but_a_flood_does_not(opened, visitor, monkeypatch):
    monkeypatch.setattr(joining, "WINDOW_SECONDS", 10**9)  # So that no window ends mid-test.
    study, classroom = opened(participants_wanted=30), "192.0.2.7"
    for ticket in range(100):
        joining.join(study, str(ticket), "yes", classroom)
    forged = {"X-Forwarded-For": "192.0.2.99"}
    late = visitor(study).join(REMOTE_ADDR=classroom, headers=forged)
    assert late.responses[-1].status_code == 429
    others = [visitor(study).join(REMOTE_ADDR=f"192.0.2.{n}").responses[-1] for n in (8, 9)]
    assert 302 in [response.status_code for response in others]  # One may share its counter.
    for model in apps.get_app_config("listening").get_models():
        assert "192.0.2" not in serializers.serialize("json", model.objects.all())


def test_a_filled_study_lets_those_under_way_finish_and_takes_nobody_new(opened, visitor):
    study = opened(participants_wanted=1, trial_count=1, seconds_to_hear=0)
    first, second = visitor(study).join(), visitor(study).join()
    first.vote(0, 1)
    assert "all the participants" in visitor(study).join().responses[-1].text
    second.vote(1, 0)
    assert second.participant.completion_code in second.get().text


def test_an_editor_can_try_a_draft_and_never_counts(draft, visitor, admin_client):
    study = draft(participants_wanted=1, trial_count=1, seconds_to_hear=0)
    states.prepare_now(study, opens=False)
    assert visitor(study).get().status_code == 404
    editor = visitor(study, admin_client).join(door="try/")
    assert "Nothing that you answer counts" in editor.get().text

    states.prepare_now(study, opens=True)
    assert visitor(study).join(door="try/").responses[-1].status_code == 404
    editor.join(door="try/").vote(0, 1)
    study.refresh_from_db()
    assert (Ballot.objects.count(), voters_of(study), study.filled_at) == (1, [], None)
    assert len(editor.get(f"{editor.url}results/ballots.csv").text.splitlines()) == 1
    assert visitor(study).join().participant.seat == 0
