"""From `segue demo` to its first page: with no kernel compiled, and then a second time."""

import os
import signal
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

from benchmarks.harness import ROOT, Bench, report


def main(bench: Bench) -> None:
    home = bench.empty_home("demo")
    environment = os.environ | home.environment | {"NUMBA_CACHE_DIR": str(home.path / "compiled")}
    for start in ("first start, nothing compiled", "second start"):
        report(f"demo to its first page, {start}", f"{_first_page(environment):.1f} s")


def _first_page(environment: dict[str, str]) -> float:
    command = [sys.executable, "manage.py", "demo", "--port", "0"]
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as demo:
        try:
            if not (line := demo.stdout and demo.stdout.readline()):
                raise RuntimeError("The demo did not start.")
            build_opener(ProxyHandler({})).open(line.decode().split()[-1]).read()
            return time.perf_counter() - started
        finally:
            demo.send_signal(signal.SIGTERM)
