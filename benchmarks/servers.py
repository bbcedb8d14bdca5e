"""Throwaway servers on free loopback ports, for benchmarks, tests and CI."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

import psycopg

Result = TypeVar("Result")


class NotInstalledError(Exception):
    pass


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def answers(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=5):
        return True
    return False


def wait_for(condition: Callable[[], Result | None], seconds: float = 120) -> Result:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {condition}.")
        time.sleep(0.1)
    return result


def program(name: str) -> str:
    # Debian keeps some servers off the path.
    folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True), "/usr/sbin"]
    path = os.pathsep.join(map(str, [os.environ["PATH"], *folders]))
    if found := shutil.which(name, path=path):
        return found
    raise NotInstalledError(f"{name} is not installed.")


class Server:
    """Runs in a `with` block, and can be stopped and started again on the same port."""

    stop_signal = signal.SIGTERM
    user: str | None = None

    def __enter__(self) -> Self:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="segue-server-"))
        try:
            self.set_up()
            self.start()
        except BaseException:
            shutil.rmtree(self.folder)
            raise
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def set_up(self) -> None:
        pass

    def command(self) -> list[str]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        return answers(self.port)

    def start(self) -> None:
        log = self.folder / "server.log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=output, stderr=output
            )
        wait_for(lambda: self.process.poll() is not None or self.is_ready())
        if self.process.returncode is not None:
            raise RuntimeError(log.read_text())

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Redis(Server):
    """It saves nothing, so it always starts empty."""

    stop_signal = signal.SIGKILL

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self) -> list[str]:
        address = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [program("redis-server"), *address, "--save", ""]


class PostgreSQL(Server):
    stop_signal = signal.SIGQUIT  # As in a crash: it drops every client, and recovers on starting.
    user = "postgres" if os.geteuid() == 0 else None

    def url(self, database: str = "postgres") -> str:
        return f"postgres://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self, name: str) -> str:
        with psycopg.connect(self.url(), autocommit=True) as server:
            server.execute(f'CREATE DATABASE "{name}"')
        return self.url(name)

    def set_up(self) -> None:
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale"]
        command = [program("initdb"), *options, "--no-sync", "data"]
        if self.user:
            shutil.chown(self.folder, self.user)
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self) -> list[str]:
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", str(self.folder)]
        return [program("postgres"), "-D", "data", *address]

    def is_ready(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False
