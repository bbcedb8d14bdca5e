"""A whole Segue in real processes, with a home of its own."""

import importlib
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.servers import free_port, wait_for

ROOT = Path(__file__).parents[2]
LEASE = 4
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Site:
    def __init__(self, folder, home=None, **environment):
        self.folder, self.home, self.port = folder, home or folder / "home", free_port()
        self.pause_file, self.log_file = folder / "pause", folder / "log"
        self.processes = []
        folder.mkdir(exist_ok=True)
        self.log_file.touch()
        self.environment = {
            **os.environ,
            "PYTHONPATH": str(ROOT),
            "DJANGO_SETTINGS_MODULE": "tests.operations.pausing",
            "PAUSE_FILE": str(self.pause_file),
            "SEGUE_HOME": str(self.home),
            "DATABASE_URL": "",
            "SEGUE_TICK_SECONDS": "0.5",
            "SEGUE_LEASE_SECONDS": str(LEASE),
            "SEGUE_API_RATE": "100000",
            **environment,
        }
        spawn = multiprocessing.get_context("spawn")
        self.django = ProcessPoolExecutor(1, spawn, _set_up_django, (self.environment,))

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.django.shutdown()
        self.stop_all()

    def do(self, action, *arguments):
        """Call a function of `actions`, or "module.function", on this site's data."""
        return self.django.submit(_act, action, *arguments).result(timeout=300)

    def start(self, *arguments, **environment):
        with self.log_file.open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", *map(str, arguments)],
                env=self.environment | environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def segue(self, *arguments, **environment):
        """Run a command to its end."""
        command = [sys.executable, "-m", "segue", *map(str, arguments)]
        options = {"cwd": self.folder, "capture_output": True, "text": True, "timeout": 300}
        result = subprocess.run(command, env=self.environment | environment, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def serve(self):
        before = self.log.count("Segue is at")
        self.server = self.start("segue", "serve", "--port", self.port)
        wait_for(lambda: self.log.count("Segue is at") > before or self.server.poll() is not None)
        assert self.server.returncode is None, self.log

    def celery(self, *arguments, **environment):
        return self.start("celery", "-A", "segue.celery", *arguments, **environment)

    def child(self, role):
        def find():
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process(self.server.pid).children()
                return next((child for child in children if role in child.cmdline()), None)

        return wait_for(find)

    def family(self):
        return psutil.Process(self.server.pid).children(recursive=True)

    def stop(self, process):
        process.send_signal(signal.SIGCONT)
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        process.kill()
        return process.wait()

    def stop_all(self):
        self.resume()
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            self.stop(process)

    def pause(self):
        self.pause_file.touch()

    def paused_workers(self):
        return {int(path.suffix[1:]) for path in self.folder.glob("pause.*")}

    def resume(self):
        self.pause_file.unlink(missing_ok=True)
        for path in self.folder.glob("pause.*"):
            path.unlink()

    @property
    def log(self):
        return self.log_file.read_text()

    def get(self, path):
        try:
            response = DIRECT.open(f"http://127.0.0.1:{self.port}{path}", timeout=120)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read().decode()

    def health(self):
        return json.loads(self.get("/health/")[1])


def have_ended(processes):
    def has_ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(has_ended, processes))


def _set_up_django(environment):
    import django

    os.environ.update(environment)
    django.setup()


def _act(action, *arguments):
    from django.db import connection

    try:
        module, _, name = action.rpartition(".")
        functions = importlib.import_module(f"tests.operations.{module or 'actions'}")
        return getattr(functions, name)(*arguments)
    finally:
        connection.close()
