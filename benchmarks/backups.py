"""`segue backup` and `segue restore`, from process start to exit."""

from dataclasses import replace

from benchmarks.harness import Bench, report


def main(bench: Bench) -> None:
    for catalogue in ("small", "large"):
        home, file = bench.catalogue(catalogue), bench.work / "backup.zip"
        cost = home.segue("backup", "--overwrite", file)
        report(f"backup, {catalogue} catalogue ({file.stat().st_size / 1e6:.0f} MB)", cost)
        targets = {"SQLite": None} | ({"PostgreSQL": bench.postgres} if bench.postgres else {})
        for database, server in targets.items():
            empty = replace(bench, postgres=server).empty_home("restored")
            report(f"restore into {database}, {catalogue} catalogue", empty.segue("restore", file))
        file.unlink()
