"""Catching a run in the middle, and watching what visitors get meanwhile."""

import json
import sqlite3
import threading
from contextlib import ExitStack, closing, contextmanager

from benchmarks.servers import wait_for


@contextmanager
def readers(site):
    """Visitors, who must be given a whole list every time."""
    answered, stop = [], threading.Event()

    def read():
        while not answered or not stop.wait(0.2):
            try:
                status, body = site.get("/api/v1/albums/1/similar/")
                length = len(json.loads(body)["results"]) if status == 200 else 0
                answered.append((status, length, site.get("/albums/1/")[0]))
            except Exception as error:
                answered.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield
    finally:
        stop.set()
        reader.join()
    assert set(answered) == {(200, 10, 200)}


def caught_mid_shard(site):
    """Start a run, and return its id once a worker holds a shard, and people have been busy."""
    site.pause()
    run = wait_for(lambda: site.do("request_run"))
    wait_for(site.paused_workers)
    site.contributions.append(site.do("contribute"))
    return run


def assert_published_once(site, run):
    published = f"Run {run} of album-tags is published"
    wait_for(lambda: published in site.log or f"Run {run} ended" in site.log)
    wait_for(lambda: site.do("is_settled"))
    assert site.log.count(published) == 1


def stall(site, worker):
    """Stop a worker, though not while it holds SQLite's one write lock."""
    with ExitStack() as stack:
        if site.embedded:
            other = stack.enter_context(closing(sqlite3.connect(site.home / "segue.sqlite3", 30)))
            other.execute("BEGIN IMMEDIATE")
        worker.suspend()
        wait_for(lambda: worker.status() == "stopped")
