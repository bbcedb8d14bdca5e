import threading
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from benchmarks.servers import wait_for
from catalog import bulk, jobs
from catalog.models import Revision
from catalog.models.jobs import JobError
from similarity import computing, runs
from similarity.models import Method, Neighbor, Run, Shard
from similarity.publishing import roll_back, settle, tidy
from similarity.runs import is_stale, recompute, request_run
from similarity.storage import load_prepared, stored_snapshots
from tests.factories import make_album, publish

pytestmark = pytest.mark.django_db


@pytest.fixture
def method(monkeypatch):
    """Published on four albums, with a shard for every two."""
    monkeypatch.setattr(computing, "FEWEST_ROWS", 2)
    for number in range(4):
        make_album(str(number), tags={"jazz": 20 - number})
    return publish("album-tags")


def lists(method):
    method.refresh_from_db()
    rows = Neighbor.objects.filter(run=method.current_id)
    return {source: bytes(exact) for source, exact in rows.values_list("source", "exact")}


def prepared_run(method):
    run = request_run(method)
    jobs.perform(run)
    return run


def break_ranking(monkeypatch):
    monkeypatch.setattr("similarity.engine.tags.rank", lambda *arguments: 1 / 0)


def test_readers_see_the_old_lists_until_the_last_shard_is_done(method):
    old = lists(method)
    make_album("New", tags={"jazz": 20})
    run = prepared_run(method)
    for shard in list(run.shards.all()):
        assert lists(method) == old
        jobs.perform(shard)
        settle(run.pk)
    new = lists(method)
    assert len(new) == 5
    assert all(new[source] != old[source] for source in old)
    assert not Shard.objects.exists()


def test_lists_do_not_depend_on_how_the_run_is_cut(method, monkeypatch):
    in_two = lists(method)
    monkeypatch.setattr(computing, "FEWEST_ROWS", 100)
    recompute(method, force=True)
    assert lists(method) == in_two


@pytest.mark.django_db(transaction=True)
def test_two_threads_read_and_write_the_lists_that_one_does(method, monkeypatch):
    with transaction.atomic():
        by_one = lists(recompute(method, force=True).method)
    monkeypatch.setattr(bulk, "ROWS_PER_READ", 2)
    monkeypatch.setattr(computing, "FEWEST_ROWS", 1)
    threads = threading.active_count()
    assert lists(recompute(method, force=True).method) == by_one
    wait_for(lambda: threading.active_count() <= threads, 10)


def test_unchanged_inputs_start_no_run(method):
    assert recompute(method) is None
    assert Run.objects.count() == 1


def test_a_change_during_a_run_leaves_it_stale(method):
    prepared_run(method)
    make_album("Late", tags={"jazz": 1})
    computing.compute_queued_shards()
    method.refresh_from_db()
    assert method.previous and is_stale(method, Revision.numbers())


def test_a_failed_run_keeps_the_old_lists_and_its_error(method, monkeypatch):
    old = lists(method)
    break_ranking(monkeypatch)
    for _ in range(3):
        with pytest.raises(JobError, match=r"keeps its old lists\. ZeroDivisionError"):
            recompute(method, force=True)
    assert lists(method) == old
    assert "division by zero" in Run.objects.get(state="failed").error
    assert list(stored_snapshots()) == [method.current.snapshot]


def test_only_the_current_and_the_previous_run_are_kept(method):
    made = [recompute(method, force=True).pk for _ in range(3)]
    assert [method.previous_id, method.current_id] == made[1:]
    assert set(Neighbor.objects.values_list("run", flat=True)) == set(made[1:])
    assert sorted(stored_snapshots().values()) == made[1:]


def test_a_rollback_brings_back_the_previous_lists_and_stops_a_run(method):
    old = lists(method)
    make_album("New", tags={"jazz": 20})
    recompute(method)
    run = prepared_run(method)
    assert roll_back(method, timezone.now() + timedelta(days=1))
    computing.compute_queued_shards()
    assert lists(method) == old
    assert run.row().get().error == "Cancelled by a rollback."


def test_a_method_has_one_run_at_a_time(method):
    assert request_run(method)
    assert request_run(method) is None


def test_a_scheduler_that_read_before_a_publication_starts_no_second_run(method):
    read_earlier = Method.objects.get(pk=method.pk)
    recompute(method, force=True)
    assert request_run(read_earlier, unless_replaced=True) is None
    assert not Run.objects.filter(state__in=Run.UNFINISHED).exists()


def test_recompute_finishes_a_run_that_a_dead_worker_left(method):
    run = prepared_run(method)
    run.shards.first().claim()
    run.shards.update(heartbeat=timezone.now() - 2 * jobs.lease())
    assert recompute(method) is None
    assert method.current_id == run.pk


def test_a_command_helps_with_a_run_that_another_has_just_prepared(method):
    run = request_run(method)
    jobs.perform(run.row().get())
    runs._drain(run, None)
    assert (run.state, run.error) == ("done", "")


def test_a_worker_that_cannot_see_the_snapshot_says_why(method):
    run = prepared_run(method)
    default_storage.delete(run.snapshot)
    load_prepared.cache_clear()
    computing.compute_queued_shards()
    assert "SEGUE_STORAGE" in run.row().get().error


def test_a_run_whose_snapshot_is_lost_is_replaced(method):
    default_storage.delete(method.current.snapshot)
    tidy()
    assert default_storage.exists(recompute(method).snapshot)
