"""A study's settings. They can be edited until it opens, and never after."""

import secrets
from typing import Any, ClassVar

from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.models import Item, Kind, Tag
from similarity.models import Method

FEWEST_ARMS, MOST_ARMS = 2, 5
MOST_QUERIES = 1000
CONSENT = """\
Taking part is voluntary. We record your answers, when you gave them, and how long you played \
each clip. We do not record your name or your network address. A cookie remembers your place.

The answers may be published, with nothing that identifies you. You can stop at any time, and \
withdraw to have your answers deleted."""


def new_code() -> str:
    return secrets.token_hex(6)


def new_seed() -> int:
    return secrets.randbits(53)  # All that JSON readers keep exactly.


def _between(low: int, high: int) -> list[BaseValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class StudyQuerySet(models.QuerySet["Study"]):
    def inviting(self) -> "StudyQuerySet":
        """The studies that the site should offer to its visitors."""
        return self.filter(listed=True, state=Study.State.OPEN, filled_at=None).order_by("-pk")


class Study(models.Model):
    class Design(models.TextChoices):
        PLAYLISTS = "playlists", "Blind playlist test"
        SURVEY = "survey", "Random-song survey"

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    only_design: ClassVar[Design | None] = None

    title = models.CharField(
        max_length=200, help_text="Participants see it, so it should name no method."
    )
    design = models.CharField(max_length=10, choices=Design, editable=False)
    state = models.CharField(max_length=6, choices=State, default=State.DRAFT, editable=False)
    code = models.CharField(max_length=12, unique=True, default=new_code, editable=False)
    seed = models.BigIntegerField(default=new_seed, editable=False)

    level = models.CharField("lists of", max_length=5, choices=Kind, default=Kind.SONG)
    methods = models.ManyToManyField(
        Method, blank=True, related_name="+", help_text="Two to five, counting the random list."
    )
    with_random = models.BooleanField("add a random list", default=True)
    list_length = models.PositiveSmallIntegerField(default=10, validators=_between(1, 20))
    same_artist = models.BooleanField(
        "keep the query's artist",
        default=False,
        help_text="A familiar voice can win a vote for a list that is otherwise no closer.",
    )
    varied = models.BooleanField(
        "vary the lists",
        default=True,
        help_text="As on the site: two per artist, two per album, and one version of a recording.",
    )
    curated = models.BooleanField("apply pins and blocks", default=True)

    pool_tag = models.ForeignKey(
        Tag, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="only this tag"
    )
    pool_size = models.PositiveIntegerField(
        "only the most rated",
        null=True,
        blank=True,
        validators=[MinValueValidator(2)],
        help_text="How many to keep, by their number of listeners. Leave it empty to keep all.",
    )
    chosen_queries = models.ManyToManyField(
        Item, blank=True, related_name="+", help_text="Leave it empty to sample from the pool."
    )
    query_count = models.PositiveSmallIntegerField(
        "queries to sample", default=20, validators=_between(1, MOST_QUERIES)
    )

    participants_wanted = models.PositiveIntegerField(
        default=30,
        validators=_between(1, 10_000),
        help_text="No conclusion is drawn until this many have finished.",
    )
    trial_count = models.PositiveSmallIntegerField(
        "trials per participant", default=5, validators=_between(1, 50)
    )
    attention_trials = models.PositiveSmallIntegerField(
        default=0,
        validators=_between(0, 5),
        help_text="Extra trials in which one list is the query itself, over and over.",
    )
    titles_shown = models.BooleanField(
        "show titles instead of playing clips",
        default=False,
        help_text="For a catalogue with no audio. The methods stay hidden.",
    )
    seconds_to_hear = models.PositiveSmallIntegerField(
        default=3,
        validators=_between(0, 30),
        help_text="How long a clip must play to count as heard. With 0, nobody has to listen.",
    )
    consent = models.TextField("consent text", default=CONSENT)
    liking_question = models.CharField(
        max_length=200,
        blank=True,
        help_text="A yes-or-no question. If empty, it asks whether they like the pool's music.",
    )
    listed = models.BooleanField(
        "invite the site's visitors",
        default=False,
        help_text="Otherwise only people who are given the link can find it.",
    )

    record = models.JSONField(
        default=dict, editable=False, help_text="What was true of the catalogue at preparation."
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    prepared_at = models.DateTimeField(null=True, editable=False)
    opened_at = models.DateTimeField(null=True, editable=False)
    filled_at = models.DateTimeField(
        null=True, editable=False, help_text="When the last of the wanted participants finished."
    )
    closed_at = models.DateTimeField(null=True, editable=False)

    objects = StudyQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.design = self.only_design or self.design
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("listening:study", args=[self.code])

    def get_admin_url(self) -> str:
        return reverse(f"admin:listening_{self.admin_name}_change", args=[self.pk])

    @property
    def admin_name(self) -> str:
        """The proxy model whose admin pages and permissions cover it."""
        return "survey" if self.is_survey else "playlisttest"

    @property
    def is_survey(self) -> bool:
        return self.design == self.Design.SURVEY

    @property
    def all_trials(self) -> int:
        return self.trial_count + self.attention_trials

    @property
    def must_listen(self) -> bool:
        return self.seconds_to_hear > 0 and not self.titles_shown

    @property
    def folder(self) -> str:
        """Where its copies of clips are in storage."""
        return f"studies/{self.code}"

    def lock(self) -> None:
        """Make others wait until this transaction ends, and read the study's state afresh."""
        self.refresh_from_db(
            fields=["state", "prepared_at", "filled_at"],
            from_queryset=Study.objects.select_for_update(no_key=True),
        )


class PlaylistTest(Study):
    only_design = Study.Design.PLAYLISTS

    class Meta:
        proxy = True
        verbose_name = "blind playlist test"


class Survey(Study):
    only_design = Study.Design.SURVEY

    class Meta:
        proxy = True
        verbose_name = "random-song survey"
