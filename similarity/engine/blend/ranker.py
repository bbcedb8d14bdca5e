"""The blend's score: a weighted sum of the features, and a small network that corrects it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from similarity.engine.arrays import Floats

DEFAULT_WEIGHTS = {
    "like cosine": 1.0,
    "fans": 0.6,
    "likes > likes < likes": 2.0,
    "tag cosine": 1.5,
    "tags > likes": 0.4,
    "likes < tags": 0.4,
    "sound score": 2.0,
    "sound": 0.5,
    "embedding": 1.5,
}
UNITS = 16
STEPS, BATCH, RATE = 600, 32, 0.03
CONTENDERS = 30
"""Only the candidates that rank this high teach the network, since only they can be listed."""


class Ranker(NamedTuple):
    """score = direct · x + outer · relu(inner x + offsets), for a pair's features x."""

    direct: Floats
    inner: Floats
    offsets: Floats
    outer: Floats

    @classmethod
    def default(cls, names: Sequence[str]) -> "Ranker":
        direct = np.array([DEFAULT_WEIGHTS.get(name, 0) for name in names], np.float32)
        nothing = np.zeros(0, np.float32)
        return cls(direct, nothing.reshape(0, len(names)), nothing[:, None], nothing)

    def units(self, features: Floats) -> Floats:
        sums: Floats = self.inner @ features
        sums += self.offsets
        np.maximum(sums, 0, out=sums)
        return sums

    def scores(self, features: Floats) -> Floats:
        """`features` are by source, feature and candidate."""
        return self.direct @ features + self.outer @ self.units(features)


def learn(start: Ranker, features: Floats, merits: Floats, caution: float) -> Ranker:
    """Fit a correction to `start`, so that a softmax over each source's scores follows `merits`.

    A merit of -1 marks an empty place. `caution` is the weight decay that pulls back to `start`.
    This is Adam on standardised features, and it overwrites `features` with those.
    """
    listed, rng = merits >= 0, np.random.default_rng(0)
    given = np.where(listed, start.scores(features), np.float32(-1e9))
    sample = features[::8].transpose(1, 0, 2)[:, listed[::8]]
    means, spreads = sample.mean(axis=1, keepdims=True), sample.std(axis=1, keepdims=True)
    scales = np.where(spreads > 1e-4, 1 / np.maximum(spreads, 0.05), np.float32(0))
    features -= means
    features *= scales
    inner = rng.standard_normal((UNITS, len(means)), np.float32) / len(means) ** 0.5
    offsets, outer = np.zeros((UNITS, 1), np.float32), np.zeros(UNITS, np.float32)
    fitted = Ranker(np.zeros_like(start.direct), inner, offsets, outer)
    moments = [np.zeros((2, *weights.shape), np.float32) for weights in fitted]
    for step in range(1, STEPS + 1):
        batch = rng.integers(len(merits), size=BATCH)
        slopes = _slopes(fitted, features[batch], given[batch], merits[batch])
        for weights, slope, (mean, square) in zip(fitted, slopes, moments, strict=True):
            slope += caution * weights
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weights -= (
                RATE * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            )
    inner = fitted.inner * scales.T
    direct = start.direct + fitted.direct * scales[:, 0]
    return Ranker(direct, inner, fitted.offsets - inner @ means, fitted.outer)


def _slopes(fitted: Ranker, features: Floats, given: Floats, merits: Floats) -> Ranker:
    """The gradient of the cross-entropy among each source's contenders."""
    scores = given + fitted.scores(features)
    best = np.argsort(-scores, axis=1, kind="stable")[:, :CONTENDERS]
    sources = np.arange(len(best))[:, None]
    scores, merits = scores[sources, best], np.maximum(merits[sources, best], 0)
    odds = np.exp(scores - scores[:, :1])
    errors = odds * (merits.sum(axis=1) / odds.sum(axis=1))[:, None] - merits
    errors = errors.ravel() / max(float(merits.sum()), 1e-9)
    chosen = features[sources, :, best].reshape(errors.size, -1).T
    units = fitted.units(chosen)
    passed = np.outer(fitted.outer, errors) * (units > 0)
    return Ranker(
        chosen @ errors, passed @ chosen.T, passed.sum(axis=1, keepdims=True), units @ errors
    )
