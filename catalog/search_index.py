"""A trigram index over the names of albums, songs and artists.

It lives in tables of its own, which the scheduler refreshes, so that no import waits for it.
They hold nothing that cannot be made again. Rows newer than the index are searched without it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db import DatabaseError, connection, transaction
from django.db.models import Expression, F, Model, TextField, Value
from django.db.models.functions import Concat, Replace

from catalog.bulk import batches
from catalog.models import Album, Artist, Input, Item, Revision, Song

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


@dataclass(frozen=True, eq=False)
class Index:
    table: str
    model: type[Model]
    text: Expression

    def ids_with(self, needles: Sequence[str]) -> Sql:
        """A query for the ids whose text holds every needle."""
        if connection.vendor == "postgresql":
            tests = ["text LIKE %s"] * len(needles)
            params = [f"%{connection.ops.prep_for_like_query(needle)}%" for needle in needles]
        else:
            tests, params = ["instr(text, %s)"] * len(needles), list(needles)
            # Trigrams that only just cover a needle narrow it nearly as well as all, and sooner.
            trigrams = {
                needle[start : start + 3]
                for needle in needles
                for start in [*range(0, len(needle) - 3, 3), len(needle) - 3]
                if start >= 0
            }
            if trigrams:
                tests.append(f"{self.table} MATCH %s")
                params.append(" ".join('"{}"'.format(each.replace('"', '""')) for each in trigrams))
        return f"SELECT rowid FROM {self.table} WHERE {' AND '.join(tests)}", params

    def visible_ids(self, needles: Sequence[str], most: int) -> list[int]:
        sql, params = self.ids_with(needles)
        with connection.cursor() as cursor:
            cursor.execute(f"{sql} AND shown LIMIT %s", [*params, most])
            return [pk for (pk,) in cursor.fetchall()]

    def corrections(self, start: int, stop: int) -> list[Sql]:
        """The statements that would bring a range of ids up to date."""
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
        statements: list[Sql] = []
        for ids in batches(row[0] for row in present - wanted):
            places = ", ".join(["%s"] * len(ids))
            statements.append((f"DELETE FROM {self.table} WHERE rowid IN ({places})", ids))
        for batch in batches(sorted(wanted - present), 300):
            places = ", ".join(["(%s, %s, %s)"] * len(batch))
            insert = f"INSERT INTO {self.table} (rowid, text, shown) VALUES {places}"
            statements.append((insert, [value for row in batch for value in row]))
        return statements


ALBUMS = Index("catalog_search_album", Album, text_of("search_key", "artist__search_key"))
SONGS = Index("catalog_search_song", Song, text_of("search_key", "artist__search_key"))
ARTISTS = Index("catalog_search_artist", Artist, text_of("search_key"))
INDEXES = ALBUMS, SONGS, ARTISTS


class Reach(NamedTuple):
    """How far the index has come through a table."""

    indexed: int  # Rows with higher ids are not in the index.
    last: int  # The table's highest id.


def reaches() -> dict[Index, Reach]:
    """Each index with its reach, or none before they are made."""
    if not _exists():
        return {}
    tables = [(index.table, "rowid") for index in INDEXES]
    tables += [(Item._meta.db_table, "id"), (Artist._meta.db_table, "id")]
    ends = (f"(SELECT {key} FROM {table} ORDER BY {key} DESC LIMIT 1)" for table, key in tables)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(ends)}")
        album, song, artist, last_item, last_artist = (pk or 0 for pk in cursor.fetchone())
    items = Reach(max(album, song), last_item)  # They share their ids, and are indexed in step.
    return {ALBUMS: items, SONGS: items, ARTISTS: Reach(artist, last_artist)}


def discard() -> None:
    """Have the index made anew by the next refresh, as after the catalogue was replaced."""
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {_PROGRESS}")


def _exists() -> bool:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT 1 WHERE to_regclass(%s) IS NOT NULL", [_PROGRESS])
        else:
            cursor.execute("SELECT 1 FROM sqlite_master WHERE name = %s", [_PROGRESS])
        return cursor.fetchone() is not None


def refresh() -> None:
    """Bring the index up to date. Of callers that overlap, one finishes the work."""
    if not _exists():
        _create()
    while _step():
        pass


def _step() -> bool:
    """Compare the next range of ids with the index, and say whether to go on."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT revision, next_id FROM {_PROGRESS}")
        begun, start = cursor.fetchone()
    revision = begun if start else Revision.numbers()[Input.ITEMS]
    if revision == begun and not start:
        return False
    stop, last = start + IDS_PER_STEP, max(map(max, reaches().values()), default=0)
    # Reading comes first, so that SQLite's one write lock is held only to write.
    statements = [each for index in INDEXES for each in index.corrections(start, stop)]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {_PROGRESS} SET revision = %s, next_id = %s"
            " WHERE revision = %s AND next_id = %s",
            [revision, stop if stop <= last else 0, begun, start],
        )
        if cursor.rowcount != 1:
            return False  # Another caller took this step, and will take the rest.
        for sql, params in statements:
            cursor.execute(sql, params)
    return True


@transaction.atomic
def _create() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # On SQLite, the transaction is the lock.
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [_PROGRESS])
        if _exists():
            return  # Another worker was first.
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
