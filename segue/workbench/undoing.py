"""Undoing an edit: all of it, or nothing if that would overwrite a later change."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import CASCADE, Model
from django.utils import timezone

from catalog import tagging
from catalog.bulk import batches
from catalog.models import (
    Artist,
    AudioFile,
    Input,
    Item,
    OutsideId,
    Play,
    Rating,
    Revision,
    Tag,
    TagVote,
    TagWeight,
)
from segue.models import Edit
from segue.workbench.journal import Key, Values, key_columns, read

INPUTS: dict[type[Model], Input] = {
    **dict.fromkeys([Artist, Item, OutsideId], Input.ITEMS),
    **dict.fromkeys([Tag, TagVote, TagWeight], Input.TAGS),
    **dict.fromkeys([Rating, Play], Input.RATINGS),
    AudioFile: Input.AUDIO,
}
MERGEABLE = (Artist, Item, Tag)


class UndoError(Exception):
    """Says why an edit cannot be undone."""


class Change(NamedTuple):
    key: Key
    before: Values | None  # None for a row that the edit added,
    after: Values | None  # and for one that it deleted.


@transaction.atomic
def undo(edit_id: int, by: str) -> None:
    edit = Edit.objects.select_for_update().get(pk=edit_id)
    if edit.undone_at:
        raise UndoError(f"{edit.undone_by} has undone it already.")
    if not edit.undoable:
        raise UndoError("That kind of edit cannot be undone.")
    tables = {
        apps.get_model(label): [Change(tuple(key), *sides) for key, *sides in rows]
        for label, rows in edit.changes.items()
    }
    tables = {model: _surviving(model, changes) for model, changes in tables.items()}
    plans = [_Plan(model, changes) for model, changes in tables.items()]
    if not any(plans):
        raise UndoError("What it changed has been deleted since.")
    try:
        for plan in plans:
            plan.carry_out()
    except IntegrityError as error:
        raise UndoError("Something else has taken its old name, id or place since.") from error
    for model, changes in tables.items():
        _refuse_merged(model, changes)
    _settle(tables)
    Edit.objects.filter(pk=edit_id).update(undone_at=timezone.now(), undone_by=by)


def _references(model: type[Model], changes: list[Change]) -> dict[Any, dict[Key, Any]]:
    """For each foreign key, the ids to which restored rows would point."""
    keys = key_columns(model)
    rows = {c.key: dict(zip(keys, c.key, strict=True)) | c.before for c in changes if c.before}
    return {
        field: {key: row[field.attname] for key, row in rows.items() if row.get(field.attname)}
        for field in model._meta.concrete_fields
        if field.is_relation
    }


def _surviving(model: type[Model], changes: list[Change]) -> list[Change]:
    """Leave out the rows that would have gone anyway, with something that was deleted since."""
    gone = set()
    for field, targets in _references(model, changes).items():
        missing = set(targets.values())
        for batch in batches(set(missing)):
            found = field.related_model._base_manager.filter(pk__in=batch)
            missing.difference_update(found.values_list("pk", flat=True))
        if missing and (field.remote_field.on_delete is not CASCADE or field.name == "merged_into"):
            raise UndoError(f"The {field.related_model._meta.verbose_name} it had is deleted.")
        gone |= {key for key, target in targets.items() if target in missing}
    return [change for change in changes if change.key not in gone]


def _current(model: type[Model], changes: list[Change]) -> dict[Key, Values]:
    columns = {column for change in changes for column in change.after or change.before or ()}
    current: dict[Key, Values] = {}
    for batch in batches(changes, 5000):
        rows = model._base_manager.select_for_update(no_key=True)
        for place, column in enumerate(key_columns(model)):
            rows = rows.filter(**{f"{column}__in": {change.key[place] for change in batch}})
        current |= read(rows, columns)
    return current


class _Plan:
    """How to give one model's rows their old values. Making it refuses what has changed since."""

    def __init__(self, model: type[Model], changes: list[Change]) -> None:
        self.model = model
        self.added: list[Any] = []
        self.deleted: list[Model] = []
        self.updated: dict[str, list[Key]] = defaultdict(list)  # By their old values, as JSON.
        current, keys = _current(model, changes), key_columns(model)
        for key, before, after in changes:
            now = current.get(key)
            if now is None and model is TagWeight:
                now = dict.fromkeys(after or ())
            if after is None:
                self.deleted.append(model(**dict(zip(keys, key, strict=True)), **before or {}))
            elif now is None:
                continue
            elif any(now[name] != after[name] for name in after.keys() - {"edited_fields"}):
                raise UndoError(f"{_called(model, key)} has changed since. Undo that change first.")
            elif before is None:
                self.added.append(key[0])
            else:
                self.updated[json.dumps(_reverted(now, before, after))].append(key)

    def __bool__(self) -> bool:
        return bool(self.added or self.deleted or self.updated)

    def carry_out(self) -> None:
        for batch in batches(self.added):
            self.model._base_manager.filter(pk__in=batch).delete()
        if self.model is Tag:
            renamed = (keys for values, keys in self.updated.items() if "key" in json.loads(values))
            tagging.free_keys([pk for keys in renamed for (pk,) in keys])
        for values, keys in self.updated.items():
            _update(self.model, keys, json.loads(values))
        self.model._base_manager.bulk_create(self.deleted, batch_size=1000)


