"""Making, matching and updating songs from their files' tags, through the importer."""

from collections.abc import Callable
from pathlib import PurePath

from catalog import merging, names, tagging
from catalog.audio.naming import Labels, completed
from catalog.models import AudioFile, Item, TagWeight


def describe_songs(
    new: list[AudioFile],
    known: list[tuple[AudioFile, Labels]],
    within: Callable[[AudioFile], PurePath],
) -> list[tuple[AudioFile, str]]:
    """Set the song of each `new` file, and update those of `known` files, given their old tags.

    Returns the files that could not be given a song, each with the reason.
    """
    songs = Item.objects.in_bulk([file.song_id for file, _ in known])
    rows = [(file, completed(file.labels, within(file)) | {"own_audio": True}) for file in new]
    _share_album_artists(rows)
    retagged = []
    for file, old in known:
        song = songs[file.song_id]
        # The owner's own tables outrank a file's tags.
        if file.labels != old and not (file.named_by_table or song.external_id):
            rows.append((file, _with_artist(file.labels, song) | {"item_pk": song.pk}))
            retagged.append(song)
            _drop_genres(song, old, file.labels)
        elif file.duration and not song.duration:
            Item.objects.filter(pk=song.pk).update(duration=file.duration)
    problems = _write(rows) if rows else []
    _merge_emptied_albums(retagged)
    return problems


def _write(rows: list[tuple[AudioFile, Labels]]) -> list[tuple[AudioFile, str]]:
    import polars as pl

    from catalog.importing.schema import TYPES
    from catalog.importing.writing import write_table

    records = [labels | {"duration": file.duration or None} for file, labels in rows]
    columns = sorted({"artist", *(column for record in records for column in record)})
    frame = pl.DataFrame(records, {column: TYPES[column] for column in columns})
    written = write_table(frame, skip_bad_rows=True, forgiving=True)
    reasons = {p.line: f"Its {p.column} “{p.value}” {p.message}" for p in written.report.problems}
    problems = []
    for line, ((file, _), song) in enumerate(zip(rows, written.items, strict=True), 1):
        if song is None:
            problems.append((file, reasons.get(line, "Its tags fit more than one song.")))
        elif file.song_id is None:
            file.song_id = song
    return problems


def _share_album_artists(rows: list[tuple[AudioFile, Labels]]) -> None:
    """Keep a compilation in one piece when only some files in its folder name the album artist."""
    stated = {
        (file.location.parent, labels["album"]): labels["album_artist"]
        for file, labels in rows
        if {"album", "album_artist", "artist"} <= labels.keys()
        and names.name_key(labels["album_artist"]) not in names.name_key(labels["artist"])
    }
    for file, labels in rows:
        if artist := stated.get((file.location.parent, labels.get("album"))):
            labels.setdefault("album_artist", artist)


def _with_artist(tags: Labels, song: Item) -> Labels:
    """An album's title alone would be a new album by nobody."""
    lacking = "album" in tags and tags.keys().isdisjoint(("artist", "album_artist"))
    return tags | {"artist": song.artist.name} if lacking and song.artist else tags


def _drop_genres(song: Item, old: Labels, new: Labels) -> None:
    was, now = (set(map(names.tag_key, tags.get("genres", ()))) for tags in (old, new))
    if dropped := was - now:
        TagWeight.objects.filter(item=song, tag__key__in=dropped).update(imported=None)
        tagging.tags_changed([song.pk])


def _merge_emptied_albums(retagged: list[Item]) -> None:
    """When the last song leaves an album for a corrected name, the album's ratings go with it."""
    now = Item.objects.select_related("album").in_bulk([song.pk for song in retagged])
    left = {song.album_id: now[song.pk].album for song in retagged if song.album_id}
    for album in Item.objects.visible().filter(pk__in=left, songs=None, external_id=""):
        if successor := left[album.pk]:
            merging.merge_items(successor, album)
