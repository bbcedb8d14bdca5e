"""The kernels beside three peers: the best 50 for every item, preparation included.

The peers compute plain cosine, which is less work than the tag score, and pick no shown list.
"""

import csv
import statistics
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from time import sleep

import numpy as np
import similaripy
from implicit.nearest_neighbours import CosineRecommender
from scipy import sparse
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

from benchmarks import synthetic
from benchmarks.harness import Bench, report, seconds
from similarity.engine import rating_neighbors, tag_neighbors
from similarity.engine.cores import core_count

K = 51  # The peers list each item as its own neighbour.
Ranker = Callable[[sparse.csr_matrix], object]


def by_similaripy(matrix: sparse.csr_matrix) -> object:
    return similaripy.cosine(matrix, k=K, verbose=False, num_threads=core_count())


def by_sparse_dot_topn(matrix: sparse.csr_matrix) -> object:
    units = normalize(matrix)
    return sp_matmul_topn(units, units.T.tocsr(), K, sort=True, n_threads=core_count())


def by_implicit(matrix: sparse.csr_matrix) -> object:
    model = CosineRecommender(K, num_threads=core_count())
    with warnings.catch_warnings(action="ignore"):  # It warns of its own conversions.
        return model.fit(matrix.T.tocsr().astype(np.float64), show_progress=False)


PEERS: dict[str, Ranker] = {
    "similaripy": by_similaripy,
    "sparse_dot_topn": by_sparse_dot_topn,
    "implicit": by_implicit,
}


def main(bench: Bench) -> None:
    for label, ours, given in [*_generated(bench), *(_real(bench.data) if bench.data else [])]:
        matrix = sparse.csr_matrix(given)
        rankers = {"Segue": ours} | PEERS
        for ranker in rankers.values():
            ranker(matrix[:200])
        # Taking turns spreads any change in the machine's speed over all of them.
        count = 3 if matrix.nnz > 200_000 else 15
        rounds = [[_timed(rank, matrix) for rank in rankers.values()] for _ in range(count)]
        times = dict(zip(rankers, map(statistics.median, zip(*rounds, strict=True)), strict=True))
        lead = min(times[peer] for peer in PEERS) / times["Segue"]
        figures = ", ".join(f"{name} {time:.3g} s" for name, time in times.items())
        report(
            f"{label}: {matrix.shape[0]:,} items, {matrix.nnz:,} values", f"{lead:.1f}× ({figures})"
        )


def _timed(rank: Ranker, matrix: sparse.csr_matrix) -> float:
    sleep(0.1)  # The threads of the one before go on spinning for a while.
    return seconds(partial(rank, matrix))


def _generated(bench: Bench) -> Iterator[tuple[str, Ranker, sparse.csr_array]]:
    yield "Tags", tag_neighbors, synthetic.tag_weights(bench.scaled(100_000), seed=1)
    for size in [(50_000, 100_000, 9_150_000), (20_000, 200_000, 10_800_000)]:
        songs, listeners, count = map(bench.scaled, size)
        yield "Ratings", rating_neighbors, synthetic.ratings(songs, listeners, count, seed=1)


def _real(data: Path) -> Iterator[tuple[str, Ranker, sparse.csr_array]]:
    tracks = [row for path in data.glob("mtg-jamendo/*.tsv") for row in _rows(path)[1:]]
    tagged = sorted({(row[0], row[2], tag) for row in tracks for tag in row[5:]})
    yield "MTG-Jamendo songs", tag_neighbors, _matrix((song, tag, 20) for song, _, tag in tagged)
    songs = _matrix((album, "", 1) for _, album in {row[:2] for row in tagged})
    totals = _matrix((album, tag, 20) for _, album, tag in tagged)
    yield "MTG-Jamendo albums", tag_neighbors, _divided(totals, songs.toarray())
    votes = _matrix(
        (row[1], row[2], 1) for row in _rows(data / "hetrec-lastfm/user_taggedartists.dat")[1:]
    )
    shares = _divided(votes, votes.max(axis=1).toarray())
    yield "HetRec tags", tag_neighbors, 20 * shares.sqrt()
    plays = _rows(data / "hetrec-lastfm/user_artists.dat")[1:]
    yield "HetRec plays", rating_neighbors, _matrix((row[1], row[0], 70) for row in plays)
    plays = _rows(data / "msd-taste/plays.txt")
    yield "Taste Profile plays", rating_neighbors, _matrix((row[1], row[0], 70) for row in plays)
    ratings = (
        (row[1], row[0], (int(row[2]) - 1) * 100 / 3) for row in _rows(data / "cm100k/ratings.txt")
    )
    yield "CM100k ratings", rating_neighbors, _matrix(cell for cell in ratings if cell[2])


def _rows(path: Path) -> list[list[str]]:
    with path.open(newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


def _matrix(cells: Iterable[tuple[str, str, float]]) -> sparse.csr_array:
    """Values summed by the names of their row and column, which are sorted."""
    *names, values = zip(*cells, strict=True)
    places = tuple(np.unique(axis, return_inverse=True)[1].astype(np.int32) for axis in names)
    return sparse.csr_array((np.array(values, np.float32), places))


def _divided(matrix: sparse.csr_array, by_row: np.ndarray) -> sparse.csr_array:
    values = matrix.data / np.repeat(by_row.ravel(), np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
