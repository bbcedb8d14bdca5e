"""What the blend costs beside the methods that it draws on, and what an evaluation costs."""

from dataclasses import replace
from functools import partial

from benchmarks import synthetic
from benchmarks.harness import Bench, report, seconds
from similarity.engine.algorithms import ALGORITHMS
from similarity.engine.ranking import Showing
from similarity.engine.snapshot import Snapshot

DRAWN_ON = ("tags", "ratings")


def main(bench: Bench) -> None:
    small = bench.catalogue("small")
    small.segue("recompute")  # Compiles the kernels.
    items, listeners, count = map(bench.scaled, (100_000, 200_000, 10_800_000))
    snapshot = replace(
        Snapshot.blank(items),
        tags=synthetic.tag_weights(items),
        ratings=synthetic.ratings(items, listeners, count),
    )
    took = {}
    for name in (*DRAWN_ON, "blend"):
        _rank_all(name, snapshot.only(snapshot.ids[:100]))
        took[name] = seconds(partial(_rank_all, name, snapshot))
    _report(f"engine alone, {items:,} items with tags and {snapshot.ratings.nnz:,} ratings", took)
    large = bench.catalogue("large")
    took = {name: large.segue("recompute", "--force", f"album-{name}").seconds for name in took}
    _report("recompute, albums of the large catalogue", took)
    report("evaluate, small catalogue", small.segue("evaluate"))
    report("evaluate album-blend, large catalogue", large.segue("evaluate", "album-blend"))


def _rank_all(name: str, snapshot: Snapshot) -> None:
    algorithm = ALGORITHMS[name]
    prepared = algorithm.prepare(snapshot, algorithm.parameters())
    algorithm.rank(prepared, snapshot.ids, 50, Showing.VARIED)


def _report(label: str, took: dict[str, float]) -> None:
    parts = ", ".join(f"{name} {each:.1f} s" for name, each in took.items())
    report(label, f"{parts}: {took['blend'] / sum(took[name] for name in DRAWN_ON):.1f}× the two")
