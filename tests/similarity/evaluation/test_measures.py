from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, stats

from similarity.engine.snapshot import Snapshot
from similarity.evaluation import comparing, measures, splits
from tests.tastes import tasteful


def lists(*rows):
    return np.array([[*row, *[-1] * (50 - len(row))] for row in rows], np.int32)


def test_the_measures_of_a_worked_example():
    hidden = sparse.csr_array(np.float32([[1, 1, 0, 0], [1, 1, 1, 1], [0, 0, 0, 1], [0, 0, 0, 0]]))
    ranked = lists([1, 3], [0, 2], [], [1])
    [result] = measures.judge([ranked], hidden, hidden, Snapshot.blank(4).seeds)
    # Three sources have hidden fans, so there are 30 places.
    assert result == pytest.approx(
        {
            "agreement": (2 / 8**0.5 + 2 / 8**0.5 + 1 / 2) / 30,
            "precision": (2 / 2 + 2 / 4 + 1 / 4) / 30,
            "coverage": 1,
            "popular_share": 2 / 5,
        }
    )


def test_unknown_artists_and_empty_places_are_never_the_same_artist():
    artists = np.array([-1, -1, 7, 7])
    assert measures.same_artist(lists([1], [0], [0, 3], []), artists).tolist() == [0, 0, 1, 0]


def test_intervals_are_students():
    values = [0.11, 0.17, 0.12, 0.13, 0.12]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    by_artist = measures.over_artists([np.repeat(values, 3)], np.repeat(np.arange(5), 3))
    for estimate in (measures.over_folds(values), by_artist):
        assert (estimate["low"], estimate["high"]) == pytest.approx(expected)


@pytest.mark.parametrize("lister", [comparing.random_lists, comparing.popular_lists])
@pytest.mark.parametrize("size", [1, 9, 70])
def test_baselines_list_other_items_once(lister, size):
    [ranked] = lister(tasteful(size))
    for source, row in enumerate(ranked):
        assert len(set(row) - {source, -1}) == min(size - 1, 50)


def test_a_sample_takes_whole_artists_of_any_size():
    artists = np.repeat(np.arange(1000, dtype=np.int32), [1, 9] * 500)
    sample = splits.sampled(replace(Snapshot.blank(5000), artists=artists), 1000)
    sizes = np.unique(sample.artists, return_counts=True)[1]
    assert len(sample) == 1000
    assert np.isin(sizes, [1, 9], invert=True).sum() <= 1
    assert (sizes == 1).mean() == pytest.approx(0.5, abs=0.1)
