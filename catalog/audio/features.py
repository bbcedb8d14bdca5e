"""What a song sounds like, as a short vector: timbre, rhythm and pitch classes.

The kinds of feature follow Tzanetakis and Cook, "Musical Genre Classification of Audio Signals"
(2002). None depends on volume, or on anything above 7 kHz, where codecs and sample rates differ.
With any change to the values, raise `FEATURES_VERSION` in `catalog.models.audio`.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

Values = NDArray[np.floating]

RATE = 16_000
HIGHEST = 7_000
WINDOW, HOP = 512, 256
PITCH_WINDOW = 4096
LOWEST_NOTE, HIGHEST_NOTE = 90, 3000
BANDS, COEFFICIENTS = 40, 13
FLOOR = 1e-4
"""Of a band's mean power. Quieter detail is a codec's noise, or the last bit of a quiet file."""
PULSES = np.array([0.4, 1.2, 3, 7, 20])
"""Edges, in hertz, of the bands in which the pulsing of loudness is summed."""


def describe(excerpts: Sequence[NDArray[np.float32]]) -> NDArray[np.float32]:
    """The features of mono excerpts at RATE. Each lasts half a second or more, and has sound."""
    level = np.sqrt(np.mean([excerpt.var() for excerpt in excerpts]))
    mels, shapes, chroma = [], [], []
    for excerpt in excerpts:
        signal = (excerpt - excerpt.mean()) / level
        spectrum = _spectrogram(signal, WINDOW, HOP, HIGHEST)
        power = np.square(spectrum)
        mels.append(power @ _mel_filters())
        shapes.append(_shapes(spectrum, power))
        tones = _spectrogram(signal, PITCH_WINDOW, PITCH_WINDOW // 2, HIGHEST_NOTE)
        chroma.append(np.square(tones) @ _pitch_filters())
    floor = np.float32(FLOOR * np.mean([mel.mean() for mel in mels]) + 1e-6)
    levels = [np.log(mel + floor) for mel in mels]
    parts = _timbre(np.vstack(shapes), levels), _rhythm(levels), _pitch_classes(np.vstack(chroma))
    return np.concatenate([np.hstack(part) for part in parts], dtype=np.float32)


def _shapes(spectrum: Values, power: Values) -> Values:
    """Each frame's energy, spectral centroid, rolloff, rate of zero crossings, and flux."""
    powers = np.vander(np.arange(spectrum.shape[1]), 3, increasing=True).astype(np.float32)
    totals, moments, _ = (spectrum @ powers + 1e-6).T
    energy, _, swings = (power @ powers + 1e-9).T
    rolloff = (spectrum @ _running_sums() < 0.85 * totals[:, None]).sum(axis=1)
    # Rice's formula gives the rate of zero crossings from the spectrum, and so within its band.
    crossings = np.sqrt(swings / energy)
    likeness = np.vecdot(spectrum[1:], spectrum[:-1]) / np.sqrt(energy[1:] * energy[:-1])
    flux = np.sqrt(np.maximum(2 - 2 * np.append(likeness[0], likeness), 0))
    return np.column_stack([energy, *np.log1p([moments / totals, rolloff, crossings]), flux])


def _timbre(shapes: Values, levels: list[Values]) -> list[Values]:
    cepstra = [level @ _cosines() for level in levels]
    cepstrum = np.vstack(cepstra)
    changes = np.vstack([each[2:, :8] - each[:-2, :8] for each in cepstra])
    energy, frames = shapes[:, 0], shapes[:, 1:]
    # A pause has the spectrum of its noise, which any codec changes. So frames weigh by level.
    weights = np.minimum(energy / energy.mean(), 0.01)
    means = np.average(frames, axis=0, weights=weights)
    variances = np.average(np.square(frames - means), axis=0, weights=weights)
    return [
        cepstrum.mean(axis=0),
        np.log(cepstrum.var(axis=0) + 0.05),
        np.log(changes.var(axis=0) + 0.05),
        means,
        np.log(variances + 1e-3),
        np.mean(energy < energy.mean(), keepdims=True),
    ]


