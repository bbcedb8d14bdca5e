"""The largest inputs: a million albums, and a hundred million ratings."""

import sys

from scipy import sparse

from benchmarks import synthetic
from benchmarks.harness import Bench, report, run_python


def main(bench: Bench) -> None:
    home = bench.catalogue("million")
    report(
        "recompute album-tags, a million albums", home.segue("recompute", "--force", "album-tags")
    )
    # The paper's full database has 136,000 songs and 400 ratings a listener.
    ratings = synthetic.ratings(136_000, bench.scaled(250_000), bench.scaled(105_000_000))
    path = bench.work / "ratings.npz"
    sparse.save_npz(path, ratings, compressed=False)
    label = f"rating_neighbors, {ratings.nnz:,} ratings, the matrix included"
    del ratings
    report(label, run_python("-m", "benchmarks.limits", path))
    path.unlink()


if __name__ == "__main__":
    from similarity.engine import rating_neighbors

    rating_neighbors(sparse.load_npz(sys.argv[1]))
