"""Finding the tag that a name or an id means, and making those that are new."""

from dataclasses import dataclass

import polars as pl
from django.db.models import Q

from catalog import names, tagging
from catalog.bulk import batches
from catalog.importing import sql
from catalog.importing.session import Session
from catalog.importing.weights import recount_votes
from catalog.models import Input, Revision, Tag
from catalog.models.imports import TagId

COLUMNS = ("tag", "tag_id", "tag_kind", "tag_ignored", "alias_of")
_FIELDS = ("key", "name", "search_key", "kind")


@dataclass(eq=False)
class _Entry:
    name: str
    id: int | None = None
    kind: str = ""
    ignored: bool = False
    alias_of: int | None = None
    new: bool = True
    changed: bool = False

    @property
    def meant(self) -> int | None:
        return self.alias_of or self.id


def stand_in(tag_id: str) -> str:
    """The name of a tag that is known only by its id so far."""
    return f"tag #{tag_id}"[:255]


class Vocabulary:
    """Writes the tags of some distinct `COLUMNS` rows. `ids` then has each row's primary key."""

    def __init__(self, mentions: pl.DataFrame, session: Session) -> None:
        self._session = session
        columns = ["value", "tag_id"]
        self._held = dict(sql.rows_where(TagId, columns, "value", mentions["tag_id"]))
        tags = Tag.objects.only("name").in_bulk(set(self._held.values()))
        self._held_names = {value: tags[pk].name for value, pk in self._held.items()}
        given = dict(mentions.drop_nulls(["tag", "tag_id"]).select("tag_id", "tag").rows()[::-1])
        spelled = [
            name or given.get(value) or self._held_names.get(value) or stand_in(value)
            for name, value in mentions.select("tag", "tag_id").rows()
        ]
        keys = [names.tag_key(name) for name in spelled]
        self._entries = _stored(keys)
        for key, name, (kind, ignored) in zip(
            keys, spelled, mentions.select("tag_kind", "tag_ignored").rows(), strict=True
        ):
            entry = self._entries.setdefault(key, _Entry(name, ignored=bool(ignored)))
            if kind and (not entry.kind or ((entry.new or entry.changed) and kind < entry.kind)):
                entry.kind, entry.changed = kind, not entry.new
        self._name_stand_ins(given)
        self._write_tags()
        self._write_aliases(dict(zip(keys, mentions["alias_of"], strict=True)))
        self.ids = pl.Series([self._entries[key].meant for key in keys], dtype=pl.Int32)
        if not session.dry_run:
            self._write_ids(dict(list(zip(mentions["tag_id"], self.ids, strict=True))[::-1]))

    def _name_stand_ins(self, given: dict[str, str]) -> None:
        """A tag known by its id alone takes the new name that a row gives it."""
        for value, name in reversed(given.items()):
            entry = self._entries[names.tag_key(name)]
            if entry.new and self._held_names.get(value) == stand_in(value):
                entry.id, entry.new, entry.changed = self._held[value], False, True

    def _write_tags(self) -> None:
        new = sorted((key, entry) for key, entry in self._entries.items() if entry.new)
        changed = [(key, entry) for key, entry in self._entries.items() if entry.changed]
        unchanged = len(self._entries) - len(new) - len(changed)
        self._session.report.count("tags", len(new), len(changed), unchanged)
        if self._session.dry_run:
            for _, entry in new:
                entry.id = next(self._session.unsaved_ids)
            return
        for batch in batches(new):
            rows = [[*_values(key, entry), entry.ignored] for key, entry in batch]
            with self._session.batch():
                ids = sql.insert_numbered(
                    Tag, pl.DataFrame(rows, [*_FIELDS, "ignored"], orient="row")
                )
            for (_, entry), pk in zip(batch, ids, strict=True):
                entry.id = pk
        for batch in batches(changed):
            with self._session.batch():
                sql.update(Tag, _FIELDS, [[*_values(key, entry), entry.id] for key, entry in batch])
                Revision.bump(Input.TAGS)

    def _write_aliases(self, winners: dict[str, str | None]) -> None:
        """An export's aliases. Where the name is a tag in use here, that stands."""
        for key, name in winners.items():
            entry = self._entries[key]
            if not name or entry.alias_of or self._session.dry_run:
                continue
            row = Tag.objects.filter(key=key)
            if not row.filter(Q(weights__isnull=False) | Q(aliases__isnull=False)).exists():
                with self._session.batch():
                    winner = tagging.tag_named(name)
                    if winner.pk != entry.id and not winners.get(winner.key):
                        entry.alias_of = winner.pk
                        row.update(merged_into=winner)

    def _write_ids(self, tags: dict[str | None, int]) -> None:
        moved = [(value, pk) for value, pk in tags.items() if value and self._held.get(value) != pk]
        for batch in batches(moved, 100 if self._held else 10_000):
            with self._session.batch():
                rows = sql.frame_of(batch, {"value": pl.String, "tag_id": pl.Int32})
                sql.upsert(TagId, rows, "value", "tag_id = excluded.tag_id")
                for value, pk in batch:
                    if self._held_names.get(value) == stand_in(value):
                        _replace(Tag.objects.get(pk=self._held[value]), Tag.objects.get(pk=pk))


def _replace(unnamed: Tag, named: Tag) -> None:
    """Move a stand-in's weights and votes to the tag that its id turned out to mean."""
    if named.weights.exists():
        voted = unnamed.votes.filter(item__tag_weights__tag=named).values_list("item", flat=True)
        both = pl.Series(list(voted), dtype=pl.Int32)
        tagging.merge_tags(named, unnamed)
        recount_votes(both, named.pk)
    else:
        for rows in (unnamed.weights, unnamed.votes):
            rows.update(tag=named)
        Revision.bump(Input.TAGS)
    unnamed.ids.update(tag=named)
    unnamed.aliases.update(merged_into=named)
    unnamed.delete()


def _values(key: str, entry: _Entry) -> list[str]:
    return [key, entry.name, names.search_key(entry.name), entry.kind]


def _stored(keys: list[str]) -> dict[str, _Entry]:
    columns = ["key", "name", "id", "kind", "ignored", "merged_into_id"]
    rows = sql.rows_where(Tag, columns, "key", pl.Series(keys, dtype=pl.String))
    return {key: _Entry(*row, new=False) for key, *row in rows}  # type: ignore[misc]
