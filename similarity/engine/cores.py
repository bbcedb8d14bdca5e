"""Spreading work over the processor's cores.

Kernels are serial and release the GIL, and a thread pool runs them. Numba's own `parallel=True`
would kill any child that the process later forks.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_all_cores(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> list[Result]:
    if len(pieces) < 2:
        return [work(piece) for piece in pieces]
    pool = ThreadPoolExecutor(core_count())
    try:
        return list(pool.map(work, pieces))
    finally:
        pool.shutdown(cancel_futures=True)
