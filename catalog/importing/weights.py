"""Writing the tags on items: weights as given, or made from counts and listeners' votes."""

import polars as pl

from catalog import tagging
from catalog.importing import sql
from catalog.importing.report import Report
from catalog.importing.session import Session
from catalog.models import TagVote, TagWeight
from catalog.models.tags import FULL_WEIGHT

PAIR = ["item_id", "tag_id"]
_IDS = dict.fromkeys(PAIR, pl.Int32)
_VOTES = _IDS | {"listener_id": pl.Int32}
_STORED = _IDS | {"imported": pl.Float64, "votes": pl.Int32, "edited": pl.Float64}
FACTS = _VOTES | {"weight": pl.Float64, "count": pl.Int32, "edited_weight": pl.Float64}
_UPDATE = (
    "imported = excluded.imported, votes = excluded.votes, "
    "edited = COALESCE(catalog_tagweight.edited, excluded.edited)"
)


def write_weights(facts: pl.DataFrame, complete: pl.Series, session: Session) -> None:
    """Write rows of `FACTS`. The `complete` items lose the imported tags that the rows lack."""
    bare = complete.filter(~complete.is_in(facts["item_id"].implode())).to_frame("item_id")
    rows = pl.concat([facts, bare], how="diagonal").sort("item_id")
    for batch in session.slices(rows, "item_id", "writing tags"):
        _write(batch, complete, session)


def recount_votes(items: pl.Series, tag: int) -> None:
    votes = sql.frame_where(TagVote, _VOTES, "item_id", items, f"tag_id = {tag:d}")
    facts = pl.concat([pl.DataFrame(schema=FACTS), votes], how="diagonal")
    write_weights(facts, items.clear(), Session(Report()))


def _write(rows: pl.DataFrame, complete: pl.Series, session: Session) -> None:
    items, rows = rows["item_id"].unique(), rows.drop_nulls("tag_id")
    in_full = pl.col("item_id").is_in(items.filter(items.is_in(complete.implode())).implode())
    votes = rows.select(list(_VOTES)).drop_nulls().unique()
    asked = items if complete.len() else votes["item_id"]
    held_votes = sql.frame_where(TagVote, _VOTES | {"id": pl.Int64}, "item_id", asked)
    new_votes = votes.join(held_votes, on=votes.columns, how="anti").sort(votes.columns)
    lost_votes = held_votes.filter(in_full).join(votes, on=votes.columns, how="anti")
    kept_votes = held_votes.join(lost_votes, on="id", how="anti").drop("id")
    voters = pl.concat([kept_votes, new_votes]).group_by(PAIR).agg(voters=pl.len().cast(pl.Int32))

    merged = _merged(rows, voters, sql.frame_where(TagWeight, _STORED, "item_id", items), in_full)
    now, held = ["imported", "votes", "edited"], ["imported_held", "votes_held", "edited_held"]
    differs = pl.any_horizontal(
        pl.col(a).ne_missing(pl.col(b)) for a, b in zip(now, held, strict=True)
    )
    changes = merged.filter(differs).sort(PAIR)
    added = changes["imported_held"].null_count()
    removed = changes.filter(
        pl.col("imported").is_null(), pl.col("imported_held").is_not_null()
    ).height
    unchanged = merged.filter(~differs, "said").height
    session.report.count("tag weights", added, changes.height - added - removed, unchanged, removed)
    session.report.count(
        "tag votes", new_votes.height, 0, votes.height - new_votes.height, lost_votes.height
    )
    if session.dry_run or not (changes.height or new_votes.height or lost_votes.height):
        return
    with session.batch():
        sql.delete(TagVote, lost_votes["id"])
        sql.add(TagVote, new_votes, "item_id, tag_id, listener_id")
        is_new, written = pl.col("stored").is_null(), [*PAIR, *now]
        sql.add(TagWeight, changes.filter(is_new).select(written), "item_id, tag_id", _UPDATE)
        sql.upsert(TagWeight, changes.filter(~is_new).select(written), "item_id, tag_id", _UPDATE)
        tagging.tags_changed(changes["item_id"].unique().to_list())


def _merged(
    rows: pl.DataFrame, voters: pl.DataFrame, held: pl.DataFrame, in_full: pl.Expr
) -> pl.DataFrame:
    """Every tag of the rows' items, with what it holds and what it should hold."""
    weight, count, votes = pl.col("weight"), pl.col("count"), pl.col("votes")
    said = rows.group_by(PAIR).agg(
        pl.col("weight", "count", "edited_weight").max(),
        voted=pl.col("listener_id").is_not_null().any(),
        said=True,
    )
    held = held.rename({name: f"{name}_held" for name in ("imported", "votes", "edited")})
    held = held.with_columns(stored=True)
    counted = pl.when(weight.is_null() & pl.col("voted")).then("voters")
    from_votes = FULL_WEIGHT * (votes / votes.max().over("item_id")).fill_nan(0).sqrt()
    # A tag that the rows leave out keeps its weight, unless the item's highest count has moved.
    same_top = votes.max().over("item_id").eq_missing(pl.col("votes_held").max().over("item_id"))
    # A tag that is only named keeps the weight that it has, as it would within one import.
    bare = pl.coalesce(weight, count, "edited_weight").is_null() & ~pl.col("voted")
    keeps = bare & pl.col("imported_held").is_not_null() & ~in_full
    return (
        said.join(held, on=PAIR, how="full", coalesce=True)
        .join(voters, on=PAIR, how="left")
        .with_columns(pl.col("said").fill_null(False))
        .with_columns(replaced=pl.col("said") & ~keeps)
        .with_columns(
            votes=pl.when("replaced")
            .then(pl.coalesce(count, counted))
            .when(~in_full)
            .then("votes_held"),
            edited=pl.coalesce("edited_held", "edited_weight"),
        )
        .with_columns(
            imported=pl.when("replaced")
            .then(
                pl.coalesce(
                    weight, from_votes, pl.when(pl.col("edited_weight").is_null()).then(FULL_WEIGHT)
                )
            )
            .when(~in_full)
            .then(pl.coalesce(pl.when(~same_top).then(from_votes), "imported_held"))
        )
    )
