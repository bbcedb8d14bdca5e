"""Database work on other threads. Each has a connection of its own."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import TypeVar

from django.db import connection

Result = TypeVar("Result")


def can_share_work() -> bool:
    """False inside a transaction, whose rows no other connection would see."""
    return not connection.in_atomic_block


def on_own_connection(work: Callable[..., Result], *arguments: object) -> Result:
    """Do the work on a thread that will not use its connection again."""
    with closing(connection):
        return work(*arguments)


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Do the work beside the block. Leaving waits for it, and raises what it raised."""
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(on_own_connection, work)
        yield future
    future.result()
