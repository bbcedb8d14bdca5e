"""A playlist test's ballots, gathered into tables and one sentence."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from django.core.cache import cache

from listening.models import Arm, Participant, Study
from listening.models.trials import LETTERS
from listening.panels import Voter, planned, progress_sentence, voters_of
from listening.statistics import votes
from listening.statistics.strengths import Estimate, strengths
from listening.statistics.votes import LEAST, LEVEL, MOST, Tally


@dataclass
class Row:
    arm: Arm
    most: Tally
    least: Tally


@dataclass
class Table:
    """The votes of some group of participants."""

    title: str
    arms: list[Arm]
    panel: votes.Panel = field(repr=False)

    @property
    def ballots(self) -> int:
        return sum(map(len, self.panel))

    @property
    def has_repeats(self) -> bool:
        return self.ballots > len(self.panel)

    @cached_property
    def rows(self) -> list[Row]:
        sides = (votes.by_ballot(self.panel, len(self.arms), side) for side in (MOST, LEAST))
        return list(map(Row, self.arms, *sides))

    @cached_property
    def rows_by_participant(self) -> list[Row]:
        sides = (votes.by_participant(self.panel, len(self.arms), side) for side in (MOST, LEAST))
        return list(map(Row, self.arms, *sides))

    @cached_property
    def strengths(self) -> list[Estimate]:
        """The slow part of the results, so it is kept until the votes change."""
        key = f"strengths:{len(self.arms)}:{sha256(repr(self.panel).encode()).hexdigest()}"
        return cache.get_or_set(key, lambda: strengths(self.panel, len(self.arms)), 86_400) or []


@dataclass
class Positions:
    rows: list[tuple[str, int, int]]  # A place's letter, and its most and least votes.
    p: float | None

    @property
    def biased(self) -> bool:
        return self.p is not None and self.p < LEVEL


@dataclass
class Outcome:
    sentence: str
    winner: Arm | None = None


class Results:
    def __init__(self, study: Study) -> None:
        self.study, self.arms, self.voters = study, list(study.arms.all()), voters_of(study)
        self.attentive = [voter for voter in self.voters if voter.attentive]
        self.failed = len(self.voters) - len(self.attentive)

    @cached_property
    def everyone(self) -> Table:
        return self._table("Everyone", self.voters)

    @cached_property
    def tables(self) -> list[Table]:
        """With and, if any failed an attention trial, without those who did."""
        if not self.failed:
            return [self.everyone]
        title = f"Without the {self.failed} who failed an attention trial"
        return [self.everyone, self._table(title, self.attentive)]

    @cached_property
    def by_liking(self) -> list[Table]:
        tables = (
            self._table(label, [voter for voter in self.voters if voter.liking == answer])
            for answer, label in Participant.Liking.choices
        )
        return [table for table in tables if table.panel]

    @cached_property
    def positions(self) -> Positions:
        places = range(len(self.arms))
        counts = [
            Counter(vote[side] for voter in self.voters for vote in voter.places)
            for side in (MOST, LEAST)
        ]
        most, least = ([side[place] for place in places] for side in counts)
        tests = [p for p in map(votes.position_bias, (most, least)) if p is not None]
        p = min(1, 2 * min(tests)) if tests else None  # Bonferroni, for the two tests.
        return Positions(list(zip(LETTERS, most, least, strict=False)), p)

    @cached_property
    def judges(self) -> Table:
        """Those on whom the outcome rests. Later ballots cannot change it."""
        return self._table("Planned", planned(self.study, self.attentive))

    @cached_property
    def outcome(self) -> Outcome:
        if waiting := progress_sentence(self.study):
            return Outcome(waiting)
        if (found := votes.winner(self.judges.panel, len(self.arms))) is None:
            return Outcome("No method is clearly ahead: chance could explain the leader's margin.")
        best, rival, (ahead, decided, p) = self.arms[found[0]], self.arms[found[1]], found[2]
        return Outcome(
            f"{best} won: of the {decided} participants with a preference, {ahead} put it above "
            f"its closest rival, {rival} (p = {p:.2g}).",
            best,
        )

    def _table(self, title: str, voters: list[Voter]) -> Table:
        return Table(title, self.arms, [voter.votes for voter in voters if voter.votes])
