"""Each fault, with real processes, on the embedded set-up and on PostgreSQL with Redis."""

import errno
import os
import shutil
import signal
import sqlite3
import statistics
import subprocess
import time
from contextlib import ExitStack, closing

import pytest

from benchmarks.servers import answers, wait_for
from tests.operations.site import LEASE, Site, have_ended
from tests.operations.watching import assert_published_once, caught_mid_shard, readers, stall

ALBUMS = 2500  # Three shards.


@pytest.fixture(scope="module", params=["embedded", "servers"])
def running_site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    disk, environment = folder / "disk", {}
    disk.mkdir()
    if request.param == "servers":
        postgresql, redis = map(request.getfixturevalue, ["postgresql", "redis"])
        environment = {
            "DATABASE_URL": postgresql.new_database("faults"),
            "CELERY_BROKER_URL": redis.url,
            "SEGUE_STORAGE": str(disk / "shared"),
        }
    with ExitStack() as stack:
        mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk]
        if os.geteuid() == 0 and subprocess.run(mount).returncode == 0:
            stack.callback(subprocess.run, ["umount", "--lazy", disk])
        site = stack.enter_context(Site(folder, disk / "home", **environment))
        site.disk, site.embedded = disk, not environment
        site.do("stock", ALBUMS)
        site.serve()
        yield site


@pytest.fixture
def site(running_site):
    """After any fault, nothing that people gave is lost, and the lists are one process's."""
    site = running_site
    wait_for(lambda: site.do("is_settled"))
    site.contributions, logged = [], len(site.log)
    yield site
    print(site.log[logged:])
    site.resume()
    if site.server.poll() is not None:
        site.serve()
    for process in site.processes:
        if process is not site.server:
            site.stop(process)
    wait_for(lambda: site.do("is_settled") and site.health()["healthy"])
    assert all(site.do("is_kept", *contribution) for contribution in site.contributions)
    lists = site.do("stored_lists")
    site.do("recompute")
    assert lists == site.do("stored_lists")
    assert len(lists) > 0.99 * ALBUMS


def test_beat_starts_a_run_that_fell_due_and_a_worker_publishes_it(site):
    beat, before = site.child("beat"), site.do("current_run")
    beat.suspend()
    try:
        wait_for(lambda: not site.health()["healthy"])
        site.do("miss_the_daily_run")
        status, body = site.get("/health/")
        assert (status, "The lists of album-tags are stale." in body) == (503, True)
        assert site.do("current_run") == before
    finally:
        beat.resume()
    wait_for(lambda: site.do("current_run") != before)
    assert_published_once(site, site.do("current_run"))


def test_a_worker_killed_mid_shard(site):
    with readers(site):
        run = caught_mid_shard(site)
        site.child("worker").kill()
        site.resume()
        assert_published_once(site, run)


def test_the_web_server_killed(site):
    web = site.child("web")
    family = [web, *web.children()]
    web.kill()
    wait_for(lambda: have_ended(family))
    with readers(site):
        assert site.child("web") != web


def test_serve_killed_and_restarted(site):
    run = caught_mid_shard(site)
    family = site.family()
    site.server.kill()
    wait_for(lambda: have_ended(family) and not answers(site.port), 20)
    site.resume()
    site.serve()
    with readers(site):
        assert_published_once(site, run)


def test_serve_stopped_mid_shard_hands_the_shard_back(site):
    run = caught_mid_shard(site)
    family = site.family()
    site.server.send_signal(signal.SIGINT if site.embedded else signal.SIGTERM)
    wait_for(lambda: site.do("shards") == [("queued", 1), ("queued", 0), ("queued", 0)])
    site.resume()
    assert site.server.wait(60) == 0
    wait_for(lambda: have_ended(family), 5)
    site.serve()
    assert_published_once(site, run)


def test_the_broker_restarted_empty(site, request):
    with readers(site):
        worker = site.child("worker")
        worker.suspend()
        try:
            run = site.do("request_run")
            if site.embedded:
                shutil.rmtree(site.home / "queue", ignore_errors=True)
            else:
                request.getfixturevalue("redis").stop()
        finally:
            worker.resume()
        site.contributions.append(site.do("contribute"))
        site.do("send_again", run, 0 if site.embedded else 1)  # Sending must not fail or hang.
        if not site.embedded:
            time.sleep(1)
            request.getfixturevalue("redis").start()
        assert_published_once(site, run)


