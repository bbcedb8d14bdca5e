"""Ratings of songs drawn at random, beside the ratings that people chose to give."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Self

from listening.models import Participant, Study
from listening.models.trials import STARS
from listening.panels import Voter, planned, progress_sentence, voters_of
from listening.statistics.ratings import mean_stars


class Histogram:
    def __init__(self, counts: list[int]) -> None:
        self.counts, self.total = counts, sum(counts)
        self.shares = [count / (self.total or 1) for count in counts]
        self.mean = sum(stars * share for stars, share in zip(STARS, self.shares, strict=True))

    @classmethod
    def of(cls, voters: Iterable[Voter]) -> Self:
        given = Counter(stars for voter in voters for stars in voter.stars)
        return cls([given[stars] for stars in STARS])


class SurveyResults:
    def __init__(self, study: Study) -> None:
        self.study, self.voters = study, voters_of(study)
        self.drawn = Histogram.of(self.voters)
        self.chosen = Histogram(study.record.get("chosen_stars", [0] * len(STARS)))

    @cached_property
    def by_liking(self) -> dict[str, Histogram]:
        return {
            label: Histogram.of(voter for voter in self.voters if voter.liking == answer)
            for answer, label in Participant.Liking.choices
        }

    @cached_property
    def sentence(self) -> str:
        if waiting := progress_sentence(self.study):
            return waiting
        if not (panel := [voter.stars for voter in planned(self.study, self.voters)]):
            return "All the planned participants have withdrawn."
        mean, low, high = mean_stars(panel)
        found = f"Songs drawn at random got {mean:.1f} stars on average"
        if low is not None and high is not None:
            found += f" (95% interval {low:.1f} to {high:.1f})"
        if not self.chosen.total:
            return f"{found}, and the catalogue had too few raters to compare them with."
        return f"{found}, against {self.chosen.mean:.1f} for songs that people chose to rate."
