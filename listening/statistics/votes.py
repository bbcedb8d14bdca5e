"""Exact tests of most and least votes, and the rule that names a winner."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from scipy import stats

LEVEL = 0.05

Vote = tuple[int, int]
"""The most and the least similar arm."""
Panel = Sequence[Sequence[Vote]]
"""Each participant's votes."""
MOST, LEAST = 0, 1


class Tally(NamedTuple):
    votes: int
    out_of: int
    p: float | None


def by_ballot(panel: Panel, arms: int, side: int) -> list[Tally]:
    """Each arm's votes, and the one-sided chance of as many if every ballot were a guess."""
    return _tallies([vote[side] for votes in panel for vote in votes], arms)


def by_participant(panel: Panel, arms: int, side: int) -> list[Tally]:
    """The same with one vote a person: the arm that they chose most often, if there is one."""
    leaders = (Counter(vote[side] for vote in votes).most_common(2) for votes in panel if votes)
    return _tallies([top[0][0] for top in leaders if len(top) == 1 or top[0][1] > top[1][1]], arms)


def duel(panel: Panel, arm: int, rival: int) -> Tally:
    """A two-sided sign test of how many put `arm` above `rival` more often than below it."""
    leanings = [
        sum(
            (most == arm or least == rival) - (most == rival or least == arm)
            for most, least in votes
        )
        for votes in panel
    ]
    ahead, decided = sum(net > 0 for net in leanings), sum(net != 0 for net in leanings)
    return Tally(ahead, decided, _sign_test(ahead, decided) if decided else None)


def winner(panel: Panel, arms: int) -> tuple[int, int, Tally] | None:
    """The arm that wins its duel with every other, then its closest rival and that duel.

    Since it must win them all, the duels need no correction for their number.
    """
    for arm in range(arms):
        duels = {rival: duel(panel, arm, rival) for rival in range(arms) if rival != arm}
        if all(
            2 * ahead > decided and p is not None and p < LEVEL
            for ahead, decided, p in duels.values()
        ):
            closest = max(duels, key=lambda rival: duels[rival].p or 0)
            return arm, closest, duels[closest]
    return None


def position_bias(counts: Sequence[int]) -> float | None:
    """The chi-squared p that votes ignore place, or None with fewer than five for each place."""
    return float(stats.chisquare(counts).pvalue) if sum(counts) >= 5 * len(counts) else None


@lru_cache(maxsize=1024)
def _sign_test(ahead: int, decided: int) -> float:
    return float(stats.binomtest(ahead, decided).pvalue)


def _tallies(choices: list[int], arms: int) -> list[Tally]:
    counts, total = Counter(choices), len(choices)
    if not total:
        return [Tally(0, 0, None)] * arms
    tests = (stats.binomtest(counts[arm], total, 1 / arms, "greater") for arm in range(arms))
    return [Tally(int(test.k), total, float(test.pvalue)) for test in tests]
