"""Listening to one file. Nothing here needs Django, so that helper processes start quickly."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from catalog.audio import features
from catalog.audio.decoding import SHORTEST, Recording, Samples, has_sound, open_recording

EXCERPTS, SECONDS = 3, 5
"""A few stretches spread through a song tell more of it than one long stretch does."""


class Analysis(NamedTuple):
    duration: float
    digest: str  # Of the length and the excerpts, so the same whatever the file's name and tags.
    features: bytes


def analyse(path: str | Path) -> Analysis:
    """Raises OSError if the file cannot be read, and UnusableError if it is no good."""
    with open_recording(path) as recording:
        excerpts, duration = _excerpts(recording), recording.duration
    digest = hashlib.sha256(f"{duration:.1f}".encode())
    for excerpt in excerpts:
        digest.update(excerpt.data)
    vector = features.describe(excerpts)
    return Analysis(duration, digest.hexdigest()[:32], vector.astype("<f4").tobytes())


def stretches(duration: float) -> list[tuple[float, float]]:
    """Where each excerpt starts, and how long it is."""
    spare = duration - EXCERPTS * SECONDS
    if spare <= 0:
        return [(0, EXCERPTS * SECONDS)]
    gap = spare / (EXCERPTS + 1)
    return [(gap + number * (gap + SECONDS), SECONDS) for number in range(EXCERPTS)]


def _excerpts(recording: Recording) -> list[Samples]:
    read = (
        recording.read(start, seconds, features.RATE, "mono")[0]
        for start, seconds in stretches(recording.duration)
    )
    excerpts = [each for each in read if len(each) >= SHORTEST * features.RATE and has_sound(each)]
    if excerpts:
        return excerpts
    # The sound is elsewhere, or the channels cancel out when they are mixed.
    channels = recording.audible(0, SECONDS, features.RATE, "stereo")
    return [np.ascontiguousarray(channels[channels.std(axis=1).argmax()])]
