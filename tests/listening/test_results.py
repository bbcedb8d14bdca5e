import csv
import json

import pytest

from catalog.models import Item, Rating
from listening import joining, voting
from listening.models import Survey
from listening.preparing import states
from listening.results import Results
from listening.surveys import SurveyResults
from similarity.models import Method, Placement
from tests.factories import publish

RATINGS, OTHER, RANDOM = range(3)
PAPER = [(RATINGS, RANDOM)] * 12 + [(RATINGS, OTHER)] * 4 + [(OTHER, RANDOM), (RANDOM, RATINGS)]


def take_part(study, most, least, liking="yes", attentive=True):
    who = joining.join(study, str(study.participants.count()), liking, "")
    while trial := who.next_trial():
        letters = dict(zip(trial.order, trial.letters, strict=True))
        chosen = ((0, 1) if attentive else (1, 0)) if trial.query.attention else (most, least)
        voting.vote(trial, *map(letters.get, chosen))
    return who


@pytest.fixture
def quick(opened):
    return lambda **settings: opened(**{"trial_count": 1, "seconds_to_hear": 0} | settings)


def test_the_papers_ballots_give_its_table_and_p_values(quick, admin_client):
    study = quick(participants_wanted=18)
    for most, least in PAPER:
        take_part(study, most, least)
    results = Results(study)
    rows = results.everyone.rows
    assert [(row.most.votes, row.least.votes) for row in rows] == [(16, 1), (1, 4), (1, 13)]
    assert rows[RATINGS].most.p == pytest.approx(1.675e-6, rel=1e-3)
    assert rows[RANDOM].least.p == pytest.approx(8.526e-4, rel=1e-3)
    page = admin_client.get(f"{study.get_absolute_url()}results/").text
    assert "<b>16</b> <small>p = 1.675e-6" in page
    assert "<b>13</b> <small>p = 8.526e-4" in page
    assert "Songs by ratings won: of the 18 participants with a preference, 16 put it" in page


def test_no_winner_is_named_early_even_if_the_study_is_closed(quick):
    study = quick(participants_wanted=11)
    for _ in range(10):
        take_part(study, RATINGS, RANDOM)
    assert "too early for a conclusion, with 10 of the 11" in Results(study).outcome.sentence
    states.close(study)
    assert Results(study).outcome.winner is None
    assert "closed with 10 of the 11" in Results(study).outcome.sentence


def test_ballots_after_the_planned_number_count_in_the_table_but_not_the_outcome(quick):
    study = quick(participants_wanted=5)
    for ticket in range(12):
        joining.join(study, str(ticket), "yes", "")
    for who in study.participants.all():
        trial = who.next_trial()
        voting.vote(trial, *(trial.letters[trial.order.index(arm)] for arm in (RATINGS, RANDOM)))
    results = Results(study)
    assert results.everyone.rows[RATINGS].most.votes == 12
    assert results.outcome.sentence.startswith("No method is clearly ahead")


def test_results_are_split_by_liking_and_by_attention(quick, admin_client):
    study = quick(participants_wanted=10, attention_trials=1)
    for _ in range(6):
        take_part(study, OTHER, RANDOM)
    for _ in range(4):
        take_part(study, RANDOM, OTHER, liking="no", attentive=False)
    results = Results(study)
    tables = results.tables + results.by_liking
    assert {table.title: [row.most.votes for row in table.rows] for table in tables} == {
        "Everyone": [0, 6, 4],
        "Without the 4 who failed an attention trial": [0, 6, 0],
        "Yes": [0, 6, 0],
        "No": [0, 0, 4],
    }
    assert results.outcome.winner.slug == "song-tags"
    assert "Without the 4" in admin_client.get(f"{study.get_absolute_url()}results/").text


def test_voting_by_place_shows_as_position_bias_and_favours_no_method(quick):
    study = quick(participants_wanted=18)
    for ticket in range(18):
        voting.vote(joining.join(study, str(ticket), "yes", "").next_trial(), "A", "C")
    results = Results(study)
    assert results.positions.biased
    assert results.positions.rows == [("A", 18, 0), ("B", 0, 0), ("C", 0, 18)]
    assert [row.most.votes for row in results.everyone.rows] == [6, 6, 6]


