"""What the benchmarks share. An area is a module with `main(bench: Bench) -> None`."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import psycopg
from filelock import FileLock

ROOT = Path(__file__).parent.parent
Argument = TypeVar("Argument")


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # Peak resident memory.
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


class Size(NamedTuple):
    """A generated catalogue. Every album has tags, and the first `rated` songs have ratings."""

    albums: int
    songs: int = 0
    rated: int = 0
    listeners: int = 0
    ratings: int = 0


CATALOGUES = {
    "small": Size(1_000, 8_000, 4_000, 2_000, 50_000),
    "large": Size(100_000, 300_000, 20_000, 200_000, 10_800_000),
    "paper": Size(100, 1_000, 1_000, 380_911, 1_400_000),
    "ten-million": Size(2_000, 20_000, 20_000, 200_000, 10_800_000),
    "million": Size(1_000_000),
}


@dataclass(frozen=True)
class Home:
    path: Path
    database_url: str

    @property
    def environment(self) -> dict[str, str]:
        return {
            "SEGUE_HOME": str(self.path),
            "DATABASE_URL": self.database_url,
            "CELERY_BROKER_URL": "",
            "SEGUE_STORAGE": "",
            "PYTHONDONTWRITEBYTECODE": "",  # An installed Segue has its bytecode.
            "DJANGO_SETTINGS_MODULE": "segue.settings",
        }

    def segue(self, *arguments: object) -> Cost:
        """Run a command, from process start to exit."""
        return run_python("manage.py", *arguments, environment=self.environment)

    def activate(self) -> None:
        """Set Django up on this home in this process, which can be done once."""
        import django

        os.environ.update(self.environment)
        django.setup()


@dataclass(frozen=True)
class Bench:
    work: Path
    data: Path | None = None
    music: Path | None = None
    postgres: str | None = None
    scale: float = 1

    def scaled(self, count: int) -> int:
        return round(count * self.scale)

    def empty_home(self, name: str) -> Home:
        """A new home with no catalogue, on PostgreSQL if a server was given."""
        home = self._home(name)
        shutil.rmtree(home.path, ignore_errors=True)
        home.path.mkdir(parents=True)
        if self.postgres:
            with psycopg.connect(self.postgres, autocommit=True) as server:
                server.execute(f'DROP DATABASE IF EXISTS "{home.path.name}" WITH (FORCE)')
                server.execute(f'CREATE DATABASE "{home.path.name}"')
        return home

    def catalogue(self, name: str) -> Home:
        """A home filled with one of CATALOGUES, kept until the schema changes.

        It may have no lists yet: call `home.segue("recompute", …)` for those that are needed.
        """
        migrations = sorted(ROOT.glob("*/migrations/0*.py"))
        schema = sha256(b"".join(path.read_bytes().partition(b"\n")[2] for path in migrations))
        label = f"{name}-{self.scale:g}-{schema.hexdigest()[:8]}"
        home = self._home(label)
        self.work.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{home.path}.lock"):
            if not (home.path / "filled").exists():
                self.empty_home(label).segue("migrate")
                size = (self.scaled(count) for count in CATALOGUES[name])
                run_python("-m", "benchmarks.filling", *size, environment=home.environment)
                (home.path / "filled").touch()
        return home

    def _home(self, name: str) -> Home:
        name = f"bench-{name}-{'postgresql' if self.postgres else 'sqlite'}"
        url = urlsplit(self.postgres)._replace(path=name).geturl() if self.postgres else ""
        return Home(self.work / name, url)


def run_python(*arguments: object, environment: dict[str, str] | None = None) -> Cost:
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output, tempfile.NamedTemporaryFile("r") as figures:
        child = subprocess.run(
            [sys.executable, "-IS", ROOT / "benchmarks/measuring.py", figures.name, *command],
            cwd=ROOT,
            env=os.environ | (environment or {}),
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
        )
        if child.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{child.stderr}")
        seconds, peak = map(float, figures.read().split())
        output.seek(0)
        return Cost(seconds, peak / 1e9, output.read(1_000_000))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_ms(work: Callable[[Argument], object], arguments: Iterable[Argument]) -> float:
    """The median over different arguments, so that no call repeats another."""
    return 1000 * statistics.median(seconds(partial(work, each)) for each in arguments)


def report(label: str, figure: object) -> None:
    print(f"{label:<68} {figure}", flush=True)
