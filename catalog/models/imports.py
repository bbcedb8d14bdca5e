"""Uploads, and what imports remember from one to the next."""

from django.conf import settings
from django.db import models

from catalog.models.items import ID_LENGTH, Item
from catalog.models.jobs import Job
from catalog.models.tags import Tag


class Upload(Job):
    """Files sent through the admin. They are deleted once read, and only the report is kept."""

    performer = "catalog.importing.uploads.perform"

    files = models.JSONField(
        default=list, help_text="Each file's own name and its name in storage."
    )
    has_files = models.BooleanField(default=True)
    options = models.JSONField(default=dict)
    outcome = models.JSONField(default=dict, help_text="The report.")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name="by"
    )

    class Meta:
        verbose_name = "import"

    def __str__(self) -> str:
        return ", ".join(name for name, _ in self.files)


class TagId(models.Model):
    """The owner's id for a tag. Spellings of one tag may each have their own."""

    value = models.CharField(max_length=ID_LENGTH, unique=True)
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="ids")

    def __str__(self) -> str:
        return self.value


class Withdrawal(models.Model):
    """Marks an item that a sync hid, so that it is shown again when the files have it again."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.item)
