"""The catalogue as CSV tables, which import into an empty home to give the same lists."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
from django.db import connection, transaction
from django.db.models import Case, CharField, Count, F, Q, QuerySet, Value, When
from django.db.models.functions import Cast, Coalesce, Concat

from catalog.bulk import batches
from catalog.importing import schema, sql
from catalog.importing.session import Watcher, unwatched
from catalog.models import Artist, Item, Kind, OutsideId, Play, Rating, Tag, TagVote, TagWeight
from catalog.models.imports import TagId
from catalog.spreadsheets import FORMULA

Columns = dict[str, Any]
"""An expression or a field for each of the import's column names."""

_ITEM = "item_pk"
"""A column of primary keys, written as the columns that name those items."""

_HEADERS = {"rating": "rating (0-100)", "weight": "weight (0-20)"}
_DETAILS = ("year", "duration", "url", "cover_url", "license", "credit", "hidden")


def export_catalogue(folder: Path, watcher: Watcher = unwatched) -> dict[str, int]:
    """Write the tables as they stand at one moment, and return each file's number of rows."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)  # It holds what each listener played.
    counts = {}
    with _one_moment():
        tables, names = _tables(), _item_names()
        for done, (name, (rows, columns)) in enumerate(tables.items()):
            watcher(done / len(tables), name)
            counts[f"{name}.csv"] = _write(folder / f".{name}.part", rows, columns, names)
    for name in tables:
        (folder / f".{name}.part").replace(folder / f"{name}.csv")
    return counts


def _tables() -> dict[str, tuple[QuerySet[Any], Columns]]:
    details = {name: name for name in _DETAILS} | {"merged_into": "merged_into__key"}
    listener = {"listener": "listener__external_id", _ITEM: "item"}
    tag = {"tag": "tag__name"}
    return {
        "artists": (Artist.objects.filter(merged_into=None), _artist("") | {"artist_url": "url"}),
        "albums": (
            Item.objects.filter(kind=Kind.ALBUM),
            {**_item(Kind.ALBUM), "album": "title", "album_mbid": "mbid"}
            | _artist("artist__")
            | details,
        ),
        "songs": (
            Item.objects.filter(kind=Kind.SONG),
            {**_item(Kind.SONG), "song": "title", "song_mbid": "mbid", "isrc": "isrc"}
            | _artist("artist__")
            | _item(Kind.ALBUM, "album__")
            | {"disc_number": "disc_number", "track_number": "track_number"}
            | details,
        ),
        "other-ids": (
            OutsideId.objects.all(),
            {_ITEM: "item"}
            | {f"{kind}_uri": Case(When(item__kind=kind, then="value")) for kind in Kind},
        ),
        "tags": (
            Tag.objects.all(),
            {
                "tag": "name",
                "tag_kind": "kind",
                "tag_ignored": "ignored",
                "alias_of": "merged_into__name",
            },
        ),
        "tag-ids": (TagId.objects.all(), {"tag_id": "value"} | tag),
        "tag-weights": (
            TagWeight.objects.exclude(imported=None, edited=None),
            {_ITEM: "item"}
            | tag
            | {"weight": "imported", "count": "votes", "edited_weight": "edited"},
        ),
        "tag-votes": (TagVote.objects.all(), listener | tag),
        "ratings": (
            Rating.objects.filter(Q(value__isnull=False) | Q(plays__gt=0)),
            listener | {"rating": "value", "plays": "plays"},
        ),
        "plays": (Play.objects.all(), listener | {"played_at": "played_at"}),
    }


def _item(kind: Kind, path: str = "") -> Columns:
    key = Case(When(**{f"{path}external_id": ""}, then=f"{path}key"))
    return {f"{kind}_id": f"{path}external_id", f"{kind}_key": key}


def _artist(path: str) -> Columns:
    """An artist with no id gets one where its name alone would not tell it from another."""
    by_name = Artist.objects.filter(merged_into=None).values("name_key")
    shared = by_name.annotate(copies=Count("pk")).filter(copies__gt=1).values("name_key")
    made_up = Concat(
        f"{path}name_key", Value(" #"), Cast(f"{path}pk", CharField()), output_field=CharField()
    )
    namesake = When(**{f"{path}external_id": "", f"{path}name_key__in": shared}, then=made_up)
    own_id = Coalesce(Case(namesake), F(f"{path}external_id"))
    return {"artist_id": own_id, "artist": f"{path}name", "artist_mbid": f"{path}mbid"}


def _item_names() -> pl.DataFrame:
    types = {_ITEM: pl.Int32, "kind": pl.String, "id": pl.String, "key": pl.String}
    items = sql.frame_of(list(Item.objects.values_list("pk", "kind", "external_id", "key")), types)
    parts = {"id": pl.col("id") != "", "key": pl.col("id") == ""}
    return items.select(
        _ITEM,
        *(
            pl.when(pl.col("kind") == kind.value, used).then(part).alias(f"{kind}_{part}")
            for kind in Kind
            for part, used in parts.items()
        ),
    )


def _write(path: Path, rows: QuerySet[Any], columns: Columns, names: pl.DataFrame) -> int:
    types = {name: schema.TYPES[name] for name in columns}
    values = rows.order_by("pk").values_list(*columns.values()).iterator(sql.ROWS_PER_QUERY)
    count = 0
    with path.open("wb") as file:
        # Spreadsheets take a file for UTF-8 only if it starts with a byte-order mark.
        _named(pl.DataFrame(schema=types), names).write_csv(file, include_bom=True)
        for batch in batches(values, sql.ROWS_PER_QUERY):
            _named(sql.frame_of(batch, types), names).write_csv(file, include_header=False)
            count += len(batch)
    return count


def _named(rows: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    if _ITEM in rows.columns:
        named = rows.join(names, on=_ITEM, how="left", maintain_order="left")
        rows = named.select(*names.columns[1:], *rows.drop(_ITEM).columns)
    guarded = pl.col(pl.String).str.replace(f"^({FORMULA})", "'$1").replace("", None)
    return rows.with_columns(guarded).rename(_HEADERS, strict=False)


@contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction whose reads all see the same catalogue, and that holds up no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # Django's own would take the write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
