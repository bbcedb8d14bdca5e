"""Writing ratings and plays, so that nothing counts twice and no edit is undone."""

from itertools import pairwise

import polars as pl
from django.db.models import Max

from catalog.importing import schema, sql
from catalog.importing.schema import Table
from catalog.importing.session import Session
from catalog.importing.tags import has_votes
from catalog.models import Input, Item, Listener, Play, Rating, Revision

PAIR = ["listener_id", "item_id"]
ROWS_PER_PART = 2_000_000
"""Rows are sorted a range of listeners at a time, since sorting needs memory for several copies."""

_IDS = dict.fromkeys(PAIR, pl.Int32)
_STORED = _IDS | {"value": pl.Float64, "plays": pl.Int32, "edited": pl.Boolean}
_UPDATE = (
    "plays = excluded.plays, "
    "value = CASE WHEN catalog_rating.edited THEN catalog_rating.value ELSE excluded.value END"
)


def write_ratings(tables: list[Table], session: Session) -> None:
    """Write what the tables say. Their `item` and `listener` are primary keys by now."""
    tables = [table for table in tables if table.has("listener") and not has_votes(table)]
    if not tables:
        return
    parts = sum(table.frame.height for table in tables) // ROWS_PER_PART + 1
    sample = pl.concat(table.frame["listener"].gather_every(100) for table in tables)
    cuts = [int(sample.quantile(part / parts) or 0) for part in range(1, parts)]
    for part, (low, high) in enumerate(pairwise([-(2**31), *cuts, 2**31 - 1])):
        among = pl.col("listener").is_between(low, high, closed="right")
        rows = pl.concat(_facts(table, among) for table in tables)
        rows = rows.sort("listener_id", maintain_order=True).rechunk()
        within = session.during(part / parts, (part + 1) / parts)
        for batch in within.slices(rows, "listener_id", "writing ratings"):
            _write(batch, session)


def _facts(table: Table, among: pl.Expr) -> pl.DataFrame:
    rows = table.frame.filter(among)
    if not table.has("rating", "plays", "played_at"):  # Then each row is a play.
        table = Table(rows := rows.group_by("listener", "item").agg(plays=pl.len().cast(pl.Int32)))
    return rows.filter(table.any_of("rating", "plays", "played_at")).select(
        listener_id="listener",
        item_id="item",
        value=table.column("rating"),
        plays=table.column("plays"),
        played_at=table.column("played_at"),
    )


def _write(rows: pl.DataFrame, session: Session) -> None:
    # The last rating stands: the latest where rows have times, and else the lowest in the files.
    if rows["played_at"].null_count() < rows.height:
        rows = rows.sort("played_at", maintain_order=True)
    pairs = rows.group_by(PAIR).agg(pl.col("value").drop_nulls().last(), pl.col("plays").max())
    timed = rows.filter(pl.col("value").is_null() & pl.col("plays").is_null())
    new_plays, play_counts = _timed_plays(timed.select(*PAIR, "played_at").unique(), pairs, session)
    held = _held(Rating, _STORED, pairs.select("item_id", "listener_id"))
    value, plays = pl.col("value_held"), pl.col("plays_held")
    merged = (
        pairs.join(held, on=PAIR, how="left", suffix="_held")
        .join(play_counts, on=PAIR, how="left")
        .select(
            *PAIR,
            value,
            plays,
            value=pl.when("edited").then(value).otherwise(pl.coalesce("value", value)),
            # A total replaces the total before it. Plays with times are taken to be among it.
            plays=pl.max_horizontal(pl.coalesce("plays", plays, 0), "timed"),
        )
        .sort("item_id", "listener_id")
    )
    new = merged.filter(plays.is_null()).select(*PAIR, "value", "plays")
    differs = pl.col("value").ne_missing(value) | (pl.col("plays") != plays)
    changed = merged.filter(plays.is_not_null() & differs).select(new.columns)
    session.report.count(
        "ratings", new.height, changed.height, merged.height - new.height - changed.height
    )
    if session.dry_run or not (new.height or changed.height or new_plays.height):
        return
    with session.batch():
        sql.hold(Item, new["item_id"])
        sql.hold(Listener, new["listener_id"])
        sql.add(Play, new_plays, "listener_id, item_id, played_at")
        sql.add(Rating, new, "item_id, listener_id", _UPDATE)
        sql.upsert(Rating, changed, "item_id, listener_id", _UPDATE)
        Revision.bump(Input.RATINGS)


def _timed_plays(
    timed: pl.DataFrame, pairs: pl.DataFrame, session: Session
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The plays that are new, and how many each listener has of each item with them."""
    played = pl.concat([timed.select(PAIR), pairs.drop_nulls("plays").select(PAIR)]).unique()
    columns = _IDS | {"played_at": schema.TYPES["played_at"]}
    held = _held(Play, columns, played)
    new = timed.join(held, on=timed.columns, how="anti").sort(timed.columns)
    session.report.count("plays", added=new.height, unchanged=timed.height - new.height)
    return new, pl.concat([held, new]).group_by(PAIR).agg(timed=pl.len().cast(pl.Int32))


def _held(model: type[Rating | Play], columns: sql.Schema, pairs: pl.DataFrame) -> pl.DataFrame:
    """The stored rows of these pairs. Listeners later than any in the table need no look-up."""
    if pairs.is_empty():
        return sql.frame_of([], columns)
    last = model.objects.aggregate(last=Max("listener"))["last"] or 0
    return sql.frame_of_pairs(model, columns, pairs.filter(pl.col("listener_id") <= last))