def _rhythm(levels: list[Values]) -> list[Values]:
    """How strongly low and high sounds pulse at each speed, and how regular the beat is."""
    size, per_second = 1024, RATE / HOP
    pulsing = np.zeros((size // 2 + 1, 2))
    for level in levels:
        rises = np.maximum(level[2:] - level[:-2], 0)
        onsets = np.column_stack([rises[:, :8].mean(axis=1), rises[:, 8:].mean(axis=1)])
        pulsing += np.square(np.abs(fft.rfft(onsets - onsets.mean(axis=0), size, axis=0)))
    pulsing /= size * sum(map(len, levels))
    edges = np.round(PULSES * size / per_second).astype(int)
    strengths = np.add.reduceat(pulsing, edges)[:-1]
    echoes = fft.irfft(pulsing.sum(axis=1)) * size
    lags = np.arange(round(per_second * 60 / 200), round(per_second * 60 / 40))
    beats = np.maximum(echoes[lags], 0) / (echoes[0] + 1e-3)
    # A weighted mean of the tempi, since the single strongest flips between copies of one song.
    tempo = np.average(np.log(60 * per_second / lags), weights=beats**3 + 1e-5)
    return [np.log(strengths + 1e-5).ravel(), np.array([beats.max(), tempo])]


def _pitch_classes(chroma: Values) -> list[Values]:
    """Which intervals sound together, over the whole and at one time, in whatever key."""
    totals = chroma.sum(axis=1, keepdims=True)
    chroma /= totals + 0.01 * totals.mean() + 1
    intervals = fft.rfft(chroma, axis=1)[:, 1:]
    movement = np.abs(np.diff(chroma, axis=0)).sum(axis=1).mean()
    return [
        np.abs(intervals[:, [0, 2, 3, 4]]).mean(axis=0),
        np.abs(intervals[:, [2, 3, 4]].mean(axis=0)),
        np.array([movement, np.linalg.norm(chroma, axis=1).mean(), chroma.mean(axis=0).max()]),
    ]


def _spectrogram(signal: NDArray[np.float32], window: int, hop: int, highest: int) -> Values:
    frames = sliding_window_view(signal, window)[::hop] * _taper(window)
    spectrum: Values = np.abs(fft.rfft(frames)[:, : len(_frequencies(window, highest))])
    return spectrum


@cache
def _taper(window: int) -> Values:
    return np.hanning(window).astype(np.float32)


@cache
def _frequencies(window: int, highest: int) -> Values:
    return np.arange(window * highest // RATE) * RATE / window


@cache
def _running_sums() -> Values:
    """Sums of a spectrum up to each of BANDS bins, which lie closer together lower down."""
    bins = np.arange(len(_frequencies(WINDOW, HIGHEST)))
    return np.asarray(bins[:, None] <= np.linspace(1, len(bins) ** 0.5, BANDS) ** 2, np.float32)


@cache
def _mel_filters() -> Values:
    edges = np.linspace(np.log1p(30 / 700), np.log1p(HIGHEST / 700), BANDS + 2)
    offsets = np.log1p(_frequencies(WINDOW, HIGHEST) / 700)[:, None] - edges[1:-1]
    return np.asarray(np.maximum(1 - np.abs(offsets) / (edges[1] - edges[0]), 0), np.float32)


@cache
def _cosines() -> Values:
    angles = np.outer(np.arange(BANDS) + 0.5, np.arange(COEFFICIENTS)) * np.pi / BANDS
    return np.asarray(np.cos(angles) * np.sqrt(2 / BANDS), np.float32)


@cache
def _pitch_filters() -> Values:
    hertz = _frequencies(PITCH_WINDOW, HIGHEST_NOTE)
    semitones = 12 * np.log2(np.maximum(hertz, 1) / 440)
    apart = np.abs((semitones[:, None] - np.arange(12) + 6) % 12 - 6)
    return np.asarray(np.maximum(1 - apart, 0) * (hertz > LOWEST_NOTE)[:, None], np.float32)
