"""Methods, the places that they fill on the site, and editors' pins and blocks."""

from dataclasses import asdict, fields
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models

from catalog.models import Item, Kind
from similarity.engine.algorithms import ALGORITHMS, Algorithm
from similarity.engine.parameters import Parameters


def algorithm_choices() -> list[tuple[str, str]]:
    return [(name, algorithm.title) for name, algorithm in ALGORITHMS.items()]


class MethodQuerySet(models.QuerySet["Method"]):
    def scheduled(self) -> Self:
        """Those of the daily run, which always includes the ones on the site."""
        return self.filter(models.Q(daily=True) | models.Q(placements__isnull=False)).distinct()


class Method(models.Model):
    """An algorithm, a level and parameters."""

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    algorithm = models.CharField(max_length=30, choices=algorithm_choices)
    level = models.CharField(max_length=5, choices=Kind)
    params = models.JSONField("parameters", default=dict, blank=True)
    daily = models.BooleanField("in the daily run", default=True)
    current = models.OneToOneField(
        "Run", models.SET_NULL, null=True, editable=False, related_name="current_of"
    )
    previous = models.OneToOneField(
        "Run", models.SET_NULL, null=True, editable=False, related_name="previous_of"
    )
    checked_at = models.DateTimeField(
        null=True, editable=False, help_text="When the lists were last known to be up to date."
    )
    held_until = models.DateTimeField(
        null=True, editable=False, help_text="After a rollback, no run starts itself before this."
    )

    objects = MethodQuerySet.as_manager()

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.name

    @property
    def engine(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def parameters(self) -> Parameters:
        return self.engine.parameters(**self.params)

    @property
    def recipe(self) -> dict[str, object]:
        """All that decides a run's lists, apart from the catalogue."""
        return {"algorithm": self.algorithm, "level": self.level, "params": asdict(self.parameters)}

    def clean(self) -> None:
        if self.algorithm not in ALGORITHMS or not self.level:
            return  # The fields report this themselves.
        if self.level not in self.engine.levels:
            raise ValidationError({"level": f"{self.engine.title} cannot rank {self.level}s."})
        known = {parameter.name for parameter in fields(self.engine.parameters)}
        if not isinstance(self.params, dict) or set(self.params) - known:
            takes = ", ".join(sorted(known)) or "no parameters"
            raise ValidationError(f"{self.engine.title} takes {takes}.")
        try:
            self.engine.parameters(**self.params)
        except ValueError as error:
            raise ValidationError(str(error)) from error


class Place(models.TextChoices):
    SIMILAR_ALBUMS = "similar-albums", "Similar albums"
    RELATED_ALBUMS = "related-albums", "Related albums"
    SIMILAR_SONGS = "similar-songs", "Similar songs"

    @property
    def level(self) -> Kind:
        return Kind.SONG if self is Place.SIMILAR_SONGS else Kind.ALBUM


class Placement(models.Model):
    """Which method fills a place on the site."""

    place = models.CharField(max_length=20, choices=Place, primary_key=True)
    method = models.ForeignKey(Method, models.PROTECT, related_name="placements")

    def __str__(self) -> str:
        return self.get_place_display()

    def clean(self) -> None:
        if self.place in Place.values and self.method_id:
            level = Place(self.place).level
            if self.method.level != level:
                raise ValidationError({"method": f"{self} needs a method that ranks {level}s."})


class Override(models.Model):
    """An editor's pin or block. It applies when a list is read, so it outlives every run."""

    class Action(models.TextChoices):
        PIN = "pin"
        BLOCK = "block"

    source = models.ForeignKey(Item, models.CASCADE, related_name="overrides")
    target = models.ForeignKey(Item, models.CASCADE, related_name="+")
    action = models.CharField(max_length=5, choices=Action)
    place = models.CharField(
        max_length=20, choices=Place, blank=True, help_text="Leave it empty for every list."
    )

    class Meta:
        verbose_name = "pin or block"
        verbose_name_plural = "pins and blocks"
        constraints = [
            models.UniqueConstraint(fields=["source", "target", "place"], name="one_override")
        ]

    def __str__(self) -> str:
        return f"{self.get_action_display()} {self.target} on {self.source}"

    def clean(self) -> None:
        if not (self.source_id and self.target_id):
            return
        if self.source_id == self.target_id or self.source.kind != self.target.kind:
            raise ValidationError({"target": f"Choose another {self.source.kind}."})
        if self.place in Place.values and Place(self.place).level != self.source.kind:
            raise ValidationError({"place": f"That place does not list {self.source.kind}s."})
