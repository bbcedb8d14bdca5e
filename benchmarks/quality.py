"""The quality of the lists on public data, beside implicit's models on the same folds."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks import public_sets
from benchmarks.harness import Bench, report

SETS = {
    "hetrec-lastfm": ("album", public_sets.hetrec_lastfm),
    "msd-taste": ("song", public_sets.msd_taste),
    "cm100k": ("song", public_sets.cm100k),
}
OTHER_SPLITS = 2


def main(bench: Bench) -> None:
    if bench.data is None:
        report("Quality", "skipped: it needs --data")
        return
    # A process can set Django up on only one home.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in SETS:
            pool.submit(_measure, bench, name).result()


def _measure(bench: Bench, name: str) -> None:
    assert bench.data
    home, (level, tables) = bench.empty_home(name), SETS[name]
    home.segue("migrate")
    home.activate()
    from benchmarks import contest
    from catalog.importing.writing import write_table

    for table in tables(bench.data / name):
        write_table(table)
    contest.hold(name, level, range(1 + bench.scaled(OTHER_SPLITS)))
