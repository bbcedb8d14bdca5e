"""Finding the artist that a row means: by the owner's id, then MBID, then name."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from catalog import names
from catalog.importing.records import ArtistRecord, differ

VARIOUS = "Various Artists"


class ArtistName(NamedTuple):
    id: str | None
    mbid: str | None
    name: str | None


NO_ARTIST = ArtistName(None, None, None)
Namesakes = tuple[ArtistRecord, ...]
"""The artists that a row may mean. If there are several, the item's title may yet tell."""


class Artists:
    def __init__(self, mentioned: Iterable[ArtistName]) -> None:
        wanted = [name for name in dict.fromkeys(mentioned) if name != NO_ARTIST]
        self.stored: dict[int, ArtistRecord] = {}
        self.records: list[ArtistRecord] = []
        self._by_id: dict[str, ArtistRecord] = {}
        self._by_mbid: dict[str, list[ArtistRecord]] = defaultdict(list)
        self._by_name: dict[str, list[ArtistRecord]] = defaultdict(list)
        self.load("external_id", (name.id for name in wanted), "NOT (external_id = '')")
        self.load("mbid", (name.mbid for name in wanted))
        keys = [names.name_key(name.name) for name in wanted if name.name]
        self.load("name_key", [*keys, names.name_key(VARIOUS)])
        # The better identified go first, so that the order of rows decides nothing.
        wanted.sort(key=lambda name: (name.id not in self._by_id, not name.id, not name.mbid))
        self.meant: dict[ArtistName, Namesakes] = {NO_ARTIST: ()}
        self.meant |= {name: self._resolve(name) for name in wanted}

    def load(self, column: str, values: Iterable[str | int | None], also: str = "") -> None:
        loaded = ArtistRecord.load(column, values, self.stored, also)
        if winners := [record.merged_into_id for record in loaded if record.merged_into_id]:
            self.load("id", winners)
        for record in loaded:
            record.winner = self.stored.get(record.merged_into_id or 0)
            self.records.append(record)
            self._index(record)

    def various(self) -> ArtistRecord:
        return self._resolve(ArtistName(None, None, VARIOUS))[0]

    def _resolve(self, name: ArtistName) -> Namesakes:
        found = [self._by_id[name.id]] if name.id in self._by_id else self._matches(name)
        survivors = tuple(dict.fromkeys(record.survivor for record in found))
        if len(survivors) > 1 and not name.id:
            nobody = survivors[0].name_key in names.NOBODY
            return survivors[:1] if nobody else survivors
        if len(survivors) != 1:
            found = [ArtistRecord()]
            self.records += found
        record = found[0]
        if record.winner is None:
            owned = bool(name.id)
            record.name_as(name.name, replace=owned)
            record.say({"external_id": name.id, "mbid": name.mbid}, replace=owned)
            if not record.name:
                record.name_by_id(name.id or name.mbid)
            self._index(record)
        return (record.survivor,)

    def _matches(self, name: ArtistName) -> list[ArtistRecord]:
        same = self._by_mbid.get(name.mbid or "", [])
        if found := [record for record in same if not differ(record.external_id, name.id)]:
            return found
        key = names.name_key(name.name or "")
        return [
            record
            for record in self._by_name.get(key, [])
            if not differ(record.external_id, name.id) and not differ(record.mbid, name.mbid)
        ]

    def _index(self, record: ArtistRecord) -> None:
        if record.external_id:
            self._by_id[record.external_id] = record
        for index, value in ((self._by_mbid, record.mbid), (self._by_name, record.name_key)):
            if value and record not in index[value]:
                index[value].append(record)
