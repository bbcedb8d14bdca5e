"""Methods side by side, on the same folds, beside random and most-popular lists."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from similarity.engine.algorithms import Algorithm
from similarity.engine.arrays import Doubles, Ints
from similarity.engine.parameters import Parameters
from similarity.engine.ranking import Showing
from similarity.engine.ratings import likes_of
from similarity.engine.snapshot import Snapshot
from similarity.evaluation import measures, splits
from similarity.evaluation.measures import ARTIST_PLACES
from similarity.evaluation.results import BASELINES, Comparison, Contender, Measured
from similarity.evaluation.splits import FEWEST_LISTENERS, FOLDS, Fold
from similarity.evaluation.votes import Votes
from similarity.models import Method

FEWEST_ITEMS = 20
ENOUGH_ITEMS, ENOUGH_LISTENERS = 200, 100

Lister = Callable[[Snapshot], Sequence[Ints]]
"""Gives every item's first 50: the plain rankings, and the shown lists if it has any."""


def compare(
    snapshot: Snapshot,
    methods: Sequence[Method],
    most_items: int,
    split: int,
    watcher: Callable[[float, str], None],
) -> Comparison:
    """`methods` are all of the snapshot's level."""
    kind, heard = f"{methods[0].level}s", splits.well_heard(snapshot)
    testable = len(heard) >= FEWEST_ITEMS
    whole = heard if testable else snapshot
    items = splits.sampled(whole, most_items)
    likes = likes_of(items.ratings)
    usable = [method for method in methods if has_input(method.engine, items)]
    listers: dict[str, Lister] = {
        method.slug: partial(lists_by, method.engine, method.parameters) for method in usable
    }
    # No slug has a space, so no method can take a baseline's place.
    listers |= {" random": random_lists} | ({" most-popular": popular_lists} if likes.nnz else {})
    folds: Iterable[Fold] = [Fold(items, likes[:, :0])]
    if testable:
        folds = splits.folds(items, splits.listeners_in_order(split), Votes.read())
    count = FOLDS if testable else 1
    found = measure(listers, folds, lambda done, name: watcher(done / count, f"Ranking by {name}"))
    contenders = [
        Contender(
            method=method.slug,
            name=method.name,
            parameters=asdict(method.parameters),
            plain=found[method.slug][0],
            shown=found[method.slug][1],
        )
        for method in usable
    ] + [
        Contender(method=slug, name=name, parameters={}, plain=found[f" {slug}"][0], shown=None)
        for slug, name in BASELINES.items()
        if f" {slug}" in found
    ]
    listeners = len(np.unique(items.ratings.indices))
    notes = [
        f"{method.slug} is left out: none of these {kind} has {' or '.join(method.engine.inputs)}."
        for method in methods
        if method not in usable
    ]
    if not testable:
        notes.append(
            f"There is too little data to measure agreement and precision. They need "
            f"{FEWEST_ITEMS} {kind} with {FEWEST_LISTENERS} listeners each, and there are "
            f"{len(heard)}. The other measures use all {kind} and all listeners."
        )
    elif len(items) < ENOUGH_ITEMS or listeners < ENOUGH_LISTENERS:
        notes.append(
            f"There is too little data to trust small differences. That takes about {ENOUGH_ITEMS} "
            f"{kind} and {ENOUGH_LISTENERS} listeners."
        )
    if len(items) < len(whole):
        notes.append(
            f"This is a sample of {len(items):,} of {len(whole):,} {kind}, listed among "
            "themselves. Compare its figures only with those of the same sample."
        )
    if not measures.has_artist_pairs(items.artists):
        notes.append(f"No artist has two of these {kind}, so there is no same-artist test.")
    notes += _verdict(contenders)
    return Comparison(
        items=len(items), listeners=listeners, folds=count, contenders=contenders, notes=notes
    )


