from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats
from scipy.spatial.distance import cdist

from similarity.engine import content, genregram, sound
from similarity.engine.parameters import Parameters
from similarity.engine.ranking import Showing
from similarity.engine.snapshot import Snapshot

METHODS = pytest.mark.parametrize("method", [content, sound])


def songs(features, **labels):
    labels = {name: np.asarray(values, np.int32) for name, values in labels.items()}
    return replace(Snapshot.blank(len(features)), sound=np.float32(features), **labels)


def ranked(method, snapshot, k=10, showing=Showing.NONE, rows=None):
    prepared = method.prepare(snapshot, Parameters())
    return method.rank(prepared, snapshot.ids if rows is None else rows, k, showing)


def clustered(count, seed=0):
    """Clusters of very different tightness, with near and exact copies far from the centre."""
    random = np.random.default_rng(seed)
    cluster = random.integers(12, size=count)
    noise = random.normal(size=(count, 20)) * np.geomspace(1e-4, 2, 12)[cluster, None]
    features = random.normal(size=(12, 20))[cluster] * 3 + noise
    features[:40] = 30 + random.normal(size=(40, 20)) * 1e-4
    features[40:45] = features[45]
    return features, cluster


def by_definition(method, snapshot):
    points = stats.zscore(snapshot.sound.astype(float))
    apart = cdist(points, points)
    scores = -apart
    if method is sound:
        others = np.where(np.eye(len(points)), np.nan, apart)
        others = others[:, np.argsort(snapshot.seeds)[: sound.REFERENCES]]
        means = np.nanmean(others, axis=1)
        spreads = np.maximum(np.nanstd(others, axis=1), 0.05 * means + 0.01)
        further = special.log_ndtr((means[:, None] - apart) / spreads[:, None])
        scores = special.ndtri_exp(further + further.T)
    np.fill_diagonal(scores, -np.inf)
    return scores


@METHODS
@pytest.mark.parametrize("count", [60, 1500])
def test_lists_match_the_dense_definition_even_among_near_duplicates(method, count):
    snapshot = songs(clustered(count)[0])
    expected, found = by_definition(method, snapshot), ranked(method, snapshot, 20)
    assert np.abs(found.scores - np.take_along_axis(expected, found.indices, 1)).max() < 1e-4
    assert np.abs(found.scores + np.sort(-expected)[:, :20]).max() < 1e-4


@METHODS
def test_a_list_is_the_same_whichever_rows_are_asked_for_with_it(method):
    snapshot = songs(clustered(1500)[0])
    together = ranked(method, snapshot, showing=Showing.VARIED)
    for rows in ([3], [42], [1499, 7, 800]):
        alone = ranked(method, snapshot, showing=Showing.VARIED, rows=np.int32(rows))
        assert all(np.array_equal(a, b[rows]) for a, b in zip(alone, together, strict=True))


@METHODS
@pytest.mark.parametrize("k", [20, 30])  # Its 13 artists can fill 26 places.
def test_shown_lists_fill_past_a_thousand_nearer_songs_by_one_artist(method, k):
    features, artists = clustered(1600)
    features[100:1200], artists[100:1200] = features[100:1200] * 1e-3, 12
    snapshot = songs(features, artists=artists)
    rows = np.int32([100, 1300])
    found = ranked(method, snapshot, k, Showing.VARIED, rows)
    for scores, shown in zip(
        by_definition(method, snapshot)[rows], found.shown_scores, strict=True
    ):
        seen, expected = Counter(), []
        for row in np.argsort(-scores)[:-1]:
            seen[artists[row]] += 1
            expected += [scores[row]] * (seen[artists[row]] <= 2)
        assert shown == pytest.approx((expected + [0] * k)[:k], abs=1e-4)


@METHODS
def test_songs_without_features_neither_get_lists_nor_enter_them(method):
    features = np.random.default_rng(0).normal(size=(5, 3))
    features[[0, 3]] = np.nan
    found = ranked(method, songs(features), 3)
    assert [sorted(row) for row in found.indices.tolist()] == [
        *([-1, -1, -1], [-1, 2, 4], [-1, 1, 4], [-1, -1, -1], [-1, 1, 2])
    ]


@METHODS
@pytest.mark.parametrize("shape", [(0, 0), (3, 0), (1, 4), (2, 4), (900, 4)])
def test_no_songs_no_features_and_identical_songs_give_finite_lists(method, shape):
    found = ranked(method, songs(np.ones(shape)), 5)
    assert np.isfinite(found.scores).all()
    assert (found.indices >= 0).sum() == (shape[0] * min(shape[0] - 1, 5) if shape[1] else 0)


def test_pairs_score_as_they_do_in_lists():
    snapshot = songs(clustered(60)[0])
    prepared = sound.prepare(snapshot, Parameters())
    found = sound.rank(prepared, snapshot.ids, 70)
    scores = sound.score_pairs(prepared, snapshot.ids, found.indices)
    assert np.array_equal(scores, np.where(found.indices < 0, np.nan, found.scores), equal_nan=True)


def test_mutual_proximity_spreads_the_lists_over_more_songs():
    snapshot = songs(np.random.default_rng(0).normal(size=(600, 60)))
    plain, mutual = (
        np.bincount(ranked(each, snapshot).indices.ravel()) for each in (content, sound)
    )
    assert mutual.max() < plain.max() / 2


def genre_songs(genres, telling):
    random = np.random.default_rng(1)
    labels = random.integers(genres, size=600)
    features = random.normal(size=(600, 40))
    features[:, :5] += random.normal(size=(genres, 5))[labels] * telling
    return features, labels


def test_genres_known_for_half_the_songs_improve_the_lists_of_the_others():
    features, labels = genre_songs(6, telling=1.5)

    def share(**known):
        near = ranked(sound, songs(features, **known)).indices[::2]
        return (labels[near] == labels[::2, None]).mean()

    assert share(genres=np.where(np.arange(600) % 2, labels, -1)) > share() + 0.1


def test_genres_that_cannot_be_heard_change_nothing():
    features, labels = genre_songs(6, telling=0)
    assert genregram.towards_genres(features, songs(features, genres=labels)) is features


def test_a_copy_stays_nearest_when_two_genres_give_one_dimension():
    features, labels = genre_songs(2, telling=3)
    features[1], labels[1] = features[0] + np.random.default_rng(2).normal(size=40) / 5, labels[0]
    assert ranked(sound, songs(features, genres=labels)).indices[:2, 0].tolist() == [1, 0]
