"""Plackett–Luce strengths, with intervals that take the participant as the unit."""

from collections import Counter
from itertools import permutations
from typing import NamedTuple

import choix
import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from listening.statistics.votes import LEVEL, Panel

ALPHA = 0.1
"""A little regularisation, without which an arm that never wins has no finite strength."""
FEWEST_PARTICIPANTS = 5
MOST_GROUPS = 30

Logs = NDArray[np.float64]


class Estimate(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None


def strengths(panel: Panel, arms: int) -> list[Estimate]:
    """Each arm's chance of being ranked first, with a jackknife interval.

    The jackknife leaves out one participant at a time or, in a large panel, a thirtieth of them.
    """
    whole = _fit(panel, arms, None)
    shares = special.softmax(whole)
    if len(panel) < FEWEST_PARTICIPANTS:
        return [Estimate(share) for share in shares.tolist()]
    groups = min(len(panel), MOST_GROUPS)
    refits = [
        _fit([votes for who, votes in enumerate(panel) if who % groups != out], arms, whole)
        for out in range(groups)
    ]
    pseudo_values = (groups - 1) * special.logit(special.softmax(refits, axis=1))
    estimates = []
    for share, error in zip(shares.tolist(), stats.sem(pseudo_values), strict=True):
        ends = stats.t.interval(1 - LEVEL, groups - 1, special.logit(share), max(error, 1e-12))
        # A panel that votes as one shows no spread to measure.
        estimates.append(Estimate(share, *(special.expit(ends).tolist() if error > 1e-3 else ())))
    return estimates


def _fit(panel: Panel, arms: int, start: Logs | None) -> Logs:
    """The log-strengths of greatest likelihood."""
    counts = Counter(vote for votes in panel for vote in votes)
    rankings = {
        (most, least): [
            (most, *middle, least)
            for middle in permutations(arm for arm in range(arms) if arm not in (most, least))
        ]
        for most, least in counts
    }
    if arms > 3:
        return _fit_partial(np.array(list(rankings.values())), list(counts.values()), start)
    whole = [rankings[vote][0] for vote in counts.elements()]
    return np.asarray(choix.ilsr_rankings(arms, whole, ALPHA, start, max_iter=10_000, tol=1e-6))


def _fit_partial(rankings: NDArray[np.int64], counts: list[int], start: Logs | None) -> Logs:
    """A ballot on four or five lists leaves the middle unranked, which choix has no model for.

    Its likelihood is the sum over the full rankings that it allows, which `rankings` has in a row.
    """

    def cost(logs: Logs) -> float:
        from_last = logs[rankings[..., ::-1]]
        each = (from_last - np.logaddexp.accumulate(from_last, axis=-1)).sum(axis=-1)
        return float(ALPHA * (logs @ logs) - np.logaddexp.reduce(each, axis=-1) @ counts)

    first = np.zeros(rankings.shape[-1]) if start is None else start
    return np.asarray(optimize.minimize(cost, first, method="L-BFGS-B", tol=1e-12).x)
