"""Segue's methods against implicit's, on the catalogue of the active home. `quality` runs it."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from implicit import als, nearest_neighbours
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks.harness import report
from catalog.bulk import read_integers
from catalog.models import Rating
from similarity.engine.arrays import Ints
from similarity.engine.liking import only_items
from similarity.engine.ratings import likes_of
from similarity.engine.snapshot import Snapshot, rows_among
from similarity.evaluation import comparing, measures, splits
from similarity.evaluation.measures import ARTIST_PLACES, PLACES
from similarity.evaluation.results import MEASURES, Measured
from similarity.evaluation.splits import Fold
from similarity.evaluation.votes import Votes
from similarity.models import Method
from similarity.snapshots import take_snapshot

BM25 = partial(nearest_neighbours.BM25Recommender, K=ARTIST_PLACES + 1)
PEERS: dict[str, Callable[[], Any]] = {
    "cosine": partial(nearest_neighbours.CosineRecommender, K=ARTIST_PLACES + 1),
    "BM25": BM25,
    # With play counts, these do better than the defaults.
    "BM25 (K1 100, B 0.5)": partial(BM25, K1=100, B=0.5),
    "BM25 (K1 100, B 0.8)": partial(BM25, K1=100, B=0.8),
    "TF-IDF": partial(nearest_neighbours.TFIDFRecommender, K=ARTIST_PLACES + 1),
    "ALS": partial(als.AlternatingLeastSquares, random_state=0),
}


def hold(name: str, level: str, numbers: Iterable[int]) -> None:
    """Report every contender on the first split, and the blend's lead on each."""
    items, votes = splits.well_heard(take_snapshot(level, ("tags", "ratings"))), Votes.read()
    ours: dict[str, comparing.Lister] = {
        method.slug: partial(comparing.lists_by, method.engine, method.parameters)
        for method in Method.objects.scheduled().filter(level=level)
        if comparing.has_input(method.engine, items)
    }
    peers: dict[str, comparing.Lister] = {
        f"implicit {model} on {values}": partial(_peer_lists, make, matrix)
        for values, matrix in _peer_inputs(items).items()
        for model, make in PEERS.items()
    }
    baselines = {"random": comparing.random_lists, "most popular": comparing.popular_lists}
    blend = f"{level}-blend"
    for split in numbers:
        folds = list(splits.folds(items, splits.listeners_in_order(split), votes))
        listers = {blend: ours[blend]} | peers if split else ours | peers | baselines
        found = comparing.measure(listers, folds)
        best = max(peers, key=lambda peer: found[peer][0]["agreement"]["value"])
        print()
        report(f"{name}, split {split}, {len(items):,} {level}s", _headings(found[blend][0]))
        for contender in [blend, best] if split else found:
            for kind, measured in zip(("", ", shown"), found[contender], strict=False):
                report(f"{contender}{kind}", _figures(measured))
        lead, peer = (found[each][0]["agreement"] for each in (blend, best))
        wins = np.greater(lead["folds"], peer["folds"]).sum()
        ratio = f"{lead['value'] / peer['value']:.3f}×, ahead on {wins} of {len(folds)} folds"
        report(f"{blend} against {best}", ratio)
        if items.tags.nnz and not split:
            _new_items(folds, {slug: ours[slug] for slug in (blend, f"{level}-tags")})


def _new_items(folds: list[Fold], listers: dict[str, comparing.Lister]) -> None:
    """Strip a fifth of the items of all plays, and judge the lists of those that have tags."""
    print()
    report("A fifth of the items with no plays", "agreement  precision  with a list  listed")
    for name, lister in listers.items():
        figures = []
        for number, (known, hidden) in enumerate(folds):
            stripped = np.argsort(known.seeds).argsort() % len(folds) == number
            lists = lister(replace(known, ratings=only_items(known.ratings, ~stripped)))[0]
            new = stripped & (np.diff(known.tags.indptr) > 0)
            theirs = np.where(new[:, None], lists, -1)
            [judged] = measures.judge([theirs], hidden, hidden, known.seeds)
            share = new[np.diff(hidden.indptr) > 0].mean()  # The other sources counted as 0.
            quality = judged["agreement"] / share, judged["precision"] / share
            listed = np.isin(np.flatnonzero(new), lists[:, :PLACES]).mean()
            figures.append([*quality, (lists[new, 0] >= 0).mean(), listed])
        report(name, "  ".join(f"{figure:<9.4f}" for figure in np.mean(figures, axis=0)))


def _peer_inputs(items: Snapshot) -> dict[str, sparse.csr_array]:
    """Likes only, since implicit would take a dislike for one."""
    likes = likes_of(items.ratings)
    pks, listeners, plays = read_integers(Rating.objects.all(), "item", "listener", "plays")
    if not plays.any():
        return {"ratings": items.ratings * likes, "liked-or-not": likes}
    rows, columns = rows_among(items.ids, pks), rows_among(items.listener_ids, listeners)
    places = rows[rows >= 0], columns[rows >= 0]
    return {
        "counts": sparse.coo_array((plays[rows >= 0], places), likes.shape).tocsr(),
        "played-or-not": likes,
    }


def _peer_lists(
    make: Callable[[], Any], values: sparse.csr_array, known: Snapshot
) -> Sequence[Ints]:
    by_listener = sparse.csr_matrix((values * likes_of(known.ratings)).T, dtype=np.float64)
    rows = np.arange(len(known))
    with threadpool_limits(1, "blas"), warnings.catch_warnings(action="ignore"):
        model = make()
        model.fit(by_listener, show_progress=False)
        found, scores = model.similar_items(rows, N=ARTIST_PLACES + 1)
    found = np.where((found != rows[:, None]) & (scores > 0), found, -1)
    filled_first = np.argsort(found < 0, axis=1, kind="stable")[:, :ARTIST_PLACES]
    return [np.take_along_axis(found, filled_first, axis=1).astype(np.int32)]


def _headings(measured: Measured) -> str:
    return "".join(f"{title:<16}" for name, title in MEASURES.items() if name in measured).strip()


def _figures(measured: Measured) -> str:
    values = (measured[name]["value"] for name in MEASURES if name in measured)
    return "".join(f"{value:<16.4f}" for value in values).strip()
