"""Treating files as complete: what they no longer have is hidden or removed."""

from collections.abc import Iterable

import polars as pl
from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog import tagging
from catalog.bulk import batches, read_integers
from catalog.importing import schema, sql
from catalog.importing.records import ItemRecord
from catalog.importing.resolving import Resolution
from catalog.importing.schema import Table
from catalog.importing.session import Session
from catalog.importing.tags import has_tags
from catalog.models import Input, Item, Kind, Revision, TagWeight
from catalog.models.imports import Withdrawal
from catalog.models.jobs import JobError

MOST_HIDDEN = 0.1


class Sync:
    """What a sync would hide and show. It is worked out before anything is written."""

    def __init__(self, tables: list[Table], resolution: Resolution) -> None:
        listed: set[Kind] = set()
        self._tagged: set[Kind] = set()
        named: set[ItemRecord | None] = set()
        for table in tables:
            kinds = _kinds(table)
            if has_tags(table):
                self._tagged |= kinds
            if _lists_items(table):
                listed |= kinds
            if not table.has("listener"):
                items = (resolution.items[number] for number in table.frame["reference"].unique())
                for item in filter(None, items):
                    named |= {item, item.album}
        present = {item.id for item in named if item}
        free = Item.objects.visible().exclude(edited_fields__icontains='"hidden"')
        self.hidden = {kind: _ids(free.filter(kind=kind)) - present for kind in listed}
        # New items that are named only beside a listener. They have no ids until they are saved.
        shelves = {shelf.kind: shelf.records for shelf in (resolution.albums, resolution.songs)}
        self._strangers = {kind: _new(shelves[kind]) - named for kind in listed}
        if listed == {Kind.SONG}:
            self._strangers[Kind.ALBUM] = _new(s.album for s in self._strangers[Kind.SONG]) - named
            self.hidden[Kind.ALBUM] = (_emptied(self.hidden[Kind.SONG]) & _ids(free)) - present
        withdrawn = Withdrawal.objects.values_list("item", flat=True)
        self.returned = {pk for pk in withdrawn if listed and pk in present}

    def refuse_if_drastic(self) -> None:
        hidden, visible = sum(map(len, self.hidden.values())), Item.objects.visible().count()
        if hidden > MOST_HIDDEN * visible:
            raise JobError(
                f"This sync would hide {hidden:,} of the {visible:,} albums and songs, which is "
                "more than a tenth, so nothing was changed. Check that the files are complete. "
                "If they are, add --allow-hiding."
            )

    def completely_tagged(self) -> pl.Series:
        """The items whose imported tags the files replace. Those that left keep theirs."""
        if not self._tagged:
            return pl.Series(dtype=pl.Int32)
        imported = TagWeight.objects.filter(item=OuterRef("pk"), imported__isnull=False)
        items = Item.objects.filter(Exists(imported), kind__in=self._tagged, merged_into=None)
        left = set(Withdrawal.objects.values_list("item", flat=True)) - self.returned
        return pl.Series(list(_ids(items).difference(left, *self.hidden.values())), dtype=pl.Int32)

    def apply(self, session: Session) -> None:
        for kind, stored in self.hidden.items():
            hidden = stored | {item.id for item in self._strangers[kind] if item.id}
            session.report.count(f"{kind}s", removed=len(hidden))
            _set_hidden(hidden, True, session)
        for kind in Kind:
            back = self.returned & _ids(Item.objects.filter(kind=kind, hidden=True))
            session.report.count(f"{kind}s", changed=len(back), unchanged=-len(back))
        _set_hidden(self.returned, False, session)


def _set_hidden(items: set[int], hidden: bool, session: Session) -> None:
    for batch in batches(() if session.dry_run else sorted(items), 5000):
        with session.batch():
            edited = Q(edited_fields__icontains='"hidden"') | Q(merged_into__isnull=False)
            Item.objects.filter(pk__in=batch).exclude(edited).update(hidden=hidden)
            if hidden:
                sql.upsert(Withdrawal, pl.DataFrame({"item_id": batch}), "item_id")
            else:
                Withdrawal.objects.filter(item__in=batch).delete()
            Revision.bump(Input.ITEMS)
            tagging.tags_changed(batch)


def _new(records: Iterable[ItemRecord | None]) -> set[ItemRecord]:
    return {record for record in records if record and record.new and record.wanted}


def _kinds(table: Table) -> set[Kind]:
    """The kinds of item that the table's rows are about."""
    if not table.has(*schema.ITEM_NAMES):
        return set()
    is_song = table.frame.with_columns(is_song=table.any_of(*schema.SONG_NAMES))["is_song"]
    return {Kind.SONG if song else Kind.ALBUM for song in is_song.unique()}


def _lists_items(table: Table) -> bool:
    """Whether it is a list of the catalogue. One of ratings, or of bare ids and tags, is not."""
    describes = table.has("song", "album", *schema.ARTIST_NAMES, *schema.DETAILS)
    return not table.has("listener") and (describes or not has_tags(table))


def _emptied(leaving: set[int]) -> set[int]:
    """The albums whose last visible songs are these."""
    on_albums = Item.objects.visible().filter(album__isnull=False)
    songs, albums = (column.tolist() for column in read_integers(on_albums, "pk", "album"))
    staying = {album for song, album in zip(songs, albums, strict=True) if song not in leaving}
    return set(albums) - staying


def _ids(items: QuerySet[Item]) -> set[int]:
    return set(read_integers(items, "pk")[0].tolist())
