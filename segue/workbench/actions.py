"""Actions on many albums, songs or tags at once. Each is one edit in the history."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse

from catalog import hiding, names, tagging
from catalog.admin.deleting import counted
from catalog.bulk import batches
from catalog.models import Item, Tag, TagWeight
from catalog.models.tags import FULL_WEIGHT, TAG_LENGTH
from segue.workbench.history import RecordedAdmin, named
from segue.workbench.journal import Recording


class AddTagForm(forms.Form):
    tag = forms.CharField(max_length=TAG_LENGTH)
    weight = forms.FloatField(
        min_value=0.5,
        max_value=FULL_WEIGHT,
        initial=FULL_WEIGHT,
        help_text=f"Up to {FULL_WEIGHT}. It replaces the weight on any that have the tag already.",
    )


class RemoveTagForm(forms.Form):
    tag = forms.CharField(max_length=TAG_LENGTH)

    def clean_tag(self) -> Tag:
        name = self.cleaned_data["tag"]
        if not Tag.objects.filter(key=names.tag_key(name)).exists():
            raise forms.ValidationError(f"There is no tag “{name}”.")
        return tagging.tag_named(name)


@contextmanager
def _on_all(
    model_admin: RecordedAdmin, request: HttpRequest, rows: QuerySet[Any], verb: str
) -> Iterator[tuple[Recording, list[int]]]:
    ids = list(rows.values_list("pk", flat=True))
    what, details = named(rows, len(ids))
    with model_admin.record(request, f"{verb} {what}", ids) as record:
        record.details = details
        yield record, ids
    model_admin.message_user(request, f"{record.summary}.", "success")


def _set_weight(record: Recording, ids: list[int], tag: Tag, weight: float) -> None:
    for batch in batches(ids):
        record.watch(TagWeight.objects.filter(item__in=batch, tag=tag), "edited")
    tagging.edit_weights(ids, {tag.pk: weight})


def _posted(request: HttpRequest) -> Any:
    return request.POST if "confirmed" in request.POST else None


@admin.action(permissions=["change"], description="Add a tag…")
def add_tag(
    model_admin: RecordedAdmin, request: HttpRequest, items: QuerySet[Item]
) -> HttpResponse | None:
    form = AddTagForm(_posted(request))
    if not form.is_valid():
        title = f"Add a tag to {counted(items.count(), items.model)}"
        return model_admin.ask(request, title, "tag", form=form, verb="Add the tag")
    tag, weight = tagging.tag_named(form.cleaned_data["tag"]), form.cleaned_data["weight"]
    with _on_all(model_admin, request, items, f"Added “{tag}” at {weight:g} to") as (record, ids):
        _set_weight(record, ids, tag, weight)
    return None


@admin.action(permissions=["change"], description="Remove a tag…")
def remove_tag(
    model_admin: RecordedAdmin, request: HttpRequest, items: QuerySet[Item]
) -> HttpResponse | None:
    form = RemoveTagForm(_posted(request))
    if not form.is_valid():
        title = f"Remove a tag from {counted(items.count(), items.model)}"
        return model_admin.ask(request, title, "tag", form=form, verb="Remove the tag", known=True)
    tag = form.cleaned_data["tag"]
    tagged = items.filter(Exists(tag.weights.filter(item=OuterRef("pk"), weight__gt=0)))
    with _on_all(model_admin, request, tagged, f"Removed “{tag}” from") as (record, ids):
        _set_weight(record, ids, tag, 0)
    return None


def _hiding(name: str, description: str, verb: str, hidden: bool) -> Any:
    def action(model_admin: RecordedAdmin, request: HttpRequest, items: QuerySet[Item]) -> None:
        with _on_all(model_admin, request, items.exclude(hidden=hidden), verb) as (record, ids):
            for batch in batches(ids):
                record.watch(Item.objects.filter(pk__in=batch), "hidden", "edited_fields")
            hiding.set_hidden(ids, hidden)

    action.__name__ = name
    return admin.action(action, permissions=["change"], description=description)


def _ignoring(name: str, description: str, verb: str, ignored: bool) -> Any:
    def action(model_admin: RecordedAdmin, request: HttpRequest, tags: QuerySet[Tag]) -> None:
        with _on_all(model_admin, request, tags.exclude(ignored=ignored), verb) as (record, ids):
            for batch in batches(ids):
                record.watch(Tag.objects.filter(pk__in=batch), "ignored")
            tagging.set_ignored(ids, ignored)

    action.__name__ = name
    return admin.action(action, permissions=["change"], description=description)


hide = _hiding("hide", "Hide", "Hid", True)
show = _hiding("show", "Show again", "Put back", False)
ignore = _ignoring("ignore", "Ignore", "Ignored", True)
heed = _ignoring("heed", "Use again", "Stopped ignoring", False)
