"""Participants, the trials that they are dealt, and what they heard and answered."""

import hmac
import secrets
from collections.abc import Iterator
from typing import NamedTuple

from django.db import models
from django.utils import timezone

from listening.models.frozen import Query
from listening.models.studies import Study

LETTERS = "ABCDE"
STARS = range(1, 6)
_CODE_LETTERS = "ACDEFHJKMNPRTUVWXY3479"  # None is easily misread as another.


def new_secret() -> str:
    return secrets.token_hex(16)


def new_completion_code() -> str:
    return "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(2))


class Participant(models.Model):
    class Liking(models.TextChoices):
        YES = "yes"
        NO = "no"
        UNSURE = "unsure", "Not sure"

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    token = models.CharField(max_length=64, unique=True, editable=False)
    seat = models.PositiveIntegerField(help_text="It decides the queries and the lists' places.")
    rehearsal = models.BooleanField(default=False, help_text="An editor's try. It never counts.")
    liking = models.CharField("likes the music", max_length=6, choices=Liking)
    completion_code = models.CharField(max_length=9, default=new_completion_code)
    joined_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "rehearsal", "seat"], name="one_per_seat")
        ]

    def __str__(self) -> str:
        return f"Participant {self.pk}"

    def next_trial(self) -> "Trial | None":
        waiting = self.trials.filter(ballot=None).select_related("query__stimulus")
        return waiting.order_by("number").first()


class Slot(NamedTuple):
    """A button of a trial."""

    name: str  # "query", or a list's letter and a rank, such as "B3".
    group: str  # "query", or the letter.
    stimulus: int


class Trial(models.Model):
    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="trials", db_index=False
    )
    number = models.PositiveSmallIntegerField(help_text="From 1.")
    # A query goes only with its whole study, and the trial then goes with its participant.
    query = models.ForeignKey(Query, models.DO_NOTHING, related_name="trials")
    order = models.JSONField(help_text="The index of the arm in each place, from the first.")
    secret = models.CharField(max_length=32, default=new_secret, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "number"], name="one_trial_per_number")
        ]

    def __str__(self) -> str:
        return f"Trial {self.number} of participant {self.participant_id}"

    @property
    def letters(self) -> str:
        return LETTERS[: len(self.order)]

    def slots(self) -> Iterator[Slot]:
        yield Slot("query", "query", self.query.stimulus_id)
        for letter, arm in zip(self.letters, self.order, strict=True):
            for rank, stimulus in enumerate(self.query.lists[arm], 1):
                yield Slot(f"{letter}{rank}", letter, stimulus)

    def address(self, name: str = "ballot") -> str:
        """A name for the ballot or a slot that tells nothing, and means nothing in other trials."""
        return hmac.digest(self.secret.encode(), name.encode(), "sha256")[:12].hex()

    def slot_at(self, address: str) -> Slot | None:
        return next((slot for slot in self.slots() if self.address(slot.name) == address), None)


class Hearing(models.Model):
    """A clip that was sent to the participant, and how long it played."""

    id = models.BigAutoField(primary_key=True)
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="hearings", db_index=False)
    slot = models.CharField(max_length=5)
    sent_at = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trial", "slot"], name="one_hearing")]

    def __str__(self) -> str:
        return f"{self.slot} in trial {self.trial_id}"


class Ballot(models.Model):
    """The indices of the most and the least similar arm or, in a survey, a number of stars."""

    trial = models.OneToOneField(Trial, models.CASCADE, primary_key=True)
    most = models.PositiveSmallIntegerField(null=True)
    least = models.PositiveSmallIntegerField(null=True)
    stars = models.PositiveSmallIntegerField(null=True)
    cast_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(most=models.F("least")), name="most_is_not_least"
            )
        ]

    def __str__(self) -> str:
        return f"Ballot of trial {self.trial_id}"
