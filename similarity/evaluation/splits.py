"""Which items are measured, and the folds that hide a fifth of the listeners each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catalog.models import Listener
from similarity.engine.arrays import Ints
from similarity.engine.liking import only_listeners
from similarity.engine.ranking import seeds_of
from similarity.engine.ratings import likes_of
from similarity.engine.snapshot import Snapshot, rows_among
from similarity.evaluation.votes import Votes

FOLDS = 5
FEWEST_LISTENERS = 5


class Fold(NamedTuple):
    known: Snapshot  # All that a method may see.
    hidden: sparse.csr_array  # The hidden listeners' likes.


def well_heard(snapshot: Snapshot) -> Snapshot:
    return snapshot.only(np.flatnonzero(np.diff(snapshot.ratings.indptr) >= FEWEST_LISTENERS))


def sampled(snapshot: Snapshot, most: int) -> Snapshot:
    """At most `most` items, taking whole artists so that the same-artist test keeps its scale."""
    if len(snapshot) <= most:
        return snapshot
    order = np.argsort(snapshot.seeds)
    makers = np.where(snapshot.artists >= 0, snapshot.artists, -1 - np.arange(len(snapshot)))
    _, firsts, groups = np.unique(makers[order], return_index=True, return_inverse=True)
    # A group's lowest seed favours large groups, but that seed's low bits do not.
    draws = snapshot.seeds[order][firsts] << np.uint64(32)
    return snapshot.only(np.sort(order[np.argsort(draws[groups], kind="stable")[:most]]))


def listeners_in_order(split: int = 0) -> Ints:
    """Primary keys in the order of the owner's ids. Any `split` but 0 shuffles them its own way."""
    rows = list(Listener.objects.values_list("pk", "external_id"))
    if split:
        draws = seeds_of(f"{split} {name}" for _, name in rows)
        rows = [rows[at] for at in np.argsort(draws)]
    elif all(name.isdecimal() for _, name in rows):
        rows.sort(key=lambda row: (int(row[1]), row[1]))
    else:
        rows.sort(key=lambda row: row[1])
    return np.array([pk for pk, _ in rows], np.int32)


def folds(snapshot: Snapshot, listeners: Ints, votes: Votes | None) -> Iterator[Fold]:
    """Fold f hides every fifth of `listeners`, starting at f, with their tag votes."""
    likes = likes_of(snapshot.ratings)
    for fold in range(FOLDS):
        hidden_ids = np.sort(listeners[fold::FOLDS])
        hidden = rows_among(hidden_ids, snapshot.listener_ids) >= 0
        known = replace(snapshot, ratings=only_listeners(snapshot.ratings, ~hidden))
        yield Fold(
            votes.without(known, hidden_ids) if votes else known, only_listeners(likes, hidden)
        )
