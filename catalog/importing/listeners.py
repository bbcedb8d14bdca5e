"""Giving rows their listeners' primary keys."""

from itertools import islice

import polars as pl

from catalog.importing import sql
from catalog.importing.schema import Table
from catalog.importing.session import ROWS_PER_BATCH, Session
from catalog.models import Listener

_STORED = {"external_id": pl.String, "id": pl.Int32}


def number_listeners(tables: list[Table], session: Session) -> None:
    """Replace each table's `listener` by a primary key, making the listeners that are new."""
    tables = [table for table in tables if table.has("listener")]
    if not tables:
        return
    listener = pl.col("listener")
    for table in tables:
        table.frame = table.frame.with_columns(listener.cast(pl.Categorical))
    distinct = pl.concat(table.frame.select(listener.unique()) for table in tables)
    text = listener.cast(pl.String)
    # Shorter ids first, so that numbers come in their own order, whatever that of the rows.
    distinct = distinct.drop_nulls().unique().sort(text.str.len_bytes(), text)
    ids = [pl.Series(dtype=pl.Int32)]
    for done, batch in enumerate(distinct.iter_slices(ROWS_PER_BATCH)):
        session.watcher(done * ROWS_PER_BATCH / distinct.height, "writing listeners")
        ids.append(_ids(batch.select(external_id=text), session))
    # A category's code is a small number, so an array makes the quickest and smallest map.
    codes = distinct["listener"].to_physical()
    by_code = pl.zeros(int(codes.to_numpy().max(initial=0)) + 1, pl.Int32, eager=True)
    by_code.scatter(codes, pl.concat(ids))
    for table in tables:
        numbered = by_code.gather(table.frame["listener"].to_physical())
        table.frame = table.frame.with_columns(listener=numbered)


def _ids(batch: pl.DataFrame, session: Session) -> pl.Series:
    stored = sql.frame_where(Listener, _STORED, "external_id", batch["external_id"])
    new = batch.join(stored, on="external_id", how="anti", maintain_order="left")
    session.report.count("listeners", added=new.height, unchanged=stored.height)
    if session.dry_run or new.is_empty():
        ids = list(islice(session.unsaved_ids, new.height))
    else:
        with session.batch():
            ids = sql.insert_numbered(Listener, new)
    known = pl.concat([stored, new.with_columns(id=pl.Series(ids, dtype=pl.Int32))])
    return batch.join(known, on="external_id", how="left", maintain_order="left")["id"]
