"""What benchmarks.sound does with music files: librosa's side of it, and worse copies."""

import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import av
import numpy as np
from threadpoolctl import threadpool_limits

from catalog.audio import features
from catalog.audio.analysis import analyse, stretches
from catalog.audio.decoding import Samples, open_recording
from similarity.engine.arrays import Doubles
from similarity.engine.cores import core_count


def milliseconds_a_track(paths: list[str]) -> dict[str, float]:
    """Mean times, with every core busy and each process warm. The sides take turns on each file."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(core_count(), context, _warm_up, (paths[0],)) as pool:
        timings = list(pool.map(_timed, paths))
    return {name: 1000 * statistics.mean(each[name] for each in timings) for name in SIDES}


def librosa_mfccs(paths: list[str]) -> dict[str, Doubles]:
    """Means and standard deviations of 20 MFCCs, with librosa's defaults."""
    import librosa

    def statistics_of(excerpts: list[Samples]) -> Doubles:
        mfccs = librosa.feature.mfcc(y=np.concatenate(excerpts))
        return np.concatenate([mfccs.mean(axis=1), mfccs.std(axis=1)])

    return {
        "the middle 30 s": np.array([statistics_of([_middle(path)]) for path in paths]),
        "our excerpts": np.array([statistics_of(_loaded(path, 22_050)) for path in paths]),
    }


def worse_copy(path: str, copy: Path) -> str:
    with open_recording(path) as recording:
        samples = recording.read(0, recording.duration, 22_050, "stereo") / 4
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
    frame.sample_rate, frame.pts = 22_050, 0
    with av.open(str(copy), "w") as container:
        stream = container.add_stream("libmp3lame", 22_050, {"b": "64k", "compression_level": "7"})
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return str(copy)


def _middle(path: str) -> Samples:
    import librosa

    start = max(librosa.get_duration(path=path) - 30, 0) / 2
    return np.asarray(librosa.load(path, offset=start, duration=30)[0])


def _loaded(path: str, rate: int) -> list[Samples]:
    import librosa

    return [
        librosa.load(path, sr=rate, offset=start, duration=seconds)[0]
        for start, seconds in stretches(librosa.get_duration(path=path))
    ]


def _as_we_do(path: str) -> list[Any]:
    signal = np.concatenate(_loaded(path, features.RATE))
    return _like_features(signal, features.RATE, features.WINDOW, features.HOP)


def _by_default(path: str) -> list[Any]:
    return _like_features(_middle(path), 22_050, 2048, 512)


def _like_features(signal: Samples, rate: int, window: int, hop: int) -> list[Any]:
    """Our kinds of feature, sharing one spectrogram where they can, and with no tuning estimate."""
    import librosa

    wide = features.PITCH_WINDOW
    spectrum = np.abs(librosa.stft(signal, n_fft=window, hop_length=hop))
    mel = librosa.feature.melspectrogram(S=spectrum**2, sr=rate, n_mels=features.BANDS)
    levels = librosa.power_to_db(mel)
    mfccs = librosa.feature.mfcc(S=levels, n_mfcc=features.COEFFICIENTS)
    onsets = librosa.onset.onset_strength(S=levels, sr=rate, n_fft=window, hop_length=hop)
    series = [
        mfccs,
        librosa.feature.delta(mfccs),
        librosa.feature.spectral_centroid(S=spectrum, sr=rate),
        librosa.feature.spectral_rolloff(S=spectrum, sr=rate),
        librosa.feature.zero_crossing_rate(signal, frame_length=window, hop_length=hop),
        librosa.feature.rms(S=spectrum, frame_length=window),
        librosa.feature.chroma_stft(y=signal, sr=rate, n_fft=wide, hop_length=wide // 2, tuning=0),
        onsets,
    ]
    tempo = librosa.feature.tempo(onset_envelope=onsets, sr=rate, hop_length=hop)
    return [tempo, *((each.mean(axis=-1), each.var(axis=-1)) for each in series)]


def _decoding(path: str) -> None:
    with open_recording(path) as recording:
        for start, seconds in stretches(recording.duration):
            recording.read(start, seconds, features.RATE, "mono")


SIDES = {
    "Segue": analyse,
    "of which decoding": _decoding,
    "librosa, our excerpts and windows": _as_we_do,
    "librosa, 30 s at its defaults": _by_default,
}


def _warm_up(path: str) -> None:
    _timed(path)
    threadpool_limits(1)


def _timed(path: str) -> dict[str, float]:
    taken = {}
    for name, work in SIDES.items():
        started = time.perf_counter()
        work(path)
        taken[name] = time.perf_counter() - started
    return taken
