"""From a music file to the bytes of its clip: one length, one loudness, and no metadata."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from catalog.audio.decoding import Samples, open_recording

SECONDS = 30
RATE = 48_000  # At this rate every frame of the MP3 has the same size.
BIT_RATE = 128_000
LOUDNESS = -18.0
"""LUFS, as EBU R128 measures it."""
CEILING = 10 ** (-3 / 20)
"""The highest sample. Encoding overshoots a little, and has room to."""
FADE_SECONDS = 0.3
ENCODER_LOSS = 0.45
"""Decibels. At this bit rate LAME scales its input by 0.95."""


def render_clip(path: str | Path) -> bytes:
    """The middle of the song, as bare MP3 frames at a constant bit rate."""
    with open_recording(path) as recording:
        start = max(recording.duration - SECONDS, 0) / 2
        samples = recording.audible(start, SECONDS, RATE, "stereo")
    fade = np.linspace(0, 1, round(FADE_SECONDS * RATE), dtype=np.float32)
    samples[:, : len(fade)] *= fade
    samples[:, -len(fade) :] *= fade[::-1]
    return _encoded(_levelled(samples))


def loudness(samples: Samples) -> float:
    """Integrated loudness in LUFS."""
    metered = _filtered(samples, "ebur128", metadata="1")
    return float([frame for frame in metered if frame.metadata][-1].metadata["lavfi.r128.I"])


def _levelled(samples: Samples) -> Samples:
    samples = samples - samples.mean(axis=1, keepdims=True)
    samples /= np.abs(samples).max()  # Lifts a very quiet file clear of the meter's gate.
    levelled: Samples = samples
    gain = 0.0
    for _ in range(4):  # Limiting the peaks takes some loudness away, which the next round adds.
        lacking = LOUDNESS + ENCODER_LOSS - loudness(levelled)
        if gain and abs(lacking) < 0.2:
            break
        gain += lacking
        levelled = _limited(samples * np.float32(10 ** (gain / 20)))
    return levelled


def _limited(samples: Samples) -> Samples:
    if np.abs(samples).max() <= CEILING:
        return samples
    frames = _filtered(samples, "alimiter", limit=str(CEILING), level="0")
    return np.hstack([frame.to_ndarray() for frame in frames], dtype=np.float32)


def _filtered(samples: Samples, name: str, **options: str) -> list[av.AudioFrame]:
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(
            format="fltp", sample_rate=RATE, layout="stereo", time_base=Fraction(1, RATE)
        ),
        graph.add(name, **options),
        graph.add("aformat", sample_fmts="fltp"),
        graph.add("abuffersink"),
    ).configure()
    graph.push(_frame(samples))
    graph.push(None)
    frames: list[av.AudioFrame] = []
    while True:
        try:
            frame = graph.pull()
        except av.EOFError:
            return frames
        assert isinstance(frame, av.AudioFrame)
        frames.append(frame)


def _encoded(samples: Samples) -> bytes:
    encoder = av.CodecContext.create("libmp3lame", "w")
    assert isinstance(encoder, av.AudioCodecContext)
    encoder.format, encoder.layout, encoder.sample_rate = "fltp", "stereo", RATE
    encoder.bit_rate = BIT_RATE
    encoder.options = {"compression_level": "7"}  # LAME's quick setting: a listener is waiting.
    return b"".join(map(bytes, [*encoder.encode(_frame(samples)), *encoder.encode(None)]))


def _frame(samples: Samples) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
    frame.sample_rate, frame.pts = RATE, 0
    return frame