def test_the_database_gone_for_a_moment(site, request):
    run = caught_mid_shard(site)
    if site.embedded:
        with readers(site), closing(sqlite3.connect(site.home / "segue.sqlite3", 30)) as other:
            other.execute("BEGIN EXCLUSIVE")
            site.resume()
            time.sleep(LEASE + 1)
    else:
        request.getfixturevalue("postgresql").stop()
        try:
            site.resume()
            assert site.health()["problems"] == ["The database does not answer."]
            time.sleep(2)
        finally:
            request.getfixturevalue("postgresql").start()
    with readers(site):
        assert_published_once(site, run)


def test_a_task_delivered_twice(site):
    with readers(site):
        run = caught_mid_shard(site)
        site.do("send_again", run, 3)
        time.sleep(1)
        assert site.do("shards") == [("running", 1), ("queued", 0), ("queued", 0)]
        site.resume()
        assert_published_once(site, run)


def test_two_schedulers_and_two_workers_share_one_run(site):
    elsewhere = {} if site.embedded else {"SEGUE_HOME": str(site.folder / "other-machine")}
    logged = len(site.log)
    site.celery("beat", **elsewhere)
    site.celery("worker", "--without-mingle", **elsewhere)
    wait_for(lambda: "celery beat" in site.log[logged:])
    before = site.do("current_run")
    with readers(site):
        site.pause()
        site.do("miss_the_daily_run")
        wait_for(lambda: len(site.paused_workers()) == 2)
        site.resume()
        wait_for(lambda: site.do("current_run") != before)
        run = site.do("current_run")
        time.sleep(2)
        assert_published_once(site, run)
    assert site.do("current_run") == run
    assert site.log[logged:].count("album-tags is published") == 1


def test_a_stalled_worker_wakes_after_its_shard_was_given_away(site):
    worker = site.child("worker")
    with readers(site):
        run = caught_mid_shard(site)
        logged = len(site.log)
        stall(site, worker)
        try:
            site.resume()
            site.celery("worker", "--without-mingle")
            assert_published_once(site, run)
        finally:
            worker.resume()
        wait_for(lambda: "was cancelled or given to another worker" in site.log[logged:])
    assert site.log.count(f"Run {run} of album-tags is published") == 1


def test_a_full_disk(site):
    if not site.disk.is_mount():
        pytest.skip("Only root can mount a small disk to fill.")
    site.contributions.append(site.do("contribute"))
    wait_for(lambda: site.do("is_settled"))
    ballast, before, logged = site.disk / "ballast", site.do("current_run"), len(site.log)
    worker = site.child("worker")
    stall(site, worker)
    try:
        run = site.do("request_run")
        with pytest.raises(OSError) as error, ballast.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**20))
        assert error.value.errno == errno.ENOSPC
    finally:
        worker.resume()
    try:
        with readers(site):
            wait_for(lambda: "No space left" in site.log[logged:] or "full" in site.log[logged:])
            time.sleep(2)
            assert site.do("current_run") == before
    finally:
        ballast.unlink()
    wait_for(lambda: site.do("run_state", run)[0] in ("done", "failed"))
    state, error = site.do("run_state", run)
    assert state == "done" or "No space left" in error or "full" in error
    assert_published_once(site, wait_for(lambda: site.do("request_run")))


def test_items_deleted_and_retagged_during_a_run(site):
    gone = site.do("shown_lists", [1])[1][:3]
    with readers(site):
        run = caught_mid_shard(site)
        site.do("delete_albums", gone)
        site.do("retag_like", ALBUMS, ALBUMS - 1)
        site.resume()
        wait_for(lambda: site.do("current_run") >= run)
        lists = site.do("shown_lists", [1, ALBUMS, gone[0]])
        assert not set(lists[1]) & set(gone)
        assert (lists[ALBUMS][0], lists[gone[0]]) == (ALBUMS - 1, [])
        assert_published_once(site, run)


def test_thirty_runs_do_not_grow_the_home_or_the_database(site):
    sizes = []
    for _ in range(30):
        run = wait_for(lambda: site.do("request_run"))
        wait_for(lambda run=run: site.do("current_run") == run)
        files = [path for path in site.disk.rglob("*") if "queue" not in path.parts]
        sizes.append((site.do("database_size"), sum(map(size_of, files))))
    for measures in zip(*sizes, strict=True):
        # A run that left its lists or its snapshot behind would add a tenth or more each time.
        assert statistics.median(measures[20:]) <= 1.1 * max(measures[:10])
    wait_for(lambda: len(list(site.disk.rglob("*.npz"))) == 2)
    wait_for(lambda: len(list(site.disk.glob("home/queue/*"))) < 3)


def size_of(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
