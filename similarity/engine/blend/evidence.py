"""From graphs to candidates, each with the features that the ranker weighs."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse, special

from similarity.engine import sound
from similarity.engine.arrays import Ints, Prepared, pack, unpack
from similarity.engine.blend import graphs
from similarity.engine.blend.discovery import NEWCOMERS, newcomers
from similarity.engine.blend.embedding import embed
from similarity.engine.blend.gathering import FAN, WEIGHT_UNIT, Evidence, Pairs, Scratch, gather
from similarity.engine.blend.graphs import LINKS, STEPS
from similarity.engine.blend.signals import Signals, has_sound
from similarity.engine.layout import Rows
from similarity.engine.ranking import Showing
from similarity.engine.selection import rows_of

TRAITS = ("likes", "tags", "has likes", "has sound")
EMBEDDING = 2


def feature_names(signals: Sequence[str]) -> list[str]:
    """`a > b` steps from the source by a and then by b. `< b` then meets the candidate's links."""
    near = [*signals, *(f"{signal} > likes" for signal in signals)]
    met = [f"{path} < {signal}" for signal in signals for path in near]
    traits = [f"{whose} {trait}" for whose in ("source", "candidate") for trait in TRAITS]
    return ["like cosine", "tag cosine", "embedding", *near, *met, "fans", "sound score", *traits]


def collect(signals: Signals, likes: sparse.csr_array, showing: Showing) -> Prepared:
    """All that `Gatherer` needs, as if `likes` were the only likes."""
    items, likes = signals.items, signals.private(likes)
    vectors, fans = graphs.like_vectors(likes), np.diff(likes.indptr)
    found = [graphs.by_likes(likes, vectors, items.identity, showing), *signals.graphs.values()]
    traits = np.log1p(fans), np.log1p(np.diff(signals.tags.indptr)), fans > 0, has_sound(items)
    links, strengths, shares, spares = (np.stack(part) for part in zip(*found, strict=True))
    evidence = Evidence(
        links,
        strengths,
        shares,
        spares,
        newcomers(found, fans > 0, items.seeds),
        np.stack(traits, dtype=np.float32),
        graphs.like_lengths(likes),
        FAN + np.ceil(graphs.listener_weights(likes) * WEIGHT_UNIT).astype(np.int64),
        embed(vectors, signals.tags),
    )
    return {
        **signals.sound,
        **pack("evidence", evidence),
        **pack("likes", _pattern(likes)),
        **pack("liked", _pattern(likes.T.tocsr())),
        **pack("tags", rows_of(signals.tags)),
        "tag_count": np.array(signals.tags.shape[1]),
        "signals": np.array(signals.names),
    }


class Gatherer:
    """Measures pairs for one thread, which reuses its working space."""

    def __init__(self, prepared: Prepared) -> None:
        self.prepared = prepared
        self.evidence = unpack("evidence", Evidence, prepared)
        self.matrices = [unpack(name, Rows, prepared) for name in ("likes", "liked", "tags")]
        self.names = feature_names(prepared["signals"].tolist())
        signals, items = self.evidence.links.shape[:2]
        self.room = NEWCOMERS + LINKS * (signals + 1)
        self.width = min(items, self.room + LINKS)
        slots = 2 + NEWCOMERS + signals * LINKS * (2 + STEPS)
        self.scratch = Scratch(
            np.zeros(items + 1, np.uint16),
            np.zeros(slots, np.int32),
            np.zeros((slots, 2 * signals), np.float32),
            np.zeros(slots, np.bool_),
            np.zeros((self.width * STEPS + 1, 3), np.int32),
            np.zeros(items, np.int64),
            np.zeros(prepared["tag_count"]),
        )

    def pairs(self, sources: Ints) -> Pairs:
        shape, fans = (len(sources), self.width), self.names.index("fans")
        features = np.zeros((len(sources), len(self.names), self.width), np.float32)
        candidates, counts = np.full(shape, -1, np.int32), np.zeros(len(sources), np.int32)
        pairs = Pairs(candidates, counts, np.zeros(shape, np.int32), features)
        likes, liked, tags = self.matrices
        gather(self.evidence, likes, liked, tags, sources, self.room, self.scratch, pairs)
        for similarities in (features[:, :EMBEDDING], features[:, EMBEDDING + 1 : fans]):
            np.sqrt(similarities, out=similarities)
        features[:, fans] = np.log1p(pairs.fans.astype(np.float32))
        if "sound" in self.names:
            scores = sound.score_pairs(self.prepared, sources, pairs.candidates)
            features[:, fans + 1] = np.nan_to_num(special.expit(scores))
        for number, trait in enumerate(self.evidence.traits, fans + 2):
            features[:, number] = trait[sources, None]
            features[:, number + len(TRAITS)] = trait[pairs.candidates]
        return pairs


def _pattern(matrix: sparse.csr_array) -> Rows:
    return rows_of(matrix)._replace(values=np.zeros(0, np.float32))
