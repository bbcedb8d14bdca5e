"""Database work on other threads. Each has a connection of its own."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection

Result = TypeVar("Result")


def can_share_work() -> bool:
    """False inside a transaction, whose rows no other connection would see."""
    return not connection.in_atomic_block


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Do the work beside the block. Leaving waits for it, and raises what it raised."""

    def work_and_disconnect() -> Result:
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(work_and_disconnect)
        yield future
    future.result()
