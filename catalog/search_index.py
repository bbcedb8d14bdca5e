"""A trigram index over the names of albums, songs and artists.

It lives in tables of its own, which the scheduler refreshes, so that no import waits for it.
They hold nothing that cannot be made again. Rows newer than the index are searched without it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import Expression, F, Max, Model, TextField, Value
from django.db.models.functions import Concat, Replace

from catalog.models import Album, Artist, Input, Revision, Song

IDS_PER_STEP = 10_000
START, END = "\n ", " \t"
"""What stands before and after a name in its text. No name holds either."""
_PROGRESS = "catalog_search_progress"

Sql = tuple[str, list[Any]]


def text_of(name: str, *others: str) -> Expression:
    """What search looks through: a name between its marks, then others, without apostrophes."""
    rest = [part for other in others for part in (Value(" "), F(other))]
    text = Concat(Value(START), F(name), Value(END), *rest, output_field=TextField())
    return Replace(text, Value("'"), output_field=TextField())


@dataclass(frozen=True)
class Index:
    table: str
    model: type[Model]
    text: Expression

    def last_id(self) -> int:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT rowid FROM {self.table} ORDER BY rowid DESC LIMIT 1")
            return int((cursor.fetchone() or [0])[0])

    def ids_with(self, needles: Sequence[str]) -> Sql:
        """A query for the ids whose text holds every needle."""
        if connection.vendor == "postgresql":
            tests = ["text LIKE %s"] * len(needles)
            params = [f"%{connection.ops.prep_for_like_query(needle)}%" for needle in needles]
        else:
            tests, params = ["instr(text, %s)"] * len(needles), list(needles)
            trigrams = {needle[i : i + 3] for needle in needles for i in range(len(needle) - 2)}
            if trigrams:
                tests.append(f"{self.table} MATCH %s")
                params.append(" ".join('"{}"'.format(each.replace('"', '""')) for each in trigrams))
        return f"SELECT rowid FROM {self.table} WHERE {' AND '.join(tests)}", params

    def visible_ids(self, tiers: Sequence[Sequence[str]], enough: int) -> list[int]:
        """Up to `enough` ids for each list of needles."""
        queries = [self.ids_with(needles) for needles in tiers]
        parts = (f"SELECT * FROM ({sql} AND shown LIMIT {enough:d}) AS tier" for sql, _ in queries)
        with connection.cursor() as cursor:
            cursor.execute(" UNION ".join(parts), [p for _, params in queries for p in params])
            return [pk for (pk,) in cursor.fetchall()]

    def update(self, start: int, stop: int) -> None:
        rows = self.model._default_manager.filter(pk__gte=start, pk__lt=stop)
        winner_or_hidden = "merged_into" if self.model is Artist else "hidden"
        wanted = {
            (pk, text, not gone)
            for pk, text, gone in rows.values_list("pk", self.text, winner_or_hidden)
        }
        with connection.cursor() as cursor:
            held = f"SELECT rowid, text, shown FROM {self.table} WHERE rowid >= %s AND rowid < %s"
            cursor.execute(held, [start, stop])
            present = set(cursor.fetchall())
            outdated = [row[:1] for row in present - wanted]
            cursor.executemany(f"DELETE FROM {self.table} WHERE rowid = %s", outdated)
            insert = f"INSERT INTO {self.table} (rowid, text, shown) VALUES (%s, %s, %s)"
            cursor.executemany(insert, sorted(wanted - present))


ALBUMS = Index("catalog_search_album", Album, text_of("search_key", "artist__search_key"))
SONGS = Index("catalog_search_song", Song, text_of("search_key", "artist__search_key"))
ARTISTS = Index("catalog_search_artist", Artist, text_of("search_key"))
INDEXES = ALBUMS, SONGS, ARTISTS


def exists() -> bool:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT 1 WHERE to_regclass(%s) IS NOT NULL", [_PROGRESS])
        else:
            cursor.execute("SELECT 1 FROM sqlite_master WHERE name = %s", [_PROGRESS])
        return cursor.fetchone() is not None


def refresh() -> None:
    """Bring the index up to date. Callers that overlap share the work."""
    if not exists():
        _create()
    while _step():
        pass


@transaction.atomic
def _step() -> bool:
    """Compare the next range of ids with the index, and say whether there was any work."""
    with connection.cursor() as cursor:
        lock = "FOR UPDATE" if connection.features.has_select_for_update else ""
        cursor.execute(f"SELECT revision, next_id FROM {_PROGRESS} {lock}")
        revision, start = cursor.fetchone()
        if start == 0:
            latest = Revision.numbers()[Input.ITEMS]
            if latest == revision:
                return False
            revision = latest
        stop, last = start + IDS_PER_STEP, 0
        for index in INDEXES:
            index.update(start, stop)
            rows = index.model._meta.concrete_model._default_manager  # type: ignore[union-attr]
            last = max(last, index.last_id(), rows.aggregate(last=Max("pk"))["last"] or 0)
        progress = [revision, stop if stop <= last else 0]
        cursor.execute(f"UPDATE {_PROGRESS} SET revision = %s, next_id = %s", progress)
    return True


@transaction.atomic
def _create() -> None:
    with connection.cursor() as cursor:
        for table in (index.table for index in INDEXES):
            cursor.execute(f"DROP TABLE IF EXISTS {table}")
            if connection.vendor == "postgresql":
                columns = "rowid integer PRIMARY KEY, text text, shown boolean"
                cursor.execute(f"CREATE TABLE {table} ({columns})")
                # A server may lack the extension. Search then reads the table, and finds the same.
                with suppress(DatabaseError), transaction.atomic():
                    cursor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
                    cursor.execute(
                        f"CREATE INDEX ON {table} USING gin (text gin_trgm_ops)"
                        " WITH (gin_pending_list_limit = 256)"
                    )
            else:
                cursor.execute(
                    f"CREATE VIRTUAL TABLE {table} USING fts5(text, shown UNINDEXED,"
                    " tokenize='trigram case_sensitive 1', detail=none, columnsize=0)"
                )
        cursor.execute(f"CREATE TABLE {_PROGRESS} (revision bigint, next_id bigint)")
        cursor.execute(f"INSERT INTO {_PROGRESS} VALUES (-1, 0)")
