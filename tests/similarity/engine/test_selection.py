from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from similarity.engine import ratings, tags
from similarity.engine.parameters import RatingParameters, TagParameters
from similarity.engine.ranking import Ranking, Showing, seeds_of
from similarity.engine.selection import select
from similarity.engine.snapshot import Snapshot
from tests.similarity.engine.definitions import shown_list

SCORES = [(tags, TagParameters()), (ratings, RatingParameters())]


def catalogue(seed, items=150):
    rng = np.random.default_rng(seed)
    steps = rng.integers(1, 5, (items, 12)) * (rng.random((items, 12)) < rng.random())
    artists, albums, versions = (
        rng.integers(lowest, rng.choice([3, 20, 500]), items, np.int32) for lowest in (-1, -1, 0)
    )
    return replace(
        Snapshot.blank(items),
        tags=sparse.csr_array(steps * np.float32(5)),
        ratings=sparse.csr_array(steps * np.float32(25)),
        artists=artists,
        albums=albums,
        versions=versions,
    )


def listed(row):
    return row[row >= 0].tolist()


@pytest.mark.parametrize(("score", "params"), SCORES)
@settings(max_examples=15)
@given(st.integers(0, 2**32), st.sampled_from([1, 5, 50]))
def test_a_shown_list_is_the_whole_ranking_walked_by_the_rules(score, params, seed, k):
    snapshot = catalogue(seed)
    prepared = score.prepare(snapshot, params)
    whole = score.rank(prepared, snapshot.ids, len(snapshot))
    varied = score.rank(prepared, snapshot.ids, k, Showing.VARIED)
    unvaried = score.rank(prepared, snapshot.ids, k, Showing.UNVARIED)
    likes = (snapshot.ratings.toarray() > 50).astype(int)
    fans = likes @ likes.T
    assert varied.indices.tolist() == whole.indices[:, :k].tolist()
    for source in snapshot.ids:
        ranked = listed(whole.indices[source])
        supported = [row for row in ranked if score is tags or fans[source, row] >= 2]
        shown = listed(varied.shown_indices[source])
        assert shown == shown_list(supported, source, snapshot, k)
        assert listed(unvaried.shown_indices[source]) == supported[:k]
        places = [ranked.index(row) for row in shown]
        assert (varied.shown_scores[source, : len(shown)] == whole.scores[source, places]).all()
        if score is ratings:
            assert (varied.shown_fans[source, : len(shown)] == fans[source, shown]).all()


def test_a_list_fills_behind_a_thousand_albums_by_one_artist():
    weights = np.array([20] * 1001 + [5] * 60, np.float32)[:, None]
    artists = np.array([0] * 1001 + list(range(1, 61)), np.int32)
    snapshot = replace(Snapshot.blank(1061), tags=sparse.csr_array(weights), artists=artists)
    ranking = tags.rank(tags.prepare(snapshot, TagParameters()), artists[:1], 50, Showing.VARIED)
    assert (ranking.indices <= 1000).all()
    assert (ranking.shown_indices > 1000).tolist() == [[False] * 2 + [True] * 48]


def test_a_list_fills_behind_a_thousand_songs_that_rest_on_one_listener():
    table = np.zeros((1061, 20), np.float32)
    table[0, :2], table[1:1001, 0], table[1001:] = 100, 100, 100
    snapshot = replace(Snapshot.blank(1061), ratings=sparse.csr_array(table))
    prepared = ratings.prepare(snapshot, RatingParameters())
    ranking = ratings.rank(prepared, snapshot.ids[:1], 50, Showing.VARIED)
    assert (ranking.indices <= 1000).all()
    assert (ranking.shown_indices > 1000).all()


@pytest.mark.parametrize(("score", "params"), SCORES)
def test_ties_follow_exported_ids_and_not_the_order_of_rows_or_columns(score, params):
    snapshot = replace(catalogue(3, 400), seeds=seeds_of(f"item {n}" for n in range(400)))
    rng = np.random.default_rng(0)
    rows, columns = rng.permutation(400), rng.permutation(12)
    moved = snapshot.only(rows)
    moved = replace(moved, tags=moved.tags[:, columns], ratings=moved.ratings[:, columns])
    first = score.rank(score.prepare(snapshot, params), rows.astype(np.int32), 10).indices
    second = score.rank(score.prepare(moved, params), snapshot.ids, 10).indices
    assert first.tolist() == np.where(second >= 0, rows[second], -1).tolist()


def test_identical_items_share_the_places_out():
    snapshot = replace(Snapshot.blank(2000), tags=sparse.csr_array(np.full((2000, 1), 20.0)))
    indices = tags.rank(tags.prepare(snapshot, TagParameters()), snapshot.ids, 10).indices
    places = np.bincount(indices.ravel(), minlength=2000)
    assert (places == 0).sum() <= 2
    assert places.max() < 30


def test_the_hash_of_an_id_never_changes():
    assert seeds_of(["007"]).tolist() == [13655456112802015817]


@pytest.mark.parametrize("from_candidates", [False, True])
@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_known_scores_are_selected_as_the_kernel_selects_its_own(from_candidates, seed):
    snapshot = catalogue(seed)
    score, params = SCORES[from_candidates]
    prepared = score.prepare(snapshot, params)
    whole = score.rank(prepared, snapshot.ids, len(snapshot))
    scores, candidates = np.where(whole.indices >= 0, whole.scores, np.float32("nan")), None
    if from_candidates:
        likes = (snapshot.ratings.toarray() > 50).astype(np.int32)
        fans = np.take_along_axis(likes @ likes.T, whole.indices, axis=1)
        candidates = whole.indices, fans, fans >= 2
    else:
        by_row = np.full((150, 151), -np.inf, np.float32)
        np.put_along_axis(by_row, whole.indices, scores, axis=1)
        scores = by_row[:, :150].copy()
    out = Ranking.blank(150, 10, Showing.VARIED)
    select(scores, snapshot.ids, snapshot.identity, Showing.VARIED, out, candidates)
    expected = score.rank(prepared, snapshot.ids, 10, Showing.VARIED)
    assert [array.tolist() for array in out] == [array.tolist() for array in expected]


@pytest.mark.parametrize("k", [1, 31, 32, 50, 64, 65, 300])
@pytest.mark.parametrize("hashes", [1, 3, 1000])
def test_the_best_are_kept_in_any_order_of_arrival_though_their_hashes_collide(k, hashes):
    rng, blank = np.random.default_rng(k), Snapshot.blank(1000)
    identity = replace(blank, seeds=blank.seeds[blank.ids % hashes]).identity
    rising = np.sort(rng.integers(0, 40, 1000)).astype(np.float32)
    scores = np.stack([rising, rising[::-1], rng.permutation(rising), np.ones(1000, np.float32)])
    out = Ranking.blank(4, k, Showing.NONE)
    select(scores, blank.ids[:4], identity, Showing.NONE, out)
    for source, (row, chosen) in enumerate(zip(scores, out.indices, strict=True)):
        assert len(set(listed(chosen)) - {source}) == k
        assert row[chosen].tolist() == sorted(np.delete(row, source), reverse=True)[:k]
