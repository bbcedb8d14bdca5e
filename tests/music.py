"""Small music files for tests, synthesised and encoded on the spot."""

import av
import numpy as np

RATE = 16_000
CODECS = {
    ".mp3": ("libmp3lame", 44_100),
    ".flac": ("flac", RATE),
    ".ogg": ("vorbis", 44_100),
    ".opus": ("libopus", 48_000),
    ".m4a": ("aac", 32_000),
    ".wav": ("pcm_s16le", RATE),
}


def tune(seed, seconds=2.0):
    """Plucked notes over a noisy beat. Each seed has its own register, tone and tempo."""
    random = np.random.default_rng(seed)
    time = np.arange(round(RATE / random.uniform(2, 7))) / RATE
    root, dullness, decay = random.uniform([110, 0.7, 2], [440, 2.5, 12])
    overtones, hiss = np.arange(1, 8)[:, None], random.uniform(0.02, 0.4)
    notes = []
    while len(notes) * len(time) < seconds * RATE:
        pitch = root * 2 ** (random.choice([0, 3, 5, 7, 10]) / 12)
        tone = (np.sin(2 * np.pi * pitch * overtones * time) / overtones**dullness).sum(axis=0)
        beat = hiss * random.normal(size=len(time)) * np.exp(-20 * time)
        notes.append(tone * np.exp(-decay * time) + beat)
    samples = np.concatenate(notes)[: round(seconds * RATE)]
    return samples * 0.7 / np.abs(samples).max()


def write_music(path, samples, rate=None, **tags):
    """Encode one or two channels at RATE as the suffix says. A number stands for that tune."""
    samples = tune(samples) if isinstance(samples, int) else samples
    path.parent.mkdir(parents=True, exist_ok=True)
    codec, usual_rate = CODECS[path.suffix.lower()]
    channels = np.ascontiguousarray(np.broadcast_to(samples, (2, samples.shape[-1])), np.float32)
    frame = av.AudioFrame.from_ndarray(channels, "fltp", "stereo")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(str(path), "w") as container:
        container.metadata.update(tags)
        stream = container.add_stream(codec, rate or usual_rate, {"strict": "experimental"})
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path
