"""The workbench's own tables: the history of edits."""

from django.db import models
from django.utils import timezone


class Edit(models.Model):
    """Something that an editor did, with what it takes to undo it."""

    at = models.DateTimeField("when", default=timezone.now)
    by = models.CharField("who", max_length=150, help_text="A name, which outlives its account.")
    summary = models.TextField("what")
    details = models.JSONField(default=list, help_text="A line for each change.")
    permission = models.CharField(max_length=100, help_text="What it took, and an undo takes.")
    changes = models.JSONField(default=dict, help_text="By model: each row's key, before, after.")
    undoable = models.BooleanField(default=False)
    undone_at = models.DateTimeField(null=True, blank=True)
    undone_by = models.CharField(max_length=150, blank=True)

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.summary


class Subject(models.Model):
    """A row in whose history an edit appears."""

    id = models.BigAutoField(primary_key=True)
    edit = models.ForeignKey(Edit, models.CASCADE, related_name="subjects")
    name = models.CharField(max_length=100, db_index=True, help_text="Such as catalog.item:7.")

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def name_of(model: type[models.Model], pk: object) -> str:
        return f"{(model._meta.concrete_model or model)._meta.label_lower}:{pk}"