def measure(
    listers: Mapping[str, Lister],
    folds: Iterable[Fold],
    watcher: Callable[[float, str], None] | None = None,
) -> dict[str, list[Measured]]:
    """The measures of each set of lists that each lister gives. `watcher` counts in folds."""
    values: dict[tuple[str, int], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    matches: dict[tuple[str, int], list[Doubles]] = defaultdict(list)
    for done, (known, hidden) in enumerate(folds):
        lists: dict[tuple[str, int], Ints] = {}
        for number, (name, lister) in enumerate(listers.items()):
            if watcher:
                watcher(done + number / len(listers), name.strip())
            lists |= {(name, part): each for part, each in enumerate(lister(known))}
        judged = measures.judge(list(lists.values()), likes_of(known.ratings), hidden, known.seeds)
        for (key, each), result in zip(lists.items(), judged, strict=True):
            matches[key].append(measures.same_artist(each, known.artists))
            for name, value in result.items():
                values[key][name].append(value)
    found: dict[str, list[Measured]] = defaultdict(list)
    for key, by_name in values.items():
        measured = {name: measures.over_folds(each) for name, each in by_name.items()}
        for estimate in measured.values():  # Every one is a share.
            if estimate["low"] is not None and estimate["high"] is not None:
                estimate.update({"low": max(estimate["low"], 0), "high": min(estimate["high"], 1)})
        if measures.has_artist_pairs(known.artists):
            measured["same_artist"] = measures.over_artists(matches[key], known.artists)
        found[key[0]].append(measured)
    return dict(found)


def has_input(algorithm: Algorithm, snapshot: Snapshot) -> bool:
    present = {
        "tags": snapshot.tags.nnz,
        "ratings": snapshot.ratings.nnz,
        "audio": np.isfinite(snapshot.sound).any(),
    }
    return any(present[name] for name in algorithm.inputs)


def lists_by(
    algorithm: Algorithm, params: Parameters, snapshot: Snapshot, showing: Showing = Showing.VARIED
) -> Sequence[Ints]:
    rows = np.arange(len(snapshot), dtype=np.int32)
    ranking = algorithm.rank(algorithm.prepare(snapshot, params), rows, ARTIST_PLACES, showing)
    return ranking.indices, ranking.shown_indices


def random_lists(snapshot: Snapshot) -> Sequence[Ints]:
    order, rng = np.argsort(snapshot.seeds), np.random.default_rng(0)
    others = max(len(order) - 1, 0)
    lists = np.full((len(order), ARTIST_PLACES), -1, np.int32)
    for place, row in enumerate(order):
        steps = 1 + rng.choice(others, min(others, ARTIST_PLACES), replace=False)
        lists[row, : len(steps)] = order[(place + steps) % len(order)]
    return [lists]


def popular_lists(snapshot: Snapshot) -> Sequence[Ints]:
    best = np.full(ARTIST_PLACES + 1, -1, np.int32)
    top = measures.most_liked(likes_of(snapshot.ratings), snapshot.seeds)[: len(best)]
    best[: len(top)] = top
    lists = np.tile(best[:-1], (len(snapshot), 1))
    for place, row in enumerate(top):
        lists[row] = np.delete(best, place)
    return [lists]


def _verdict(contenders: list[Contender]) -> Iterator[str]:
    """Folds differ more than methods do, so the two best are compared fold by fold."""
    measured = [each for each in contenders if "agreement" in each["plain"]]
    measured.sort(key=lambda each: -each["plain"]["agreement"]["value"])
    if len(measured) < 2:
        return
    first, second = (each["method"] for each in measured[:2])
    ours, theirs = (np.array(each["plain"]["agreement"]["folds"]) for each in measured[:2])
    lead = measures.over_folds((ours - theirs).tolist())
    if lead["low"] is not None and lead["low"] > 0:
        yield (
            f"{first} has the best agreement. Fold by fold it leads {second} by "
            f"{lead['value']:.3f} ({lead['low']:.3f} to {lead['high']:.3f})."
        )
    else:
        yield f"{first} and {second} have the best agreement, and the data cannot tell them apart."
