"""What runs, previews and evaluations may expect of every algorithm."""

import io
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from similarity.engine.algorithms import ALGORITHMS
from similarity.engine.ranking import Showing
from tests.tastes import scenes_of, tasteful, with_only

pytestmark = pytest.mark.parametrize("name", ALGORITHMS)
ITEMS = tasteful()


def prepare(name, snapshot):
    return ALGORITHMS[name].prepare(snapshot, ALGORITHMS[name].parameters())


@cache
def prepared(name):
    return prepare(name, ITEMS)


def rank(name, arrays=None, rows=None, k=20, showing=Showing.VARIED):
    arrays = arrays or prepared(name)
    rows = np.arange(len(arrays["ids"])) if rows is None else rows
    return ALGORITHMS[name].rank(arrays, np.asarray(rows, np.int32), k, showing)


def assert_same(ours, theirs):
    for left, right in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(left, right)


def test_it_finds_the_scenes(name):
    scenes, first = scenes_of(ITEMS), rank(name).indices[:, :5]
    assert (scenes[first] == scenes[:, None])[first >= 0].mean() > 0.5  # Chance is an eighth.


def test_lists_are_best_first_without_the_source_repeats_or_gaps(name):
    ranking = rank(name)
    for indices, scores in (ranking[:2], ranking[2:4]):
        for source, (row, its_scores) in enumerate(zip(indices, scores, strict=True)):
            count = (row >= 0).sum()
            assert len(set(row[:count]) - {source, -1}) == count
            assert np.isfinite(its_scores).all()
            assert (np.diff(its_scores[:count]) <= 0).all()
            assert not its_scores[count:].any()


def test_a_list_does_not_depend_on_what_else_is_asked_for(name):
    whole, rows = rank(name), [150, 3, 77, 3]
    assert_same(rank(name, rows=rows), [part[rows] for part in whole])
    assert_same(rank(name, k=5), [part[:, :5] for part in whole])
    assert_same(rank(name, showing=Showing.NONE)[:2], whole[:2])
    assert rank(name, rows=[]).indices.shape == (0, 20)


def test_prepared_arrays_survive_storage(name):
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **prepared(name))
    file.seek(0)
    assert_same(rank(name, dict(np.load(file))), rank(name))


def test_the_order_of_primary_keys_changes_no_list(name):
    random = np.random.default_rng(1)
    order = random.permutation(len(ITEMS))
    moved = ITEMS.only(order)
    columns = {part: getattr(moved, part) for part in ("tags", "ratings")}
    shuffled = {
        part: matrix[:, random.permutation(matrix.shape[1])].sorted_indices()
        for part, matrix in columns.items()
    }
    ranking = rank(name, prepare(name, replace(moved, ids=ITEMS.ids, **shuffled)))
    original, whole = np.append(order, -1), rank(name)
    np.testing.assert_array_equal(original[ranking.indices], whole.indices[order])
    np.testing.assert_array_equal(original[ranking.shown_indices], whole.shown_indices[order])


def test_shown_lists_are_varied_unless_that_is_lifted(name):
    def most_alike(showing, labels):
        lists = rank(name, showing=showing).shown_indices
        return max(max(Counter(labels[row[row >= 0]]).values(), default=0) for row in lists)

    assert most_alike(Showing.VARIED, ITEMS.artists) == 2
    assert most_alike(Showing.VARIED, ITEMS.versions) == 1
    assert most_alike(Showing.UNVARIED, ITEMS.artists) > 2


def test_no_shown_entry_rests_on_one_listener(name):
    items = with_only(ITEMS, "tags", "ratings")
    ranking = rank(name, prepare(name, items))
    likes, tags, inputs = (
        items.ratings.toarray() > 50,
        items.tags.toarray(),
        ALGORITHMS[name].inputs,
    )
    for source, place in np.argwhere(ranking.shown_indices >= 0):
        target = ranking.shown_indices[source, place]
        fans = (likes[source] & likes[target]).sum() if "ratings" in inputs else 0
        assert ranking.shown_fans[source, place] == fans
        assert fans >= 2 or ("tags" in inputs and tags[source] @ tags[target] > 0)


@pytest.mark.parametrize("size", [1, 2, 3, 12])
def test_a_tiny_catalogue_is_ranked(name, size):
    ranking = rank(name, prepare(name, ITEMS.only(np.arange(size) * 8)))
    assert ranking.indices.shape == (size, 20)
    assert ((ranking.indices >= 0).sum(axis=1) < size).all()


def test_with_no_inputs_every_list_is_empty(name):
    assert (rank(name, prepare(name, with_only(ITEMS))).indices == -1).all()
