"""Run the benchmarks: `python -m benchmarks [AREA…]`. docs/benchmarks.md has the results."""

import argparse
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench

AREAS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef main(" in path.read_text()
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"of {', '.join(AREAS)}")
    parser.add_argument("--data", type=Path, help="the folder of public data sets")
    parser.add_argument("--music", type=Path, help="the folder of soundtracks")
    parser.add_argument("--postgres", metavar="URL", help="a server to make databases on")
    parser.add_argument("--scale", type=float, default=1, help="shrink the catalogues, for a trial")
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir()) / "segue-benchmarks",
        help="where generated homes are kept between runs",
    )
    options = vars(parser.parse_args())
    areas = options.pop("areas") or AREAS
    if unknown := set(areas) - set(AREAS):
        parser.error(f"no such area: {', '.join(unknown)}")
    if len(areas) == 1:
        print(f"\n## {areas[0]}\n", flush=True)
        import_module(f"benchmarks.{areas[0]}").main(Bench(**options))
        return
    # A process can set Django up on only one home, so each area gets its own.
    flags = [f"--{name}={value}" for name, value in options.items() if value]
    runs = [subprocess.run([sys.executable, "-m", "benchmarks", area, *flags]) for area in areas]
    sys.exit(any(run.returncode for run in runs))


main()
