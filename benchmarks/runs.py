"""Commands that compute and export lists, from process start to exit."""

from benchmarks.harness import Bench, report, run_python

RUNS = [
    ("small", "album-tags"),
    ("small", "song-ratings"),
    ("large", "album-tags"),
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
    report(
        "recompute album-tags, large catalogue, unchanged", large.segue("recompute", "album-tags")
    )
    report("export album-tags, large catalogue", large.segue("export", "album-tags"))
