"""Plackett–Luce strengths, with intervals that take the participant as the unit."""

from typing import NamedTuple

import choix
import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from listening.statistics.votes import LEVEL, Panel, Vote

ALPHA = 0.1
"""choix's regularisation, without which an arm that never wins has no finite strength."""
FEWEST_PARTICIPANTS = 5
MOST_GROUPS = 30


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


def _fit(panel: Panel, arms: int, start: NDArray[np.float64] | None) -> NDArray[np.float64]:
    orders = {vote: _rankings(vote, arms) for vote in {vote for votes in panel for vote in votes}}
    rankings = [ranking for votes in panel for vote in votes for ranking in orders[vote]]
    alpha = ALPHA * max(1, arms - 2)
    fitted = choix.ilsr_rankings(arms, rankings, alpha, start, max_iter=10_000, tol=1e-6)
    return np.asarray(fitted)


def _rankings(vote: Vote, arms: int) -> list[list[int]]:
    """A ballot as full rankings. The lists that it leaves tied each take each middle place once."""
    most, least = vote
    middle = [arm for arm in range(arms) if arm not in vote]
    return [[most, *middle[turn:], *middle[:turn], least] for turn in range(max(1, len(middle)))]
