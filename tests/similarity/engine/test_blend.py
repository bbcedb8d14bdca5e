from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from similarity.engine import blend, sound, tags
from similarity.engine.blend import evidence, graphs
from similarity.engine.blend.signals import Signals
from similarity.engine.liking import only_entries, only_items
from similarity.engine.parameters import BlendParameters, Parameters, TagParameters
from similarity.engine.ranking import Showing
from similarity.engine.snapshot import Snapshot
from tests.tastes import scenes_of, tasteful, with_only

ITEMS = tasteful()


def ranked(snapshot, k=10, **params):
    prepared = blend.prepare(snapshot, BlendParameters(**params))
    return blend.rank(prepared, snapshot.ids, k, Showing.VARIED)


def liking(items, histories):
    """A snapshot in which each listener likes the items of one history."""
    ratings = np.zeros((items, len(histories)), np.float32)
    for listener, history in enumerate(histories):
        ratings[list(history), listener] = 100
    return replace(Snapshot.blank(items), ratings=sparse.csr_array(ratings))


def at_home(lists, rows=slice(None)):
    scenes = scenes_of(lists)
    return ((scenes[lists] == scenes[:, None]) & (lists >= 0))[rows].mean()


def test_features_are_what_their_names_say():
    signals = Signals.of(with_only(ITEMS, "tags", "ratings"))
    gatherer = evidence.Gatherer(evidence.collect(signals, signals.likes, Showing.NONE))
    pairs, known = gatherer.pairs(ITEMS.ids), gatherer.evidence

    def dense(signal, values):
        matrix = np.zeros((len(ITEMS), len(ITEMS) + 1))
        np.put_along_axis(matrix, known.links[signal, :, : values.shape[2]], values[signal], 1)
        return matrix[:, :-1]

    likes = graphs.like_vectors(signals.private(signals.likes))
    expected = {
        "like cosine": (likes @ likes.T).toarray(),
        "tag cosine": (signals.tags @ signals.tags.T).toarray(),
        "tags": dense(1, known.strengths),
        "tags > likes": dense(1, known.shares) @ dense(0, known.strengths),
        "likes < tags": dense(0, known.strengths) @ dense(1, known.shares).T,
    }
    expected["tags > likes < likes"] = expected["tags > likes"] @ dense(0, known.shares).T
    sources, places = np.nonzero(pairs.candidates >= 0)
    for name, matrix in expected.items():
        found = pairs.features[sources, gatherer.names.index(name), places] ** 2
        assert found == pytest.approx(matrix[sources, pairs.candidates[sources, places]], abs=2e-3)


def test_all_the_evidence_beats_each_part_of_it():
    alone = [ranked(with_only(ITEMS, name)).indices for name in ("tags", "ratings", "sound")]
    assert at_home(ranked(ITEMS).indices) > max(map(at_home, alone))


def test_tuning_learns_that_a_signal_is_noise(monkeypatch):
    order = np.random.default_rng(0).permutation(len(ITEMS))
    misled = replace(ITEMS, tags=ITEMS.tags[order], sound=ITEMS.sound[order])
    tuned = at_home(ranked(misled).indices)
    monkeypatch.setattr("similarity.engine.blend.tuning.FEWEST_LISTENERS", 1000)
    assert tuned > at_home(ranked(misled).indices) + 0.1


@pytest.mark.parametrize(
    ("name", "score", "params"), [("tags", tags, TagParameters()), ("sound", sound, Parameters())]
)
def test_with_one_signal_it_is_that_signals_score(name, score, params):
    items = with_only(ITEMS, name)
    expected = score.rank(score.prepare(items, params), items.ids, 10, Showing.VARIED)
    np.testing.assert_array_equal(ranked(items).shown_indices, expected.shown_indices)


@pytest.mark.parametrize("name", ["tags", "sound"])
def test_an_item_with_no_ratings_gets_a_list_and_is_listed(name):
    new = (ITEMS.ids % 5 == 0) & (np.diff(ITEMS.tags.indptr) > 0)
    items = replace(with_only(ITEMS, name), ratings=only_items(ITEMS.ratings, ~new))
    ranking = ranked(items)
    assert (ranking.shown_indices[new] >= 0).mean() > 0.9
    assert not ranking.shown_fans[new].any()
    assert at_home(ranking.indices, new) >= at_home(ranked(with_only(ITEMS, name)).indices, new)
    assert np.isin(np.flatnonzero(new), ranking.shown_indices[~new]).mean() > 0.5


@pytest.mark.parametrize("names", [["tags"], ["sound"], ["tags", "sound"]])
@pytest.mark.parametrize("history", [(), range(0, 160, 3)])
def test_a_collection_with_one_listener_or_none_is_ranked_by_the_rest(names, history):
    items = replace(with_only(ITEMS, *names), ratings=liking(160, [history]).ratings)
    ranking = ranked(items)
    assert at_home(ranking.indices) > 0.4
    assert (ranking.shown_indices >= 0).mean() > 0.9


def test_the_artist_is_no_evidence():
    genres = scenes_of(ITEMS).astype(np.int32)
    known = replace(ITEMS, genres=genres, albums=ITEMS.artists)
    unknown = replace(ITEMS, genres=genres, artists=ITEMS.albums)
    np.testing.assert_array_equal(ranked(known).indices, ranked(unknown).indices)


def test_dislikes_are_not_likes():
    without = replace(ITEMS, ratings=only_entries(ITEMS.ratings, ITEMS.ratings.data > 50))
    np.testing.assert_array_equal(ranked(ITEMS).indices, ranked(without).indices)
    disliked = replace(with_only(ITEMS), ratings=ITEMS.ratings / 2)
    assert (ranked(disliked).indices == -1).all()


def test_one_shared_listener_is_not_a_perfect_match():
    ranking = ranked(liking(4, [(0, 1), *[(2, 3)] * 6, (2,), (3,)]))
    assert ranking.indices[:, 0].tolist() == [1, 0, 3, 2]
    assert ranking.scores[0, 0] < ranking.scores[2, 0]
    assert ranking.shown_indices[:, 0].tolist() == [-1, -1, 3, 2]


def test_listeners_who_like_everything_do_not_dominate():
    everything = [[0, *range(2, 60)]] * 4  # By plain cosine, each of those beats item 1.
    ranking = ranked(liking(60, [*everything, *[(0, 1)] * 3, *[(1,)] * 4]))
    assert ranking.indices[0, 0] == 1


def test_shared_tags_do_not_show_a_lone_listeners_history():
    items = liking(7, [(0, 5, 6), *[(1, 2, 3), (4, 5, 6)] * 2])
    weights = sparse.csr_array(np.float32([[20, 0], *[[20, 4]] * 3, *[[20, 8]] * 3]))
    ranking = ranked(replace(items, tags=weights))
    assert set(ranking.shown_indices[0, :3]) == {1, 2, 3}


def test_a_shown_list_fills_past_a_crowd_by_one_artist():
    crowd, rest = range(1, 301), range(301, 321)
    items = liking(321, [*[(0, *crowd)] * 9, *[(0, *rest)] * 2, *[rest] * 20])
    ranking = ranked(replace(items, artists=np.where(items.ids <= 300, 0, items.ids)), k=20)
    assert set(ranking.indices[0]) <= set(crowd)
    assert len(set(ranking.shown_indices[0]) & set(rest)) == 18


def test_discovery_lifts_an_item_into_its_nearest_items_list():
    listed = [len(np.unique(ranked(ITEMS, k=2, discovery=each).indices)) for each in (0, 5)]
    assert listed[1] > listed[0] * 1.1
