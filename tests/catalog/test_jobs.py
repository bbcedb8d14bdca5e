"""Runs stand in for every kind of job, with their work replaced."""

import threading
import time
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from catalog import jobs
from catalog.models import Artist, Job
from catalog.models.jobs import JobError
from similarity.models import Method, Run

pytestmark = pytest.mark.django_db


@pytest.fixture
def job():
    return Run.objects.create(method=Method.objects.first(), recipe={})


@pytest.fixture
def perform(job, monkeypatch):
    def perform_with(work):
        monkeypatch.setattr("similarity.computing.prepare_run", work)
        job.refresh_from_db()
        claimed = jobs.perform(job)
        job.refresh_from_db()
        return claimed

    return perform_with


def raising(error):
    def work(job):
        raise error

    return work


def fall_silent(job):
    job.row().update(heartbeat=timezone.now() - jobs.lease() - timedelta(seconds=1))


def test_a_job_is_done_once(job, perform):
    calls = []
    assert [perform(calls.append), perform(calls.append)] == [True, False]
    assert (len(calls), job.state, job.progress) == (1, "done", 1)


def test_of_two_who_read_a_queued_job_one_claims_it(job):
    assert [job.row().get().claim(), job.claim()] == [True, False]


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (JobError("No such folder."), "No such folder."),
        (KeyError("ids"), "KeyError: 'ids'"),
        (JobError("Cannot read caf\udce9\0.mp3"), "Cannot read caf??.mp3"),
    ],
)
def test_a_failure_is_recorded(job, perform, error, shown):
    perform(raising(error))
    assert (job.state, job.error) == ("failed", shown)


def test_a_database_error_is_sent_again_at_the_next_tick_but_not_for_ever(job, perform):
    for _ in range(jobs.MOST_ATTEMPTS - 1):
        perform(raising(OperationalError("gone")))
        assert jobs.release_stalled(Run) == [job]
    perform(raising(OperationalError("gone")))
    assert (job.state, job.error) == ("failed", "OperationalError: gone")


def test_an_attempt_that_lost_its_claim_commits_nothing(job, perform):
    def work(mine):
        fall_silent(mine)
        jobs.release_stalled(Run)
        assert mine.row().get().claim()
        with mine.owned():
            Artist.objects.create(name="Too late")

    perform(work)
    assert (job.state, job.attempt, Artist.objects.count()) == ("running", 2, 0)


def test_a_job_that_keeps_losing_its_worker_fails(job):
    for _ in range(jobs.MOST_ATTEMPTS):
        assert job.claim()
        assert jobs.release_stalled(Run) == []
        fall_silent(job)
        jobs.release_stalled(Run)
        job.refresh_from_db()
    assert job.state == "failed"
    assert "stopped answering" in job.error


def test_waiting_for_a_worker_never_fails_a_job(job):
    job.row().update(attempt=jobs.MOST_ATTEMPTS)
    fall_silent(job)
    assert jobs.release_stalled(Run) == [job]


@pytest.mark.parametrize(("shared", "state"), [(True, "queued"), (False, "failed")])
def test_ctrl_c_leaves_no_job_running(job, perform, shared, state):
    job.shared = shared
    with pytest.raises(KeyboardInterrupt):
        perform(raising(KeyboardInterrupt()))
    assert job.row().get().state == state


def test_a_stopping_process_hands_back_its_job_and_takes_no_more(job, perform, monkeypatch):
    monkeypatch.setattr(jobs, "stopping", threading.Event())
    perform(lambda job: jobs.stop())
    assert job.state == Job.State.QUEUED
    assert not perform(print)


@pytest.mark.django_db(transaction=True)
def test_silent_work_keeps_its_claim(job, perform, settings):
    settings.SEGUE_LEASE_SECONDS = 1

    def work(mine):
        time.sleep(1.5)
        assert jobs.release_stalled(Run) == []

    perform(work)
    assert (job.state, job.error) == ("done", "")


@pytest.mark.django_db(transaction=True)
def test_a_worker_that_stalls_inside_its_commit_loses_the_job(job, settings):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one lock for the whole database, and none for a row.")
    settings.SEGUE_LEASE_SECONDS = 0.5
    inside, woken, errors = threading.Event(), threading.Event(), []

    def stall():
        try:
            with job.owned():
                inside.set()
                woken.wait(30)
                Artist.objects.create(name="Too late")
        except Exception as error:
            errors.append(error)
        connection.close()

    assert job.claim()
    worker = threading.Thread(target=stall)
    worker.start()
    inside.wait(30)
    deadline = time.monotonic() + 20
    while not (released := jobs.release_stalled(Run)) and time.monotonic() < deadline:
        time.sleep(0.1)
    woken.set()
    worker.join()
    assert (released, len(errors), Artist.objects.count()) == ([job], 1, 0)
