"""Each score as it is defined, dense and in float64, to hold the kernel against."""

from collections import Counter

import numpy as np


def tag_scores(weights, a=1.0, b=0.5, sources=slice(None)):
    x, y = weights[sources, None, :] / 20, weights[None, :, :] / 20
    lacking, extra = np.minimum(0, y - x), np.minimum(0, x - y)
    z = np.sqrt(x * y) + a * lacking * lacking * lacking + b * extra * extra * extra
    return np.where((x * y > 0).any(axis=2), z.sum(axis=2), -np.inf)


def draft_scores(weights):
    x, y = weights[:, None, :], weights[None, :, :]
    z = (20 - abs(x - y)) * x / 20 + np.minimum(0, y - x) * (1 - y / 20) ** 4
    return np.where((x * y > 0).any(axis=2), (z * (x > 0)).sum(axis=2), -np.inf)


def rating_scores(ratings, bias=0.0, sources=slice(None)):
    """`ratings` has NaN where there is none."""
    vectors = np.nan_to_num(ratings - bias)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    units = vectors / np.where(lengths > 0, lengths, 1)
    cosines = units[sources] @ units.T
    return np.where(cosines > 1e-7, cosines, -np.inf)


def assert_exact(indices, scores, truth, sources=None):
    """Scores within 1e-4, best first, nobody twice or their own neighbour, and none left out."""
    assert np.isfinite(scores).all()
    truth, k = truth.copy(), indices.shape[1]
    truth[range(len(truth)), range(len(truth)) if sources is None else sources] = -np.inf
    truth = np.pad(truth, [(0, 0), (0, k)], constant_values=-np.inf)  # What index -1 finds.
    found, best = np.take_along_axis(truth, indices, axis=1), -np.sort(-truth)[:, :k]
    listed = indices >= 0
    assert (listed == np.isfinite(best)).all()
    assert all(len(set(row[row >= 0])) == (row >= 0).sum() for row in indices)
    assert (np.diff(scores)[listed[:, 1:]] <= 0).all()
    np.testing.assert_allclose(scores[listed], found[listed], rtol=0, atol=1e-4)
    np.testing.assert_allclose(found[listed], best[listed], atol=1e-5)


def shown_list(ranked, source, snapshot, k):
    """Walk a whole ranking, taking what the rules on variety allow."""
    taken, used = [], Counter({("version", snapshot.versions[source]): 1})
    for row in ranked:
        limits = {
            ("artist", snapshot.artists[row]): 2,
            ("album", snapshot.albums[row]): 2,
            ("version", snapshot.versions[row]): 1,
        }
        if all(group[1] < 0 or used[group] < limit for group, limit in limits.items()):
            taken.append(row)
            used.update(limits.keys())
    return taken[:k]
