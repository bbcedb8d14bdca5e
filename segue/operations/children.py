"""The processes that `segue serve` starts: `python -m segue.operations.children ROLE FD…`."""

import os
import signal
import sys
import threading
import warnings
from contextlib import suppress

WEB_THREADS = 4
MOST_WEB_PROCESSES = 4


def web(lifeline: int, listener: int) -> None:
    from gunicorn.app.base import BaseApplication

    from similarity.engine.cores import core_count

    options = {
        "bind": f"fd://{listener}",
        "workers": min(core_count(), MOST_WEB_PROCESSES),
        "threads": WEB_THREADS,
        "timeout": 120,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "control_socket_disable": True,
        "post_worker_init": lambda worker: os.write(lifeline, b"."),
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> object:
            from segue.wsgi import application

            return application

    Server().run()


def celery(*arguments: str) -> None:
    from segue.celery import app

    os.environ["CELERY_SKIP_CHECKS"] = "true"  # `serve` has run them.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    app.start(["--quiet", *arguments])


def end_with_parent(lifeline: int) -> None:
    """The socket closes when the parent dies, however it dies. No orphan may keep the port."""
    with suppress(OSError):
        os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def main(role: str, lifeline: int, *descriptors: int) -> None:
    threading.Thread(target=end_with_parent, args=[lifeline], daemon=True).start()
    if role == "web":
        web(lifeline, *descriptors)
    elif role == "worker":
        celery("worker", "--without-mingle", "--without-gossip", "--without-heartbeat")
    else:
        celery("beat")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
