"""The mean of a survey's ratings, with the participant as the unit."""

from collections.abc import Sequence
from statistics import fmean

from scipy import stats

from listening.statistics.strengths import FEWEST_PARTICIPANTS, Estimate
from listening.statistics.votes import LEVEL


def mean_stars(panel: Sequence[Sequence[int]]) -> Estimate:
    """The mean of the participants' own means, with its t interval."""
    means = [fmean(stars) for stars in panel]
    if len(means) < FEWEST_PARTICIPANTS or len(set(means)) == 1:
        return Estimate(fmean(means))
    low, high = stats.ttest_1samp(means, 0).confidence_interval(1 - LEVEL)
    return Estimate(fmean(means), float(low), float(high))
