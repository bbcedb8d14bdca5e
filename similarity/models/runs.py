"""Runs, their shards, and the lists that they produce."""

import numpy as np
from django.db import models

from catalog.models import Item, Job
from similarity.engine.algorithms import ALGORITHMS, Algorithm
from similarity.models.methods import Method

LIST_LENGTH = 50
FIRST_PLACES = 10
"""How much of a list a page shows, and so how much counts towards coverage."""

EXACT_ENTRY = np.dtype([("id", "<i4"), ("score", "<f4")])
SHOWN_ENTRY = np.dtype([("id", "<i4"), ("score", "<f4"), ("fans", "<i4")])


class Run(Job):
    """One computation of a method's lists. As a job, it takes the snapshot and queues shards."""

    performer = "similarity.computing.prepare_run"
    shared = True

    method = models.ForeignKey(Method, models.CASCADE, related_name="runs")
    recipe = models.JSONField(help_text="The method's algorithm, level and parameters.")
    revisions = models.JSONField(default=dict, help_text="The revisions of the inputs it read.")
    snapshot = models.CharField(max_length=100, blank=True, help_text="Its arrays in storage.")
    item_count = models.PositiveIntegerField("items", default=0)
    list_count = models.PositiveIntegerField("lists", default=0)
    coverage = models.FloatField(
        default=0, help_text="The share of items among the first ten shown for any other."
    )

    inline = False
    """Set by a command that drains the shards itself, so that no message is sent."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "method", condition=models.Q(state__in=Job.UNFINISHED), name="one_run_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Run {self.pk} of {self.method.slug}"

    @property
    def engine(self) -> Algorithm:
        return ALGORITHMS[self.recipe["algorithm"]]


class Shard(Job):
    """A range of a run's source rows. Shards are removed when their run ends."""

    performer = "similarity.computing.compute_shard"
    task = "similarity.tasks.compute_shards"
    shared = True

    run = models.ForeignKey(Run, models.CASCADE, related_name="shards")
    start = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    listed = models.BinaryField(default=b"", help_text="The rows among its first ten, as int32.")

    def __str__(self) -> str:
        return f"Rows {self.start} to {self.stop} of run {self.run_id}"


class Neighbor(models.Model):
    """One item's lists in one run, packed. The row never changes."""

    id = models.BigAutoField(primary_key=True)
    run = models.ForeignKey(Run, models.CASCADE, related_name="neighbors", db_index=False)
    # An item may be deleted while a run is writing its list. Reading leaves such items out.
    source = models.ForeignKey(
        Item, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )
    exact = models.BinaryField(help_text="The plain ranking, as EXACT_ENTRY records.")
    shown = models.BinaryField(help_text="The best that may be shown, as SHOWN_ENTRY records.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "source"], name="one_list_per_run")]

    def __str__(self) -> str:
        return f"Lists of item {self.source_id} in run {self.run_id}"


class Unlisted(models.Model):
    """An album that is among nobody's first ten in a run, for editors' worklists."""

    id = models.BigAutoField(primary_key=True)
    run = models.ForeignKey(Run, models.CASCADE, related_name="unlisted")
    item = models.ForeignKey(
        Item, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )

    class Meta:
        verbose_name = "unlisted album"

    def __str__(self) -> str:
        return f"Item {self.item_id} in run {self.run_id}"


class Pulse(models.Model):
    """When a worker last ran the scheduler's tick. There is one row."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Tick at {self.at:%Y-%m-%d %H:%M:%S}"
