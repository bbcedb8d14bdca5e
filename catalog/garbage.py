"""Pausing Python's search for reference cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """For work that makes millions of objects and no cycles, which the search would only slow."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
