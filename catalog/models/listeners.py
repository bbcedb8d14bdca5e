"""Listeners, and what they rated and played."""

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from catalog.models.items import ID_LENGTH, Item

PLAYED = 70
"""What an item counts as when it was played but not rated, however often."""


class Listener(models.Model):
    """Someone whose taste is known. Few of them have an account."""

    external_id = models.CharField("owner's id", max_length=ID_LENGTH, unique=True)
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="listener"
    )

    def __str__(self) -> str:
        return self.external_id


class Rating(models.Model):
    """A listener's rating or plays of an item. With no value and no plays it counts for nothing."""

    id = models.BigAutoField(primary_key=True)
    # PostgreSQL would check each key by a trigger a row, which triples the cost of an import.
    # Django cascades deletes itself, and an import locks each batch's items and listeners.
    item = models.ForeignKey(
        Item, models.CASCADE, related_name="ratings", db_index=False, db_constraint=False
    )
    listener = models.ForeignKey(
        Listener, models.CASCADE, related_name="ratings", db_constraint=False
    )
    value = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text="From 0 to 100. It overrides plays.",
    )
    plays = models.PositiveIntegerField(default=0, db_default=0)
    edited = models.BooleanField(
        default=False,
        db_default=False,
        editable=False,
        help_text="The value was set or removed by hand, so imports leave it.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "listener"], name="one_rating_per_listener")
        ]

    def __str__(self) -> str:
        return f"{self.listener} on {self.item}"


class Play(models.Model):
    """A play with a time, kept so that an overlapping export does not count it again."""

    id = models.BigAutoField(primary_key=True)
    item = models.ForeignKey(Item, models.CASCADE, related_name="timed_plays")
    listener = models.ForeignKey(Listener, models.CASCADE, related_name="plays", db_index=False)
    played_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["listener", "item", "played_at"], name="one_play")
        ]

    def __str__(self) -> str:
        return f"{self.listener} played {self.item}"