def _reverted(now: Values, before: Values, after: Values) -> Values:
    """The old values. Fields that later edits have claimed from imports stay claimed."""
    if "edited_fields" not in before:
        return before
    claimed = set(after["edited_fields"]) - set(before["edited_fields"])
    return before | {"edited_fields": sorted(set(now["edited_fields"]) - claimed)}


def _update(model: type[Model], keys: list[Key], values: Values) -> None:
    if model is TagWeight:
        rows = (TagWeight(item_id=item, tag_id=tag, **values) for item, tag in keys)
        TagWeight.objects.bulk_create(
            rows,
            1000,
            update_conflicts=True,
            unique_fields=["item", "tag"],
            update_fields=list(values),
        )
        return
    for batch in batches(key for (key,) in keys):
        model._base_manager.filter(pk__in=batch).update(**values)


def _called(model: type[Model], key: Key) -> str:
    if model is TagWeight:
        return f"The weight of “{Tag.objects.get(pk=key[1])}” on “{Item.objects.get(pk=key[0])}”"
    return f"“{model._base_manager.get(pk=key[0])}”"


def _refuse_merged(model: type[Model], changes: list[Change]) -> None:
    """Nothing may be restored on, or point to, a row that has been merged away since."""
    ids = [(f.related_model, [*pks.values()]) for f, pks in _references(model, changes).items()]
    if model in MERGEABLE:
        visible = {"hidden", "name", "title", "ignored"}
        ids.append((model, [c.key[0] for c in changes if visible & set(c.before or ())]))
    # An alias that traded names with its tag was one already.
    renamed = [c.key[0] for c in changes if model is Tag and "name" in (c.before or ())]
    for target, pks in ids:
        for batch in batches(set(pks)) if target in MERGEABLE else ():
            merged = target.objects.filter(pk__in=batch, merged_into__isnull=False)
            if row := merged.exclude(merged_into__in=renamed).first():
                raise UndoError(f"“{row}” has been merged since. Undo the merge first.")


def _settle(tables: dict[type[Model], list[Change]]) -> None:
    """What every write owes: derived weights in step, and new revisions."""
    items = {change.key[0] for change in tables.get(TagWeight, [])}
    for (pk,), before, after in tables.get(Item, []):
        if before and after and {"album_id", "hidden"} & set(before):
            items |= {pk, before.get("album_id"), after.get("album_id")} - {None}
    tags = [c.key[0] for c in tables.get(Tag, []) if c.before and "ignored" in c.before]
    if items := items | tagging.songs_tagged(tags):
        tagging.tags_changed(items, by_hand=Tag not in tables)
    for changed in sorted({INPUTS[model] for model in tables if model in INPUTS}):
        Revision.bump(changed)
