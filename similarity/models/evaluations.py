"""Comparisons of methods on the owner's own data."""

from django.core.validators import MinValueValidator
from django.db import models

from catalog.models import Job, Tag
from similarity.models.methods import Method

MOST_ITEMS = 10_000
SMALLEST_SAMPLE = 100


class Evaluation(Job):
    performer = "similarity.evaluation.running.evaluate"

    methods = models.ManyToManyField(
        Method, blank=True, related_name="+", help_text="With none, those of the daily run."
    )
    most_items = models.PositiveIntegerField(
        "sample",
        default=MOST_ITEMS,
        validators=[MinValueValidator(SMALLEST_SAMPLE)],
        help_text="A larger catalogue is sampled down to this many items, by whole artists.",
    )
    split = models.PositiveSmallIntegerField(
        default=0, help_text="Another number deals the listeners into other folds."
    )
    tag = models.ForeignKey(
        Tag,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Draw the paper’s figures from the items with this tag.",
    )
    most_rated = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(2)],
        help_text="Draw the paper’s figures from this many of the most-rated items.",
    )
    findings = models.JSONField(default=dict, editable=False)

    def __str__(self) -> str:
        return f"Evaluation {self.pk}"

    @property
    def narrowing(self) -> str:
        """What the figures were narrowed to, as a sentence."""
        most = f"the {self.most_rated:,} most rated" if self.most_rated else "those"
        tagged = f" with the tag “{self.tag}”" if self.tag else ""
        return f"Narrowed to {most}{tagged}." if self.most_rated or self.tag else ""
