"""Importing ratings at the size of Slaney and White's paper and ten times that, and exporting."""

from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Bench, Cost, report, run_python, seconds

RATINGS, LISTENERS, SONGS = 1_449_335, 380_911, 1_000


def main(bench: Bench) -> None:
    bench.work.mkdir(parents=True, exist_ok=True)
    small, large = (_ratings(bench, times) for times in (1, 10))
    report("Ten times the ratings take", f"{large.seconds / small.seconds:.1f} times as long")
    if bench.data:
        home = bench.empty_home("import-jamendo")
        files = sorted((bench.data / "mtg-jamendo").glob("*.tsv"))
        report("Import MTG-Jamendo into an empty home", home.segue("import", *files))
        report("  the same files again", home.segue("import", *files))
    home = bench.catalogue("large")
    home.segue("recompute", "album-tags")
    for options in (["--top=10"], ["--exact"]):
        label = f"Export {bench.scaled(100_000):,} albums' lists, {options[0]}"
        report(label, home.segue("export", "album-tags", *options))


def _ratings(bench: Bench, times: int) -> Cost:
    count, path = bench.scaled(RATINGS * times), bench.work / f"ratings-{times}.csv"
    _make_file(path, count, bench.scaled(LISTENERS * times))
    home = bench.empty_home("import")
    cost = home.segue("import", path, "--scale=0-100")
    if f"ratings: {count:,} added" not in cost.output:
        raise RuntimeError(f"Not every rating was imported:\n{cost.output}")
    report(f"Import {count:,} ratings into an empty home", cost)
    if times == 1:
        report("  the same file again", home.segue("import", path, "--scale=0-100"))
        report("  export them", home.segue("export", "--catalogue", bench.work / "exported"))
        bare = run_python("-m", __name__, environment=home.environment)
        report("  a bare bulk insert of those rows into the same table", bare.output.strip())
    path.unlink()
    return cost


def _make_file(path: Path, count: int, listeners: int) -> None:
    """Distinct ratings in no order, by every listener, with some songs far commoner than others."""
    random = np.random.default_rng(0)
    drawn = count + count // 10
    who = np.concatenate([np.arange(listeners), random.integers(0, listeners, drawn - listeners)])
    songs = (random.random(drawn) ** 2 * SONGS).astype(np.int32)
    pairs = pl.DataFrame({"listener": who, "song_id": songs}).unique(maintain_order=True)
    rows = pairs.head(count).with_columns(rating=random.integers(0, 101, count))
    rows.sample(fraction=1, shuffle=True, seed=0).write_csv(path)


def _insert_bare() -> None:
    """Empty the ratings table, and time putting its rows back with no reading or matching."""
    import django

    django.setup()
    from django.db import transaction

    from catalog.bulk import insert_rows
    from catalog.models import Rating

    columns = "item_id", "listener_id", "value"
    rows = list(Rating.objects.order_by("item", "listener").values_list(*columns))
    Rating.objects.all().delete()
    print(f"{seconds(transaction.atomic(lambda: insert_rows(Rating, columns, rows))):.2f} s")


if __name__ == "__main__":
    _insert_bare()
