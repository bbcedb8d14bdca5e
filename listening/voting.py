"""What a participant heard, and their ballots."""

from django.db import transaction
from django.db.models.functions import Greatest
from django.utils import timezone

from listening.joining import RefusedError, check_running
from listening.models import Ballot, Hearing, Participant, Study, Trial
from listening.models.trials import STARS, Slot


class InvalidBallotError(RefusedError):
    status = 400


def note_sent(trial: Trial, slot: Slot) -> None:
    if not trial.hearings.filter(slot=slot.name).exists():  # A player asks for many ranges.
        Hearing.objects.bulk_create([Hearing(trial=trial, slot=slot.name)], ignore_conflicts=True)


def note_played(trial: Trial, slot: Slot, seconds: float) -> float:
    """Record and return a clip's total playing time, which cannot exceed the time since sending."""
    hearings = trial.hearings.filter(slot=slot.name)
    if (hearing := hearings.first()) is None:
        return 0
    believed = round(min(seconds, (timezone.now() - hearing.sent_at).total_seconds()), 1)
    hearings.update(seconds=Greatest("seconds", believed))
    return max(hearing.seconds, believed)


def unheard(study: Study, trial: Trial) -> list[str]:
    """Which of the query and the lists still have to be played."""
    if not study.must_listen:
        return []
    enough = trial.hearings.filter(seconds__gte=study.seconds_to_hear)
    slots = set(enough.values_list("slot", flat=True))
    heard = {slot.group for slot in trial.slots() if slot.name in slots}
    return [group for group in ("query", *trial.letters) if group not in heard]


def vote(trial: Trial, most: str, least: str) -> None:
    """Cast a ballot by the lists' letters."""
    arms = dict(zip(trial.letters, trial.order, strict=True))
    if most not in arms or least not in arms:
        raise InvalidBallotError("Choose both the most and the least similar list.")
    if most == least:
        raise InvalidBallotError("The most and the least similar list must be different ones.")
    _cast(Ballot(trial=trial, most=arms[most], least=arms[least]))


def rate(trial: Trial, stars: str) -> None:
    if stars not in map(str, STARS):
        raise InvalidBallotError("Choose from one to five stars.")
    _cast(Ballot(trial=trial, stars=int(stars)))


@transaction.atomic
def _cast(ballot: Ballot) -> None:
    """The first ballot of a trial stands. The study's lock orders it with closing and leaving."""
    trial, participant = ballot.trial, ballot.trial.participant
    study = participant.study
    study.lock()
    check_running(study, participant.rehearsal)
    if not Trial.objects.filter(pk=trial.pk, ballot=None).exists():
        return
    if missing := unheard(study, trial):
        parts = [
            f"the {study.level}" if group == "query" else f"something from list {group}"
            for group in missing
        ]
        raise InvalidBallotError(f"Please listen to {', and '.join(parts)} first.")
    ballot.save(force_insert=True)
    if not participant.trials.filter(ballot=None).exists():
        _finish(study, participant)


def _finish(study: Study, participant: Participant) -> None:
    participant.finished_at = timezone.now()
    participant.save(update_fields=["finished_at"])
    finished = study.participants.filter(rehearsal=False, finished_at__isnull=False)
    if not study.filled_at and finished.count() >= study.participants_wanted:
        study.filled_at = participant.finished_at
        study.save(update_fields=["filled_at"])
