"""Storing the artists, albums and songs that a resolution added or changed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

import polars as pl

from catalog import names, tagging
from catalog.bulk import batches
from catalog.importing import sql
from catalog.importing.matching import Shelf
from catalog.importing.records import ArtistRecord, ItemRecord, Record
from catalog.importing.resolving import Resolution
from catalog.importing.session import Session
from catalog.models import Input, Item, OutsideId, Revision, TagWeight

RECORDS_PER_BATCH = 10_000
Some = TypeVar("Some", bound=Record)
_COLUMNS_OF = {
    "name": ("name", "name_key", "search_key", "is_nobody"),
    "title": ("title", "name_key", "search_key"),
    "artist": ("artist_id",),
    "album": ("album_id",),
}
_ARTIST_FIELDS = ("external_id", "mbid", "url", "name", "name_key")
_ITEM_FIELDS = tuple(name for name in ItemRecord.columns if name != "id" and name[-3:] != "_id")


def save_items(resolution: Resolution, session: Session) -> None:
    _save("artists", resolution.artists.records, _write_artists, session)
    for shelf in (resolution.albums, resolution.songs):
        _save_shelf(shelf, session)


def _save_shelf(shelf: Shelf, session: Session) -> None:
    _give_keys(shelf)
    _save(f"{shelf.kind}s", shelf.records, lambda batch: _write_items(shelf, batch), session)
    # An export's merged duplicates. An item that is in use here stays as it is.
    losers = [r for r in shelf.records if r.winner_key and (r.new or (r.hidden and not r.edited))]
    if losers and not session.dry_run:
        with session.batch():
            for loser in losers:
                if (winner := shelf.by_key.get(loser.winner_key)) and not winner.winner_key:
                    merged = {"merged_into": winner.survivor.id, "hidden": True}
                    Item.objects.filter(kind=shelf.kind, key=loser.key).update(**merged)


def _save(
    subject: str, records: list[Some], write: Callable[[list[Some]], None], session: Session
) -> None:
    pending = [record for record in records if (record.new and record.wanted) or record.is_changed]
    added = sum(record.new for record in pending)
    unchanged = sum(r.wanted and not r.new and not r.is_changed for r in records)
    session.report.count(subject, added, len(pending) - added, unchanged)
    for done, batch in enumerate(batches(pending, RECORDS_PER_BATCH)):
        session.watcher(done * RECORDS_PER_BATCH / len(pending), f"writing {subject}")
        if session.dry_run:
            for record in batch:
                record.id = record.id or next(session.unsaved_ids)
        else:
            with session.batch():
                write(batch)
                Revision.bump(Input.ITEMS)


def _give_keys(shelf: Shelf) -> None:
    """Key the items that have no id by their names, numbering those whose names are the same."""
    waiting = [record for record in shelf.records if _needs_key(record)]
    copies = dict.fromkeys(waiting, 1)
    while waiting:
        keys = [
            _key(record) + (f" #{n}" if (n := copies[record]) > 1 else "") for record in waiting
        ]
        wanted = pl.Series(keys)
        taken = {key for (key,) in sql.rows_where(Item, ["key"], "key", wanted, shelf.of_kind)}
        refused = []
        for record, key in zip(waiting, keys, strict=True):
            if key in taken or key in shelf.by_key:
                copies[record] += 1
                while f"{_key(record)} #{copies[record]}" in shelf.by_key:
                    copies[record] += 1
                refused.append(record)
            else:
                record.key, shelf.by_key[key] = key, record
                record.changed |= {"key"}
        waiting = refused


def _needs_key(record: ItemRecord) -> bool:
    if record.new:
        return record.wanted and not record.key
    # An item that only now learns its artist or album gets the key that it would have had at once.
    learned = ("album" in record.changed and not record.album_id) or (
        "artist" in record.changed and not record.artist_id
    )
    return (
        learned
        and not (record.external_id or record.keyed or record.edited)
        and _key(record) != record.key
    )


def _key(record: ItemRecord) -> str:
    artist, album = record.artist, record.album
    return names.key_of_names(
        artist.name if artist else "", album.title if album else "", record.title
    )


def _write_artists(batch: list[ArtistRecord]) -> None:
    def values(artist: ArtistRecord) -> dict[str, Any]:
        return {name: getattr(artist, name) for name in _ARTIST_FIELDS} | {
            "search_key": names.search_key(artist.name),
            "is_nobody": artist.name_key in names.NOBODY,
        }

    _write(batch, values, {})


def _write_items(shelf: Shelf, batch: list[ItemRecord]) -> None:
    plain = attrgetter(*_ITEM_FIELDS)

    def values(item: ItemRecord) -> dict[str, Any]:
        return dict(
            zip(_ITEM_FIELDS, plain(item), strict=True),
            external_id=item.external_id,
            search_key=names.search_key(item.title),
            artist_id=item.artist and item.artist.id,
            album_id=item.album and item.album.id,
        )

    _write(batch, values, {"kind": shelf.kind.value, "cover": "", "tags_revision": 0})
    uris = [(item.id, uri) for item in batch for uri in item.new_uris]
    sql.upsert(OutsideId, sql.frame_of(uris, {"item_id": pl.Int64, "value": pl.String}), "value")
    moved = [item for item in batch if not item.changed.isdisjoint(("album", "hidden"))]
    if moved and TagWeight.objects.filter(item__in=[item.id for item in moved]).exists():
        tagging.tags_changed(pk for item in moved for pk in (item.id, item.album_id) if pk)


def _write(
    batch: Sequence[Some],
    values: Callable[[Some], dict[str, Any]],
    constants: dict[str, Any],
) -> None:
    """Update the stored records, in the changed columns only, and insert the new."""
    model = batch[0].model
    changed = {record.id: record for record in batch if not record.new and record.changed}
    updates = defaultdict(list)
    # An editor may have been at work since the records were read.
    for pk, edited in model._default_manager.filter(pk__in=changed).values_list(
        "pk", "edited_fields"
    ):
        fields = sorted(changed[pk].changed.difference(edited))
        columns = tuple(column for name in fields for column in _COLUMNS_OF.get(name, (name,)))
        row = values(changed[pk])
        updates[columns].append([*(row[column] for column in columns), pk])
    for columns, rows in updates.items():
        sql.update(model, columns, rows)
    if new := [record for record in batch if record.new]:
        frame = pl.from_dicts(list(map(values, new)), infer_schema_length=None)
        literals = {name: pl.lit(value) for name, value in constants.items()}
        ids = sql.insert_numbered(model, frame.with_columns(edited_fields=pl.lit("[]"), **literals))
        for record, pk in zip(new, ids, strict=True):
            record.id = pk
