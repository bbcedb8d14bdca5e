"""Readying the kernel in a web process, off to one side, so that no request waits for it.

Loading it takes a second or so. Compiling it, once after each install, takes far longer.
"""

import os
import threading
from contextlib import ExitStack, suppress

from django.conf import settings
from filelock import FileLock

_threads: list[threading.Thread] = []


class WarmingUpError(Exception):
    """The answer needs the kernel, which this process will have in a moment."""


def start() -> None:
    thread = threading.Thread(target=_warm_up, name="warm-up", daemon=True)
    _threads.append(thread)
    thread.start()
    os.register_at_fork(before=thread.join)  # A child would inherit the compiler's lock, held.


def under_way() -> bool:
    return any(thread.is_alive() for thread in _threads)


def _warm_up() -> None:
    from similarity import live

    with ExitStack() as stack:
        with suppress(OSError):  # One process compiles, and the others load what it cached.
            stack.enter_context(FileLock(settings.SEGUE_HOME / "kernel.lock"))
        live.warm_up()
