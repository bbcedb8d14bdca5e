import numpy as np
import polars as pl
import pytest
from django.db import transaction

from catalog import tagging
from catalog.importing.writing import write_table
from catalog.models import Item, Listener, Tag
from similarity.evaluation import splits
from similarity.evaluation.votes import Votes
from similarity.snapshots import take_snapshot

pytestmark = pytest.mark.django_db


def fill(hidden=()):
    """Votes on albums and on their songs, beside given, edited and ignored weights."""
    random = np.random.default_rng(0)
    rows = pl.DataFrame(
        {
            "number": random.integers(24, size=200),
            "tag": random.choice(list("abcdef"), 200),
            "listener": random.integers(15, size=200).astype(str),
            "rating": random.choice([0.0, 80.0], 200),
        }
    ).with_columns(
        album_id=(pl.col("number") % 6).cast(str),
        song_id=pl.when(pl.col("number") >= 4).then(pl.col("number").cast(str)),
    )
    names, known = ["album_id", "song_id"], rows.filter(~pl.col("listener").is_in(list(hidden)))
    write_table(rows.select(names))
    write_table(known.select(*names, "listener", "tag"))
    write_table(
        known.select(*names, "listener", "rating").unique([*names, "listener"], keep="first")
    )
    write_table(pl.DataFrame({"album_id": ["0", "5"], "tag": "given", "weight": 7.0}))
    edited = Item.objects.filter(key__in=["1", "7"]).values_list("pk", flat=True)
    tagging.edit_weights(edited, {tagging.tag_named("a").pk: 0, tagging.tag_named("b").pk: 3})
    Tag.objects.filter(name="f").update(ignored=True)
    tagging.tags_changed(Item.objects.values_list("pk", flat=True))


def by_names(snapshot):
    items = dict(Item.objects.values_list("pk", "key"))
    cells = {}
    for matrix, ids, names in (
        (snapshot.tags, snapshot.tag_ids, dict(Tag.objects.values_list("pk", "name"))),
        (
            snapshot.ratings,
            snapshot.listener_ids,
            dict(Listener.objects.values_list("pk", "external_id")),
        ),
    ):
        stored = matrix.tocoo()
        for row, column, value in zip(stored.row, stored.col, stored.data, strict=True):
            cells[items[snapshot.ids[row]], names[ids[column]]] = value
    return cells


@pytest.mark.parametrize("level", ["album", "song"])
def test_a_fold_is_the_catalogue_as_if_its_listeners_had_never_been(level):
    with transaction.atomic():
        fill(hidden=["2", "7", "12"])
        expected = by_names(take_snapshot(level, ["tags", "ratings"]))
        transaction.set_rollback(True)
    fill()
    whole = take_snapshot(level, ["tags", "ratings"])
    folds = list(splits.folds(whole, splits.listeners_in_order(), Votes.read()))
    assert by_names(folds[2].known) == pytest.approx(expected)
    assert by_names(whole) != pytest.approx(expected)
    assert sum(fold.hidden.nnz for fold in folds) == (whole.ratings.data > 50).sum()


def test_another_split_deals_the_same_listeners_otherwise():
    Listener.objects.bulk_create(Listener(external_id=f"fan {number}") for number in range(20))
    orders = [splits.listeners_in_order(split).tolist() for split in (0, 1, 2, 2)]
    assert len({tuple(order) for order in orders}) == 3
    assert len({tuple(sorted(order)) for order in orders}) == 1
