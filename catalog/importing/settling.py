"""Giving each mention its item, found or new, and taking from it what the item should have."""

from collections.abc import Sequence

from catalog.importing.matching import Shelf
from catalog.importing.mentions import Mention
from catalog.importing.records import AmbiguousError, ItemRecord


def settle(shelf: Shelf, mentions: Sequence[Mention]) -> None:
    """Set each mention's `item`, or else its `fault`."""
    shelf.load_for(mentions)

    def precedence(m: Mention) -> tuple[bool | str, ...]:
        """The better identified go first, so that the order of files and rows decides nothing."""
        ids = m.id, m.key, m.uri, m.mbid, m.isrc
        if m.id or m.key or m.pk is not None:
            return False, shelf.owned(m) is None, m.artist_guessed, not m.title, m.id or m.key or ""
        artist = m.artists[0].external_id if m.artists else ""
        return (
            *(True, not any(ids), m.album is None, not m.artists, not m.title, m.artist_guessed),
            *(text or "" for text in (*ids, artist, m.album and m.album.external_id)),
        )

    for mention in sorted(mentions, key=precedence):
        try:
            mention.item = _settled(shelf, mention)
        except AmbiguousError as error:
            mention.fault = error.args


def _settled(shelf: Shelf, mention: Mention) -> ItemRecord:
    record = shelf.owned(mention)
    if mention.pk is not None:
        _check_pk(shelf, mention, record)
    owned = record is not None
    record = record or shelf.match(mention)
    if record and record.winner:
        return record.winner  # What a file says of a merged duplicate changes nothing.
    needs_artist = not (record and record.artist) and not (mention.artist_guessed and mention.id)
    if len(mention.artists) > 1 and needs_artist:
        ids = ", ".join(
            artist.external_id or artist.mbid or "none" for artist in mention.artists[:3]
        )
        message = f"fits {len(mention.artists)} artists (ids {ids}). Give the artist's id."
        raise AmbiguousError("artist", message)
    if record is None:
        record = ItemRecord()
        shelf.records.append(record)
    if not owned or (mention.id and not record.external_id and mention.id not in shelf.by_key):
        _identify(record, mention)
    _describe(record, mention, owned=owned or bool(mention.id))
    if mention.uri and not shelf.knows_uri(mention.uri):
        record.uris |= {mention.uri}
        record.new_uris |= {mention.uri}
    shelf.index(record)
    return record


def _check_pk(shelf: Shelf, mention: Mention, record: ItemRecord | None) -> None:
    """A row that gives both our id and the owner's must mean one item by them."""
    if record is None:
        raise AmbiguousError("item_pk", f"is no {shelf.kind} in the catalogue.")
    other, column = shelf.by_key.get(mention.id or ""), f"{shelf.kind}_id"
    if other and other.survivor is not record.survivor:
        raise AmbiguousError(column, f"is the id of another {shelf.kind}, “{other.title}”.")
    if mention.id and not other and record.external_id:
        raise AmbiguousError(column, f"is not this {shelf.kind}'s id, “{record.external_id}”.")


def _identify(record: ItemRecord, mention: Mention) -> None:
    if mention.id and "external_id" not in record.edited:
        record.say({"external_id": mention.id, "key": mention.id})
    elif record.new and not record.key:
        record.key = mention.key or ""


def _describe(record: ItemRecord, mention: Mention, *, owned: bool) -> None:
    """Only a row with the owner's id may rename or move an item. Others fill what is empty."""
    record.name_as(mention.title, replace=owned)
    if not record.title:
        record.name_by_id(mention.id or mention.key or mention.uri or mention.mbid or mention.isrc)
    if mention.mbid or mention.isrc:
        record.say({"mbid": mention.mbid, "isrc": mention.isrc}, replace=owned)
    record.say(mention.details)
    if len(mention.artists) == 1:
        artist, held = mention.artists[0], record.artist
        if mention.artist_guessed:
            if held is None and "artist" not in record.edited:
                record.borrow(artist)
        elif not (held and "name" in held.edited and artist.new and not artist.external_id):
            record.say({"artist": artist}, replace=owned or record.borrows_artist)
            record.borrows_artist = False
    if album := mention.album:
        same_title = record.album is not None and record.album.name_key == album.name_key
        keeps = mention.album_guessed and same_title and album.new
        record.say({"album": record.album if keeps else album}, replace=owned)
    if mention.key:
        record.keyed = True
    if mention.own_audio:
        record.has_audio = True
    if mention.merged_into:
        record.winner_key = mention.merged_into
