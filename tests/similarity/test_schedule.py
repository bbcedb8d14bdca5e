from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from catalog import jobs
from similarity import schedule
from similarity.computing import compute_queued_shards
from similarity.models import Method, Run
from similarity.publishing import fail, roll_back
from tests.factories import make_album, make_ratings

pytestmark = pytest.mark.django_db
NOON = datetime(2027, 3, 10, 12, tzinfo=UTC)


@pytest.fixture
def tick(monkeypatch):
    """Tick so many hours after noon, do the runs that it starts, and return their methods."""
    clock = [NOON]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    monkeypatch.setattr(Run._meta.get_field("created_at"), "_get_default", timezone.now)
    watched = Method.objects.filter(slug__in=["album-tags", "album-ratings"])
    monkeypatch.setattr(Method.objects, "scheduled", watched.all)

    def tick_at(hours):
        clock[0] = NOON + timedelta(hours=hours)
        schedule.tick()
        started = list(Run.objects.filter(state="queued"))
        for run in started:
            jobs.perform(run)
        compute_queued_shards()
        return sorted(run.method.slug for run in started)

    albums = [make_album(title, tags={"jazz": 20}) for title in "AB"]
    make_ratings("first", dict.fromkeys(albums, 80))
    assert tick_at(0) == ["album-ratings", "album-tags"]
    tick_at.rate = lambda listener: make_ratings(listener, {albums[0]: 60})
    return tick_at


def overdue(hours):
    return [method.slug for method in schedule.overdue_methods(NOON + timedelta(hours=hours))]


def test_ratings_wait_for_the_daily_hour(tick):
    tick.rate("second")
    assert [tick(1), tick(14.9), tick(15), tick(15.1)] == [[], [], ["album-ratings"], []]


def test_tags_follow_an_edit_within_minutes(tick):
    make_album("C", tags={"jazz": 5})
    assert tick(0.02) == ["album-tags"]


def test_days_of_downtime_are_made_up_by_one_run(tick):
    tick.rate("second")
    assert [tick(100), tick(100.1)] == [["album-ratings"], []]


def test_an_unchanged_catalogue_is_neither_run_nor_overdue(tick):
    assert (overdue(100), tick(100)) == ([], [])


def test_lists_are_overdue_two_hours_after_the_daily_hour(tick):
    tick.rate("second")
    assert (overdue(16.9), overdue(17.1)) == ([], ["album-ratings"])


def test_a_failed_run_is_overdue_at_once_and_tried_again_after_a_pause(tick):
    tick.rate("second")
    method = Method.objects.get(slug="album-ratings")
    fail(Run.objects.create(method=method, recipe=method.recipe).pk, "No room.")
    assert overdue(0) == ["album-ratings"]
    assert [tick(0.2), tick(0.3), overdue(0.3)] == [[], ["album-ratings"], []]


def test_a_rollback_holds_until_its_time(tick):
    make_album("C", tags={"jazz": 5})
    tick(1)
    roll_back(Method.objects.get(slug="album-tags"), NOON + timedelta(hours=15))
    assert "album-tags" not in tick(14) + overdue(14)
    assert "album-tags" in tick(15)


def test_one_broken_method_does_not_hold_up_the_others(tick):
    Method.objects.filter(slug="album-ratings").update(params={"unheard_of": 1})
    make_album("C", tags={"jazz": 5})
    assert tick(1) == ["album-tags"]


@pytest.mark.parametrize(("day", "utc_hour"), [(27, 2), (28, 1)])
def test_the_daily_hour_is_local_across_a_change_of_clocks(settings, day, utc_hour):
    settings.TIME_ZONE = "Europe/Paris"
    due = schedule.next_daily_run(datetime(2027, 3, day - 1, 12, tzinfo=UTC))
    assert due == datetime(2027, 3, day, utc_hour, tzinfo=UTC)
