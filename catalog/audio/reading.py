"""Reading many files on all cores.

It takes processes, since decoding holds the GIL between packets. They are spawned, not forked:
the parent may have used Polars or Numba.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from catalog.audio.analysis import Analysis, analyse
from catalog.audio.decoding import UnusableError
from catalog.audio.labels import read_tags
from catalog.audio.naming import Labels
from catalog.audio.walking import unreadable

FILES_PER_PROCESS = 20
"""Fewer are read in less time than a process takes to start."""
AHEAD = 256


class Reading(NamedTuple):
    path: str
    tags: Labels
    analysis: Analysis | None = None
    error: str = ""
    passing: bool = False  # The fault may not be the file's, so the next scan tries again.


def read_file(path: str) -> Reading:
    try:
        analysis = analyse(path)
        return Reading(path, read_tags(Path(path)), analysis)
    except UnusableError as error:
        return Reading(path, {}, error=str(error))
    except OSError as error:
        return Reading(path, {}, error=unreadable(error), passing=True)
    except Exception as error:  # No one file may stop a scan.
        return Reading(path, {}, error=f"It could not be analysed: {error!r}.")


def read_files(paths: Sequence[str]) -> Iterator[Reading]:
    """A reading for each path, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    processes = min(cores or 1, len(paths) // FILES_PER_PROCESS)
    if processes < 2 or multiprocessing.current_process().daemon:  # A daemon may have no children.
        with threadpool_limits(1):
            yield from map(read_file, paths)
        return
    done = 0
    while done < len(paths):
        try:
            for reading in _read_in_processes(paths[done:], processes):
                done += 1
                yield reading
        except BrokenExecutor:
            yield _read_alone(paths[done])
            done += 1


def _read_in_processes(paths: Sequence[str], processes: int) -> Iterator[Reading]:
    with _pool(processes) as pool:
        started: deque[Future[Reading]] = deque()
        for path in paths:
            started.append(pool.submit(read_file, path))
            if len(started) > AHEAD:
                yield started.popleft().result()
        yield from map(Future.result, started)


def _read_alone(path: str) -> Reading:
    """A process died. This tells whether the file was the cause."""
    try:
        return next(_read_in_processes([path], 1))
    except BrokenExecutor:
        return Reading(path, {}, error="The process that was decoding it died.", passing=True)


@contextmanager
def _pool(processes: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _settle_in)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _settle_in() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C means.
    threadpool_limits(1)
    threading.Thread(target=end_with_parent, daemon=True).start()
