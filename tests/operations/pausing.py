"""Settings under which a worker can be caught in the middle of a shard.

While the file named by PAUSE_FILE exists, a worker that has claimed a shard says so and waits.
"""

import os
import time
from pathlib import Path

from celery.signals import worker_init

from segue.settings import *  # noqa: F403
from similarity.engine.algorithms import Algorithm


@worker_init.connect
def pause_before_ranking(**_signal):
    rank, pause = Algorithm.rank, Path(os.environ["PAUSE_FILE"])

    def paused(*arguments):
        if pause.exists():
            Path(f"{pause}.{os.getpid()}").touch()
        while pause.exists():
            time.sleep(0.02)
        return rank(*arguments)

    Algorithm.rank = paused
