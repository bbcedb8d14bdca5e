"""A place for new and obscure items: each is a newcomer in the list of an item near it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from similarity.engine.arrays import Floats, Ints, Seeds
from similarity.engine.blend.gathering import Pairs
from similarity.engine.blend.graphs import Graph

NEWCOMERS = 3
"""The most that one list takes in."""
FIRST_PLACES = 10


def newcomers(graphs: Sequence[Graph], liked: NDArray[np.bool_], seeds: Seeds) -> Ints:
    """Each item's newcomers: those whose first link it is, by the first signal that they have.

    An item with no likes goes instead to its nearest liked item that has no such guest yet.
    """
    links, strengths = np.full((len(seeds), FIRST_PLACES), -1), np.zeros(len(seeds))
    for graph in reversed(graphs):
        linked = graph.links[:, 0] >= 0
        links[linked] = graph.links[linked, :FIRST_PLACES]
        strengths[linked] = graph.strengths[linked, 0]
    hosts, free = links[:, 0].copy(), np.append(liked, False)
    order = np.lexsort((seeds, -strengths, liked))
    waiting = order[~liked[order]]
    for choices in links.T:
        asking = np.flatnonzero(free[choices[waiting]])
        taken, firsts = np.unique(choices[waiting[asking]], return_index=True)
        hosts[waiting[asking[firsts]]], free[taken] = taken, False
        waiting = np.delete(waiting, asking[firsts])
    guests = order[np.lexsort((np.isin(order, waiting), hosts[order]))]
    places = np.arange(len(guests)) - np.searchsorted(hosts[guests], hosts[guests])
    welcome = (hosts[guests] >= 0) & (places < NEWCOMERS)
    result = np.full((len(seeds), NEWCOMERS), -1, np.int32)
    result[hosts[guests][welcome], places[welcome]] = guests[welcome]
    return result


def introduce(
    scores: Floats, pairs: Pairs, guests: Ints, unliked: NDArray[np.bool_], lift: float
) -> None:
    """Lift the newcomers, who are the first candidates. A first one with no likes is let in."""
    guests = guests[:, : scores.shape[1]]
    scores[:, : guests.shape[1]] += np.float32(lift) * (guests >= 0)
    if scores.shape[1] > FIRST_PLACES:
        hosts = np.flatnonzero((guests[:, 0] >= 0) & unliked[:, 0])
        rivals = np.where(pairs.proper[hosts], scores[hosts], -np.inf)
        last, own = np.partition(rivals, -FIRST_PLACES)[:, -FIRST_PLACES], scores[hosts, 0]
        scores[hosts, 0] = np.where(own < last, np.nextafter(last, np.inf), own)
