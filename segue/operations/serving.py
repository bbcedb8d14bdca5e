"""`segue serve`: a web server, a worker and the scheduler, kept running by one process."""

import errno
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from django.core import checks
from django.core.management.base import CommandError

from segue.operations.checks import unreachable_services
from segue.operations.starting import child_environment, database_kept_open, hold_home

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
STOP_SECONDS = 10
"""How long a child has to stop by itself before it is killed."""
LONGEST_PAUSE = 30

logger = logging.getLogger(__name__)


def serve(port: int = 8000, host: str = "127.0.0.1", *, ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C or SIGTERM. `ready` is called with the address once the site answers.

    Port 0 takes any free port.
    """
    _check_settings()
    hold_home()
    # The socket is held here, so requests wait, and are not refused, while the web server restarts.
    with listen(host, port) as listener, database_kept_open():
        children = [Child("web", listener.fileno()), Child("worker"), Child("beat")]
        stops: list[int] = []
        handlers = {
            number: signal.signal(number, lambda number, frame: stops.append(number))
            for number in STOP_SIGNALS
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN  # nohup
        }
        try:
            announced = False
            while not stops:
                for child in children:
                    child.keep_running()
                if not announced and (announced := children[0].is_ready()):
                    name = f"[{host}]" if ":" in host else host
                    ready(f"http://{name}:{listener.getsockname()[1]}/")
                    sys.stdout.flush()
                time.sleep(0.1)
        finally:
            _stop(children, hurried=lambda: len(stops) > 1)
            for number, handler in handlers.items():
                signal.signal(number, handler)


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"A port runs from 0 to 65535, and {port} does not.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is taken. Stop what is using it, or choose another with --port."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error


class Child:
    """A process that leads a group of its own, and ends that group if we die: see `children`."""

    def __init__(self, role: str, *descriptors: int) -> None:
        self.role, self.descriptors = role, descriptors
        self.process: subprocess.Popen[bytes] | None = None
        self.start_at = 0.0
        self.pause = 0.25

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process and (status := self.process.poll()) is not None:
            self.kill()
            lasted = now - self.start_at > LONGEST_PAUSE
            self.pause = 0.5 if lasted else min(2 * self.pause, LONGEST_PAUSE)
            self.start_at = now + self.pause
            logger.warning("The %s process ended with status %d. Restarting it.", self.role, status)
        if self.process is None and now >= self.start_at:
            self._start()

    def is_ready(self) -> bool:
        if self.process is None:
            return False
        with suppress(BlockingIOError):
            return bool(self.lifeline.recv(1, socket.MSG_DONTWAIT))
        return False

    def kill(self) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.lifeline.close()
            self.process = None

    def _start(self) -> None:
        self.lifeline, theirs = socket.socketpair()
        arguments = [self.role, *map(str, (theirs.fileno(), *self.descriptors))]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "segue.operations.children", *arguments],
                env=child_environment(),
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,
                pass_fds=[theirs.fileno(), *self.descriptors],
                start_new_session=True,
            )


def _check_settings() -> None:
    problems = [problem for problem in checks.run_checks() if not problem.is_silenced()]
    if errors := [str(problem) for problem in problems if problem.is_serious()]:
        raise CommandError("\n".join(["Segue is not set up correctly.", *errors]))
    for problem in [*problems, *unreachable_services()]:
        logger.warning("%s", problem)


def _stop(children: list[Child], hurried: Callable[[], bool]) -> None:
    running = [child.process for child in children if child.process]
    for process in running:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    while time.monotonic() < deadline and not hurried() and any(p.poll() is None for p in running):
        time.sleep(0.05)
    for child in children:
        child.kill()
