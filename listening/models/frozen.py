"""What a study shows, copied out of the catalogue so that nothing done there can change it."""

from django.db import models

from catalog.models import Job
from listening.models.studies import Study
from similarity.models import Method


class Preparation(Job):
    """Freezing a study's lists and copying its clips."""

    performer = "listening.preparing.freezing.prepare"

    study = models.OneToOneField(Study, models.CASCADE, related_name="preparation")
    opens = models.BooleanField(default=False, help_text="Whether the study then opens.")

    def __str__(self) -> str:
        return f"Preparing “{self.study}”"


class Arm(models.Model):
    """One of the things compared: a method as it was at preparation, or chance."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="arms")
    index = models.PositiveSmallIntegerField()
    method = models.ForeignKey(Method, models.SET_NULL, null=True, related_name="+")
    slug = models.SlugField()
    name = models.CharField(max_length=100)
    origin = models.JSONField(
        default=dict, help_text="The recipe, run and input revisions. Empty for the random list."
    )

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint(fields=["study", "index"], name="one_arm_per_index")]

    def __str__(self) -> str:
        return self.name


class Stimulus(models.Model):
    """A copy of an album or a song."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="stimuli")
    key = models.TextField("exported id")
    title = models.TextField()
    artist = models.TextField(blank=True)
    license = models.TextField("licence", blank=True)
    credit = models.TextField(blank=True)
    url = models.TextField("address", blank=True)
    clip = models.CharField(max_length=100, blank=True, help_text="Its name in storage.")

    class Meta:
        verbose_name_plural = "stimuli"

    def __str__(self) -> str:
        return self.title


class Query(models.Model):
    """The named item of a trial, and each arm's list for it. A survey's queries have no lists."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="queries")
    stimulus = models.ForeignKey(Stimulus, models.DO_NOTHING, related_name="+")
    lists = models.JSONField(default=list, help_text="Ids of stimuli, a list for each arm.")
    attention = models.BooleanField(
        default=False, help_text="List 0 is the query itself, and the others are random."
    )

    class Meta:
        verbose_name_plural = "queries"

    def __str__(self) -> str:
        return str(self.stimulus)
