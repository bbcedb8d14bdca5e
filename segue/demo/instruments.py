"""Notes and drum hits, built from sine waves and noise."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

RATE = 16_000  # The rate at which the scan listens, which then has nothing to resample.
LONGEST_NOTE = 4.0

Sound = NDArray[np.float32]


@dataclass(frozen=True)
class Voice:
    overtones: tuple[float, ...]  # The level of each harmonic, the fundamental first.
    attack: float = 0.005  # In seconds, as is the release.
    release: float = 0.08
    decay: float = 0  # How quickly the note dies away. Higher harmonics go first.
    vibrato: float = 0
    chorus: float = 0  # How far a second copy is out of tune.
    drive: float = 0


def _saw(count: int, slope: float = 1) -> tuple[float, ...]:
    return tuple(1 / harmonic**slope for harmonic in range(1, count + 1))


VOICES = {
    "acoustic guitar": Voice((1, 0.7, 0.45, 0.2, 0.08, 0.14, 0.1, 0.06), release=0.25, decay=2.6),
    "banjo": Voice(_saw(10, 0.7), attack=0.002, release=0.15, decay=5),
    "bells": Voice((1, 0, 0.3, 0, 0, 0, 0.08), release=1.2, decay=1.3, chorus=0.002),
    "cello": Voice(_saw(8, 1.3), attack=0.12, release=0.25, vibrato=0.003),
    "double bass": Voice((1, 0.7, 0.3, 0.12), attack=0.012, decay=3),
    "electric guitar": Voice(_saw(5), release=0.04, decay=1.5, chorus=0.003, drive=3),
    "electric piano": Voice((1, 0.35, 0.06, 0.12), release=0.2, decay=1.3, vibrato=0.0012),
    "flute": Voice((1, 0.25, 0.08), attack=0.08, release=0.15, vibrato=0.004),
    "melodica": Voice((1, 0.3, 0.6, 0.2, 0.3, 0.1, 0.12), attack=0.03, chorus=0.002),
    "organ": Voice((1, 0.8, 0.6, 0.4, 0, 0.3, 0, 0.25), attack=0.008, release=0.03),
    "pad": Voice(_saw(4, 1.8), attack=1.1, release=1.4, chorus=0.004),
    "piano": Voice((1, 0.55, 0.25, 0.16, 0.08, 0.04), attack=0.003, release=0.25, decay=1.8),
    "saxophone": Voice((1, 0.7, 0.6, 0.25, 0.2, 0.08), attack=0.035, decay=0.4, vibrato=0.004),
    "sub bass": Voice((1, 0.35, 0.1), attack=0.015, decay=0.5),
    "synth bass": Voice(_saw(9), release=0.03, decay=3),
    "synthesiser": Voice(_saw(10), release=0.1, decay=4, chorus=0.005),
    "trumpet": Voice((0.7, 1, 0.7, 0.5, 0.3, 0.16, 0.08), attack=0.03, decay=0.3, vibrato=0.002),
    "vibraphone": Voice((1, 0, 0, 0.3), attack=0.002, release=0.5, decay=1.8),
    "violin": Voice(_saw(8, 1.2), attack=0.09, release=0.18, vibrato=0.005),
}
DRUMS = {
    # The noise's band in hertz, its decay, and its level; then the pitch and level of the skin.
    "kick": ((500, 3000), 150, 0.1, 52, 1.5),
    "snare": ((1200, 7000), 20, 0.6, 180, 0.4),
    "clap": ((900, 4000), 28, 0.55, 0, 0),
    "rim": ((1500, 4000), 110, 0.6, 420, 0.25),
    "hat": ((5500, 7600), 55, 0.35, 0, 0),
    "ride": ((4000, 7500), 9, 0.2, 0, 0),
    "shaker": ((3500, 7000), 40, 0.12, 0, 0),
}


@lru_cache(maxsize=1024)
def note(voice_name: str, pitch: int, seconds: float) -> Sound:
    """A note of this MIDI pitch, held for so long and then let go."""
    voice = VOICES[voice_name]
    sound = _held(voice, pitch)[: int((seconds + voice.release) * RATE)].copy()
    fading = int(voice.release * RATE)
    sound[-fading:] *= np.linspace(1, 0, fading, dtype=np.float32) ** 2
    return sound


@cache
def hit(drum: str) -> Sound:
    (low, high), decay, level, pitch, skin_level = DRUMS[drum]
    time = np.arange(RATE // 2) / RATE
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=len(time)))
    hertz = np.fft.rfftfreq(len(time), 1 / RATE)
    noise = np.fft.irfft(spectrum * ((low < hertz) & (hertz < high)), len(time))
    # A struck skin starts sharp and drops to its pitch.
    skin = np.sin(2 * np.pi * np.cumsum(pitch * (1 + 2 * np.exp(-40 * time))) / RATE)
    sound = level * noise / np.abs(noise).max() * np.exp(-decay * time)
    return np.asarray(sound + skin_level * skin * np.exp(-14 * time), np.float32)


@lru_cache(maxsize=128)
def _held(voice: Voice, pitch: int) -> Sound:
    hertz = 440 * 2 ** ((pitch - 69) / 12)
    time = np.arange(int(LONGEST_NOTE * RATE), dtype=np.float32) / RATE
    wavering = voice.vibrato * np.sin(2 * np.pi * 5.2 * time) / (2 * np.pi * 5.2)
    phase = 2 * np.pi * hertz * (time + wavering)
    sound = np.zeros_like(time)
    for harmonic, level in enumerate(voice.overtones, 1):
        if level and harmonic * hertz < 0.45 * RATE:
            wave = np.sin(harmonic * phase)
            if voice.chorus:
                wave = 0.65 * wave + 0.35 * np.sin(harmonic * (1 + voice.chorus) * phase)
            sound += level * wave * np.exp(-voice.decay * (0.7 + 0.3 * harmonic) * time)
    sound /= np.abs(sound).max()
    if voice.drive:
        sound = 0.6 * np.tanh(voice.drive * sound)
    return np.asarray(sound * np.minimum(time / voice.attack, 1), np.float32)
