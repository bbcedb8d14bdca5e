"""The answers that count, by participant, and whether enough of them are in."""

from dataclasses import dataclass, field
from datetime import datetime

from listening.models import Ballot, Study


@dataclass
class Voter:
    liking: str
    finished_at: datetime | None
    attentive: bool = True
    votes: list[tuple[int, int]] = field(default_factory=list)  # The most and the least, by arm.
    places: list[tuple[int, int]] = field(default_factory=list)  # The same, by place on the page.
    stars: list[int] = field(default_factory=list)


def voters_of(study: Study) -> list[Voter]:
    ballots = Ballot.objects.filter(
        trial__participant__study=study, trial__participant__rehearsal=False
    )
    rows = ballots.order_by("trial").values_list(
        "trial__participant",
        "trial__participant__liking",
        "trial__participant__finished_at",
        "trial__query__attention",
        "trial__order",
        "most",
        "least",
        "stars",
    )
    voters: dict[int, Voter] = {}
    for pk, liking, finished_at, attention, order, most, least, stars in rows:
        voter = voters.setdefault(pk, Voter(liking, finished_at))
        if attention:
            voter.attentive &= most == 0
        elif stars is not None:
            voter.stars.append(stars)
        elif most is not None and least is not None:
            voter.votes.append((most, least))
            voter.places.append((order.index(most), order.index(least)))
    return list(voters.values())


def planned(study: Study, voters: list[Voter]) -> list[Voter]:
    """Those who had finished when the wanted number was reached."""
    filled = study.filled_at
    return [each for each in voters if filled and each.finished_at and each.finished_at <= filled]


def finished_count(study: Study) -> int:
    return study.participants.filter(rehearsal=False, finished_at__isnull=False).count()


def progress_sentence(study: Study) -> str:
    """Why there is no conclusion, or nothing once there may be one.

    Testing after every ballot, and stopping at the first success, finds winners that are not there.
    """
    if study.filled_at:
        return ""
    count = f"{finished_count(study)} of the {study.participants_wanted} planned participants"
    if study.state == Study.State.CLOSED:
        return f"No conclusion is drawn, since the study closed with {count}."
    return f"It is too early for a conclusion, with {count} finished."
