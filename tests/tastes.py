"""Generated catalogues in which items, listeners, tags and sound all follow a few scenes."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from similarity.engine.snapshot import Snapshot

SCENES = 8


def scenes_of(snapshot):
    return np.arange(len(snapshot)) % SCENES


def tasteful(items=160, listeners=240, seed=0):
    """A snapshot with every input. Four items share an artist, and every tenth has a twin."""
    random, blank = np.random.default_rng(seed), Snapshot.blank(items)
    scene = scenes_of(blank)

    def drawn(columns, within, outside):
        at_home = scene[:, None] == np.arange(columns) % SCENES
        return at_home, random.random(at_home.shape) < np.where(at_home, within, outside)

    at_home, rated = drawn(listeners, 0.3, 0.03)
    liked = random.random(rated.shape) < np.where(at_home, 0.9, 0.4)
    ratings = rated * np.where(liked, random.choice([70, 100], rated.shape), 20)
    tags = drawn(40, 0.4, 0.03)[1] * random.integers(1, 21, (items, 40))
    sound = random.normal(size=(SCENES, 12))[scene] + random.normal(size=(items, 12))
    return replace(
        blank,
        artists=(blank.ids // (4 * SCENES) * SCENES + scene).astype(np.int32),
        versions=np.where(blank.ids % 10 == 9, blank.ids - SCENES, blank.ids).astype(np.int32),
        tags=sparse.csr_array(tags, dtype=np.float32),
        tag_ids=np.arange(40, dtype=np.int32),
        ratings=sparse.csr_array(ratings, dtype=np.float32),
        listener_ids=np.arange(listeners, dtype=np.int32),
        sound=sound.astype(np.float32),
    )


def with_only(snapshot, *inputs):
    blank = Snapshot.blank(len(snapshot))
    absent = {"tags", "ratings", "sound"} - set(inputs)
    return replace(snapshot, **{name: getattr(blank, name) for name in absent})
