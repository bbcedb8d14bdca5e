"""Commands that compute and export lists, from process start to exit."""

import os
import shutil
import time
from functools import partial
from pathlib import Path
from statistics import median

from scipy import sparse

from benchmarks import kernels, synthetic
from benchmarks.harness import CATALOGUES, Bench, Home, report, run_python, seconds

PUBLISHED_AT = "print(Run.objects.latest('pk').finished_at.timestamp())"
RUNS = [
    ("small", "album-tags"),
    ("small", "song-ratings"),
    ("paper", "song-ratings"),
    ("ten-million", "song-ratings"),
    ("large", "album-ratings"),
]


def main(bench: Bench) -> None:
    report("segue --help", run_python("manage.py", "--help"))
    bench.catalogue("small").segue("recompute")  # Compiles the kernels.
    for catalogue, method in RUNS:
        home = bench.catalogue(catalogue)
        costs = sorted(home.segue("recompute", "--force", method) for _ in range(3))
        report(f"recompute {method}, {catalogue} catalogue", costs[1])
    large = bench.catalogue("large")
    _beside_peers(large, bench.scaled(CATALOGUES["large"].albums))
    report(
        "recompute album-tags, large catalogue, unchanged", large.segue("recompute", "album-tags")
    )
    if bench.data:
        _first_run(bench, *sorted(bench.data.glob("mtg-jamendo/*.tsv")))


def _beside_peers(home: Home, albums: int) -> None:
    """The whole command, in turns with the peers' cosine of the same weights in memory."""
    matrix = sparse.csr_matrix(synthetic.tag_weights(albums))
    costs, published, peers = [], [], []
    for _ in range(3):
        started = time.time()
        costs.append(home.segue("recompute", "--force", "album-tags"))
        published.append(float(home.segue("shell", "-v0", "-c", PUBLISHED_AT).output) - started)
        peers.append(min(seconds(partial(peer, matrix)) for peer in kernels.PEERS.values()))
    ours, peer = median(published), median(peers)
    report("recompute album-tags, large catalogue", sorted(costs)[1])
    report("  until it is published, before the old run is removed", f"{ours:.2f} s")
    report("  the fastest peer, in memory", f"{peer:.2f} s: {peer / ours:.1f}× as long")


def _first_run(bench: Bench, *files: Path) -> None:
    compiled = bench.work / "compiled"
    shutil.rmtree(compiled, ignore_errors=True)
    os.environ["NUMBA_CACHE_DIR"] = str(compiled)
    for start in ("nothing compiled", "kernels compiled"):
        home = bench.empty_home("jamendo")
        first, second = home.segue("import", *files).seconds, home.segue("recompute").seconds
        figures = f"{first:.1f} s + {second:.1f} s = {first + second:.1f} s"
        report(f"import MTG-Jamendo and recompute, {start}", figures)
