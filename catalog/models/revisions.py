"""Counters that say whether an input has changed since a run read it."""

from django.db import models, transaction
from django.utils import timezone


class Input(models.TextChoices):
    ITEMS = "items"
    TAGS = "tags"
    RATINGS = "ratings"
    AUDIO = "audio"


class Revision(models.Model):
    input = models.CharField(max_length=10, choices=Input, primary_key=True)
    number = models.BigIntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.input} {self.number}"

    @classmethod
    def bump(cls, changed: Input) -> int:
        """Record a change, and return its number.

        Every write calls this, last in its own transaction. Signals would miss bulk writes.
        """
        with transaction.atomic(savepoint=False):
            revision, _ = cls.objects.select_for_update().get_or_create(input=changed)
            revision.number += 1
            revision.changed_at = timezone.now()
            revision.save()
        return revision.number

    @classmethod
    def numbers(cls) -> dict[str, int]:
        return dict.fromkeys(Input.values, 0) | dict(cls.objects.values_list("input", "number"))