def test_results_open_to_all_on_closing_and_ballots_never_do(quick, client, django_user_model):
    study = quick()
    url = f"{study.get_absolute_url()}results/"
    client.force_login(django_user_model.objects.create_user("someone", is_staff=True))
    assert client.get(url).status_code == 403
    client.logout()
    assert client.get(url).status_code == 403
    states.close(study)
    assert "There are no ballots" in client.get(url).text
    assert client.get(f"{url}ballots.csv").status_code == 403
    assert client.post(f"{url}adopt/", {"place": "similar-songs"}).status_code == 403


def test_the_export_says_what_was_shown_and_heard_and_how(opened, visitor, admin_client):
    Item.objects.update(title="=1+1")
    study = opened(trial_count=1)
    someone = visitor(study).join("no")
    clips, trial = someone.clips(), someone.participant.next_trial()
    played = [someone.get(clip).text for clip in clips]
    someone.hear([clips[0], clips[1], clips[5], clips[9]])
    someone.vote(OTHER, RANDOM)
    [row] = csv.DictReader(admin_client.get(f"{someone.url}results/ballots.csv").text.splitlines())
    assert (row["most"], row["least"], row["likes_the_music"]) == ("song-tags", "random", "no")
    assert row["query_title"] == "'=1+1"
    assert row[f"{trial.letters[trial.order.index(RANDOM)].lower()}_method"] == "random"
    assert [key[-7:] for key in json.loads(row["b_items"])] == [t.lower() for t in played[4:7]]
    assert json.loads(row["b_seconds"]) == [0, 5, 0]
    assert json.loads(row["settings"])["seed"] == study.seed
    assert json.loads(row["methods"])["song-tags"]["recipe"]["algorithm"] == "tags"


def test_the_winner_goes_on_the_site_only_as_it_was_tested(quick, admin_client):
    study = quick(participants_wanted=6)

    def adopt(place="similar-songs"):
        url = f"{study.get_absolute_url()}results/adopt/"
        return admin_client.post(url, {"place": place}, follow=True).text

    assert "has no winner" in adopt()
    for _ in range(6):
        take_part(study, OTHER, RANDOM)
    assert "are being computed" in adopt()
    method = publish("song-tags")
    assert "not a method that can fill" in adopt("similar-albums")
    Method.objects.filter(pk=method.pk).update(algorithm="tags-draft")
    assert "changed since it was tested" in adopt()
    assert not Placement.objects.filter(method=method).exists()
    method.save()
    assert "now fills “Similar songs”" in adopt()
    assert Placement.objects.get(place="similar-songs").method == method


def test_a_survey_never_publishes_the_ratings_of_one_listener(songs, client):
    Rating.objects.exclude(listener=Rating.objects.earliest("pk").listener).update(value=None)
    survey = Survey.objects.create(title="Rate", trial_count=10, participants_wanted=2)
    states.prepare_now(survey, opens=True)
    Survey.objects.update(state=Survey.State.CLOSED)
    page = client.get(f"{survey.get_absolute_url()}results/")
    assert page.context["results"].chosen.counts == [0] * 5


def test_a_survey_sets_random_songs_beside_chosen_ratings(songs, visitor, admin_client):
    Rating.objects.filter(pk=Rating.objects.filter(value=75)[0].pk).update(value=None, plays=3)
    chosen = [0, 0, 0, *(Rating.objects.filter(value=value).count() for value in (75, 100))]
    survey = Survey.objects.create(title="Rate", trial_count=10, participants_wanted=2)
    states.prepare_now(survey, opens=True)
    Rating.objects.all().delete()
    hands = []
    for stars in ("1", "4"):
        someone = visitor(survey).join("no" if stars == "1" else "yes")
        hands.append(set(someone.participant.trials.values_list("query", flat=True)))
        assert someone.post(someone.ballot_url(), {"stars": stars}).status_code == 400
        for _ in range(10):
            someone.hear(someone.clips())
            someone.post(someone.ballot_url(), {"stars": "6"})
            someone.post(someone.ballot_url(), {"stars": stars})
    assert hands[0] != hands[1]
    assert list(map(len, hands)) == [10, 10]
    results = SurveyResults(survey)
    assert (results.drawn.counts, results.chosen.counts) == ([10, 0, 0, 10, 0], chosen)
    assert [each.mean for each in results.by_liking.values()] == [4, 1, 0]
    page = admin_client.get(f"{someone.url}results/").text
    assert "got 2.5 stars on average, against 4." in page
    rows = csv.DictReader(admin_client.get(f"{someone.url}results/ballots.csv").text.splitlines())
    assert [row["stars"] for row in rows] == ["1"] * 10 + ["4"] * 10
