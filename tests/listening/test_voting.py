from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from django.db import connection

from listening import voting
from listening.joining import RefusedError
from listening.models import Ballot, Hearing, Participant
from listening.preparing import states


def test_the_server_wants_the_query_and_something_from_each_list_heard(opened, visitor):
    someone = visitor(opened()).join()
    query, a, _, _, _, b, _, _, _, c = someone.clips()
    someone.hear([a, b])
    refused = someone.vote(0, 1)
    assert refused.status_code == 400
    assert "Please listen to the song, and something from list C first." in refused.text
    someone.hear([query])
    someone.hear([c], seconds=2)
    assert someone.vote(0, 1).status_code == 400
    someone.hear([c], seconds=3)
    assert someone.vote(0, 1).status_code == 302
    assert Ballot.objects.values_list("most", "least").get() == (0, 1)


def test_listening_cannot_be_claimed_for_a_clip_never_sent_or_sent_just_now(opened, visitor):
    someone = visitor(opened(seconds_to_hear=20)).join()
    clips = someone.clips()
    assert someone.post(clips[0], {"seconds": 30}).json() == {"seconds": 0}
    for clip in clips:
        someone.get(clip)
        assert someone.post(clip, {"seconds": 30}).json()["seconds"] < 20
    assert someone.vote(0, 1).status_code == 400


def test_a_senseless_playing_time_is_refused(opened, visitor):
    someone = visitor(opened()).join()
    someone.get(clip := someone.clips()[0])
    for seconds in ("nan", "inf", "-1", "", "long"):
        assert someone.post(clip, {"seconds": seconds}).status_code == 400
    assert Hearing.objects.get().seconds == 0


def test_most_and_least_must_be_two_of_the_lists_shown(opened, visitor):
    someone = visitor(opened(seconds_to_hear=0)).join()
    for most, least in [("A", "A"), ("A", ""), ("D", "A"), ("AB", "C"), ("0", "1")]:
        response = someone.post(someone.ballot_url(), {"most": most, "least": least})
        assert response.status_code == 400
    assert not Ballot.objects.exists()


def test_a_replayed_ballot_neither_changes_the_vote_nor_answers_the_next_trial(opened, visitor):
    someone = visitor(opened(seconds_to_hear=0)).join()
    url, trial = someone.ballot_url(), someone.participant.next_trial()
    someone.post(url, {"most": "A", "least": "B"})
    assert someone.post(url, {"most": "C", "least": "A"}).status_code == 302
    voting.vote(trial, "C", "A")  # As a request that was already under way would.
    assert list(Ballot.objects.values_list("most", "least").get()) == trial.order[:2]


def test_a_closed_study_takes_no_ballot_and_no_participant(opened, visitor):
    study = opened(seconds_to_hear=0)
    someone = visitor(study).join()
    under_way = someone.participant.next_trial()
    assert under_way.participant.study.state == "open"
    states.close(study)
    assert someone.vote(0, 1).status_code == 409
    with pytest.raises(RefusedError, match="closed"):
        voting.vote(under_way, "A", "B")
    visitor(study).join()
    assert (Ballot.objects.count(), Participant.objects.count()) == (0, 1)


@pytest.mark.django_db(transaction=True)
def test_fifty_participants_voting_at_once_lose_no_ballot(opened, visitor):
    study, together = opened(participants_wanted=50, seconds_to_hear=0), Barrier(50, timeout=120)

    def take_part(number):
        with closing(connection):
            together.wait()
            someone = visitor(study).join()
            for _ in range(2):
                together.wait()
                assert someone.vote(number % 3, (number + 1) % 3).status_code == 302
            return someone.participant.pk

    with ThreadPoolExecutor(50) as threads:
        people = list(threads.map(take_part, range(50)))
    cast = sorted(Ballot.objects.values_list("trial__participant", "most"))
    assert cast == sorted([(pk, number % 3) for number, pk in enumerate(people)] * 2)
    assert sorted(Participant.objects.values_list("seat", flat=True)) == list(range(50))
    study.refresh_from_db()
    assert study.filled_at == Participant.objects.latest("finished_at").finished_at
