"""Gathering every way in which tables give tags into one frame of facts."""

from collections.abc import Iterator

import polars as pl

from catalog.importing import schema, vocabulary, weights
from catalog.importing.schema import Table
from catalog.importing.session import Session

_KIND = r"^\s*(.{1,50}?)---\s*([^\s-].*)$"  # As MTG-Jamendo spells them: genre---jazz.


def has_tags(table: Table) -> bool:
    return table.has(*schema.TAG_NAMES, *schema.TAG_LISTS)


def has_votes(table: Table) -> bool:
    """Whether its listeners are there to give tags. Beside ratings, tags describe the item."""
    return table.has(*schema.TAG_NAMES, "tags") and not table.has("rating", "plays", "played_at")


def write_tags(tables: list[Table], complete: pl.Series, session: Session) -> None:
    """Write the tables' tags. Their `item` and `listener` are primary keys by now."""
    frames = [frame for table in tables for frame in _rows(table)]
    if not frames:
        return
    rows = pl.concat(frames).filter(pl.col("tag").is_not_null() | pl.col("tag_id").is_not_null())
    mentions = rows.select(vocabulary.COLUMNS).unique(maintain_order=True)
    name, kind = pl.col("tag").cast(pl.String), pl.col("tag_kind").cast(pl.String)
    spelled = mentions.cast({pl.Categorical: pl.String}).with_columns(
        tag=pl.coalesce(name.str.extract(_KIND, 2), name),
        tag_kind=pl.coalesce(kind, name.str.extract(_KIND, 1).str.strip_chars()),
    )
    mentions = mentions.with_columns(tag_pk=vocabulary.Vocabulary(spelled, session).ids)
    facts = rows.drop_nulls("item").join(mentions, on=vocabulary.COLUMNS, nulls_equal=True)
    facts = facts.select(
        *("weight", "count", "edited_weight"),
        item_id="item",
        tag_id="tag_pk",
        listener_id="listener",
    )
    weights.write_weights(facts, complete, session)


def _rows(table: Table) -> Iterator[pl.DataFrame]:
    """A row for each tag, whether the table has a column of them or lists."""
    if table.has(*schema.TAG_NAMES):
        yield _selected(table)
    for name, kind in schema.TAG_LISTS.items():
        if table.has(name):
            voting = ["listener"] if name == "tags" and has_votes(table) else []
            own = ["weight", "count"] if not table.has(*schema.TAG_NAMES) else []
            kept = [column for column in ("item", *voting, *own) if table.has(column)]
            rows = table.frame.select(*kept, tag=name).explode("tag").unique(maintain_order=True)
            yield _selected(Table(rows.with_columns(tag_kind=pl.lit(kind, pl.String))))


def _selected(table: Table) -> pl.DataFrame:
    columns = (*vocabulary.COLUMNS, "weight", "count", "edited_weight")
    listener = pl.col("listener") if table.has("listener") else pl.lit(None, pl.Int32)
    rows = table.frame.select("item", *map(table.column, columns), listener=listener)
    return rows.cast({pl.String: pl.Categorical})
