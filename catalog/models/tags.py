"""Tags, and how much each weighs on an item."""

from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Coalesce

from catalog import names
from catalog.models.items import Item
from catalog.models.listeners import Listener

FULL_WEIGHT = 20
TAG_LENGTH = 255
_WEIGHT_RANGE = [MinValueValidator(0), MaxValueValidator(FULL_WEIGHT)]


class Tag(models.Model):
    name = models.CharField(max_length=TAG_LENGTH)
    key = models.TextField(unique=True, editable=False)
    search_key = models.TextField(editable=False)
    kind = models.CharField(max_length=50, blank=True, help_text="Such as genre or instrument.")
    ignored = models.BooleanField(default=False, help_text="Kept, but neither shown nor scored.")
    merged_into = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        editable=False,
        related_name="aliases",
        help_text="Set on an alias, which no item carries. It never points to another alias.",
    )

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name = names.tidy(self.name)
        self.key, self.search_key = names.tag_key(self.name), names.search_key(self.name)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return f"/tags/{self.pk}/"

    def clean(self) -> None:
        other = Tag.objects.filter(key=names.tag_key(self.name)).first()
        if other and self.pk != (other.merged_into_id or other.pk):
            raise ValidationError({"name": f"This is a spelling of the tag “{other}”."})


class TagWeightQuerySet(models.QuerySet["TagWeight"]):
    def counted(self) -> Self:
        """The weights that are shown and scored."""
        return self.filter(weight__gt=0, tag__ignored=False)


class TagWeight(models.Model):
    """A tag on an item. Each origin has its own column, so that no import undoes an edit."""

    id = models.BigAutoField(primary_key=True)
    item = models.ForeignKey(Item, models.CASCADE, related_name="tag_weights", db_index=False)
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="weights")
    edited = models.FloatField(
        null=True, blank=True, validators=_WEIGHT_RANGE, help_text="An editor's weight; 0 removes."
    )
    imported = models.FloatField(null=True, blank=True, validators=_WEIGHT_RANGE)
    votes = models.PositiveIntegerField(
        null=True, blank=True, help_text="The count that the imported weight was made from."
    )
    derived = models.FloatField(
        null=True, editable=False, help_text="On an album, the mean over its tagged songs."
    )
    weight = models.GeneratedField(
        expression=Coalesce("edited", "imported", "derived"),
        output_field=models.FloatField(null=True),
        db_persist=True,
    )

    objects = TagWeightQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "tag"], name="one_weight_per_tag")]

    def __str__(self) -> str:
        return f"{self.tag} on {self.item}"


class TagVote(models.Model):
    """Who gave a tag, where that is known, so that evaluation can hide a listener's votes."""

    id = models.BigAutoField(primary_key=True)
    item = models.ForeignKey(Item, models.CASCADE, related_name="tag_votes", db_index=False)
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="votes")
    listener = models.ForeignKey(Listener, models.CASCADE, related_name="tag_votes")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "tag", "listener"], name="one_vote_per_tag")
        ]

    def __str__(self) -> str:
        return f"{self.listener}: {self.tag} on {self.item}"
