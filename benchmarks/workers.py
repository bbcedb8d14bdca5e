"""One run on PostgreSQL and Redis, by two single-core workers and by one.

The database and the broker share the workers' two cores. It needs Linux, for `taskset`.
"""

import os
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

from benchmarks.harness import ROOT, Bench, Size, report, run_python
from benchmarks.servers import PostgreSQL, Redis, wait_for

ALBUMS = (100_000, 1_000_000)
BRIEF = 200_000
"""Up to this many albums, loading the kernel would show in the time."""


def main(bench: Bench) -> None:
    with ExitStack() as stack:
        server = bench.postgres or stack.enter_context(PostgreSQL()).url()
        home = replace(bench, postgres=server).empty_home("workers")
        broker = stack.enter_context(Redis())
        os.environ.update(home.environment, CELERY_BROKER_URL=broker.url, SEGUE_LOG_LEVEL="warning")
        for albums in map(bench.scaled, ALBUMS):
            replace(bench, postgres=server).empty_home("workers").segue("migrate")
            run_python("-m", "benchmarks.filling", *Size(albums))
            _compare(albums)


def _compare(albums: int) -> None:
    import django
    from django.db import connection

    django.setup()
    with ExitStack() as workers:
        first, second = sorted(os.sched_getaffinity(0))[:2]
        _start_worker(first, workers)
        with ExitStack() as extra:
            _start_worker(second, extra)
            if albums <= BRIEF:
                _run()
            two, shared_lists = _run()
        one, lists = _run()
    connection.close()
    if lists != shared_lists:
        raise RuntimeError("Two workers gave other lists than one.")
    label = f"album-tags, {albums:,} albums, one single-core worker and two"
    report(label, f"{one:.1f} s, {two:.1f} s: {one / two:.2f}×")


def _start_worker(core: int, stack: ExitStack) -> None:
    celery = [sys.executable, "-m", "celery", "--quiet", "-A", "segue.celery", "worker"]
    worker = subprocess.Popen(
        ["taskset", "-c", str(core), *celery, "--without-mingle"],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
    )
    stack.callback(worker.wait)
    stack.callback(worker.terminate)


def _run() -> tuple[float, str]:
    """The seconds from requested to published, and a digest of the lists."""
    from django.db import connection

    from similarity.models import Method, Run
    from similarity.runs import request_run

    run = request_run(Method.objects.get(slug="album-tags"))
    assert run is not None
    ended = wait_for(run.row().exclude(state__in=Run.UNFINISHED).first, 3600)
    if ended.state != Run.State.DONE or ended.finished_at is None:
        raise RuntimeError(ended.error)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT md5(string_agg(md5(exact || shown), '' ORDER BY source_id))"
            " FROM similarity_neighbor WHERE run_id = %s",
            [run.pk],
        )
        return (ended.finished_at - ended.created_at).total_seconds(), cursor.fetchone()[0]
