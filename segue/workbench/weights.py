"""The tag editor's rows, and the unsaved changes that it posts."""

import json
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from catalog import names, tagging
from catalog.admin.conflicts import CarefulForm, clash
from catalog.models import Tag, TagWeight
from catalog.models.tags import FULL_WEIGHT, TAG_LENGTH

MOST_CHANGES = 1000


@dataclass(frozen=True)
class TagChange:
    name: str
    tag: Tag | None  # None for a new name.
    weight: float | None  # None resets the tag, and 0 removes it.
    was: float | None  # The editor's weight when the page was loaded.


class _ChangeForm(forms.Form):
    name = forms.CharField(label="A tag's name", max_length=TAG_LENGTH)
    weight = forms.FloatField(label="A weight", min_value=0, max_value=FULL_WEIGHT, required=False)
    was = forms.FloatField(label="An earlier weight", required=False)


def weight_rows(item_id: int | None) -> list[TagWeight]:
    """The heaviest first. Removed and ignored tags come last."""
    rows = TagWeight.objects.filter(item=item_id).select_related("tag") if item_id else []
    return sorted(rows, key=lambda row: (row.tag.ignored, -row.weight, row.tag.search_key))


def read_changes(posted: str) -> list[TagChange]:
    """Parse a JSON list of `{name, weight, was}`. Spellings and aliases find their tag."""
    try:
        rows = json.loads(posted or "[]")
        json.dumps(rows, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
        parsed = [
            _ChangeForm({key: str(v) for key, v in row.items() if v is not None}) for row in rows
        ]
    except (AttributeError, RecursionError, TypeError, ValueError) as error:
        raise ValidationError("The changes to the tags could not be read.") from error
    if len(parsed) > MOST_CHANGES:
        raise ValidationError(f"Change at most {MOST_CHANGES:,} tags at a time.")
    for form in parsed:
        for name, errors in form.errors.items():
            raise ValidationError(f"{form[name].label}: {errors[0]}")
    by_key = {names.tag_key(form.cleaned_data["name"]): form.cleaned_data for form in parsed}
    known = Tag.objects.filter(key__in=by_key).select_related("merged_into")
    tags = {tag.key: tag.merged_into or tag for tag in known}
    return [TagChange(tag=tags.get(key), **values) for key, values in by_key.items()]


def weights_with(rows: list[TagWeight], changes: list[TagChange]) -> dict[int, float]:
    """The weights that would count, by tag id. A new tag has an id below zero."""
    weights = {row.tag_id: row.weight for row in rows if not row.tag.ignored}
    unedited = {row.tag_id: row.derived if row.imported is None else row.imported for row in rows}
    for place, change in enumerate(changes, 1):
        if not (change.tag and change.tag.ignored):
            pk = change.tag.pk if change.tag else -place
            weights[pk] = unedited.get(pk) if change.weight is None else change.weight
    return {pk: weight for pk, weight in weights.items() if weight}


def save_changes(item_id: int, changes: list[TagChange]) -> None:
    weights = {
        (change.tag or tagging.tag_named(change.name)).pk: change.weight
        for change in changes
        if change.tag or change.weight
    }
    if weights:
        tagging.edit_weights([item_id], weights)


def describe(rows: list[TagWeight], changes: list[TagChange]) -> list[str]:
    before = {row.tag: row.weight for row in rows}
    lines = []
    for change in changes:
        old = before.get(change.tag) if change.tag else None
        start = f"{old:.3g} → " if old else "added at " if change.weight else ""
        lines.append(f"{change.tag or change.name}: {start}{_in_words(change.weight)}")
    return lines


def _in_words(weight: float | None) -> str:
    return "reset" if weight is None else f"{weight:.3g}" if weight else "removed"


class TaggedForm(CarefulForm):
    """An album's or a song's form, with the tag editor's changes in `tag_changes`."""

    changes: list[TagChange]

    def clean(self) -> Any:
        self.changes = read_changes(self.data.get("tag_changes", ""))
        stored = {row.tag: row.edited for row in weight_rows(self.instance.pk)}
        for change in self.changes:
            now = stored.get(change.tag) if change.tag else None
            if now not in (change.was, change.weight):
                self.add_error(None, clash(_in_words(now), f"the tag “{change.tag}”"))
        return super().clean()
